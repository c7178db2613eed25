//! What a word of memory may hold, given the writes to it and what is known of their order.

use rustc_hash::FxHashMap;

/// A logical PE and an address.
pub type Place = (usize, u64);
const NEVER: u64 = u64::MAX;
/// Past this many, a word's older writes merge into one of unknown content.
const LONGEST: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Content {
    pub value: u64,
    /// The stored bits that are inverted: 64 of data, then 7 check bits for each half.
    pub flips: u128,
}

impl Content {
    pub fn of(value: u64) -> Self {
        Self { value, flips: 0 }
    }

    /// The most wrong bits in one half.
    pub fn damage(self) -> u32 {
        let halves = [0, 1].map(|half| 0xFFFF_FFFF << (32 * half) | 0x7F << (64 + 7 * half));
        let [low, high] = halves.map(|half: u128| (self.flips & half).count_ones());
        low.max(high)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Write {
    /// Absent when it could be anything.
    pub content: Option<Content>,
    /// Who wrote it, if by a path that keeps that agent's accesses in order.
    agent: Option<usize>,
    pub start: u64,
    /// When it had landed or been lost.
    ended: u64,
    /// It cannot have been lost.
    sure: bool,
    /// When a later write was known to have replaced it.
    replaced: u64,
    pub swapped_out: bool,
    /// It went past its agent's cache.
    pub by_engine: bool,
}

impl Write {
    fn precedes(&self, later: &Self) -> bool {
        self.ended < later.start
            || (self.agent.is_some() && self.agent == later.agent && self.start < later.start)
    }
}

const CLEARED: Write = Write {
    content: Some(Content { value: 0, flips: 0 }),
    agent: None,
    start: 0,
    ended: 0,
    sure: true,
    replaced: NEVER,
    swapped_out: false,
    by_engine: false,
};

/// A read, which takes effect no earlier than `since`. That is before `start` for a word that
/// may come from a cache which is not kept coherent.
#[derive(Clone, Copy)]
pub struct Look {
    pub agent: usize,
    pub start: u64,
    pub since: u64,
}

#[derive(Clone, Default)]
pub struct Histories {
    words: FxHashMap<Place, Vec<Write>>,
}

impl Histories {
    fn of(&mut self, place: Place) -> &mut Vec<Write> {
        self.words.entry(place).or_insert_with(|| vec![CLEARED])
    }

    pub fn begin(
        &mut self,
        place: Place,
        agent: Option<usize>,
        content: Option<Content>,
        start: u64,
        sure: bool,
    ) {
        let writes = self.of(place);
        if writes.len() >= LONGEST {
            let replaced = writes
                .drain(..LONGEST / 2)
                .map(|write| write.replaced)
                .max();
            let replaced = replaced.unwrap_or(NEVER);
            writes.insert(
                0,
                Write {
                    content: None,
                    ended: start,
                    sure: false,
                    replaced,
                    ..CLEARED
                },
            );
        }
        writes.push(Write {
            content,
            agent,
            start,
            ended: NEVER,
            sure,
            ..CLEARED
        });
    }

    /// The write that `agent` began at `start`, unless it has been forgotten.
    pub fn find(&mut self, place: Place, agent: Option<usize>, start: u64) -> Option<&mut Write> {
        (self.of(place).iter_mut().rev()).find(|write| (write.agent, write.start) == (agent, start))
    }

    /// Notes that the write is over. It has landed if `landed`, or if it could not be lost.
    pub fn end(&mut self, place: Place, agent: Option<usize>, start: u64, landed: bool, now: u64) {
        let Some(write) = self.find(place, agent, start) else {
            return;
        };
        write.ended = write.ended.min(now);
        write.sure |= landed;
        let write = *write;
        let earlier = self
            .of(place)
            .iter_mut()
            .filter(|it| write.sure && it.precedes(&write));
        earlier.for_each(|it| it.replaced = it.replaced.min(now));
    }

    /// Notes that the word may have held anything from `start` until now.
    pub fn blur(&mut self, place: Place, start: u64, now: u64) {
        self.of(place).push(Write {
            content: None,
            start,
            ended: now,
            sure: false,
            replaced: now,
            ..CLEARED
        });
    }

    /// Lets a write that is still under way be lost.
    pub fn doubt(&mut self, place: Place, agent: Option<usize>, start: u64) {
        if let Some(write) = self
            .find(place, agent, start)
            .filter(|it| it.ended == NEVER)
        {
            write.sure = false;
        }
    }

    /// The writes that a read which ends now may see. Its agent's own come in program order.
    pub fn visible(&mut self, place: Place, look: Look) -> Vec<&mut Write> {
        let is_own = |write: &Write| write.agent == Some(look.agent);
        let writes = self.of(place);
        let last_own = writes
            .iter()
            .rfind(|it| {
                is_own(it)
                    && it.sure
                    && it.start < if it.by_engine { look.since } else { look.start }
            })
            .copied();
        let hidden = |write: &Write| {
            write.replaced < look.since
                || (is_own(write) && write.start >= look.start)
                || last_own.is_some_and(|own| write.precedes(&own))
        };
        writes.iter_mut().filter(|write| !hidden(write)).collect()
    }

    /// Forgets the writes that no read which takes effect from `since` on can see.
    pub fn prune(&mut self, place: Place, since: u64) {
        self.of(place).retain(|write| write.replaced >= since);
    }

    /// A spare's empty memory takes over. Other PEs' caches may still hold the old words.
    pub fn clear(&mut self, pe: usize, now: u64) {
        for (_, writes) in self.words.iter_mut().filter(|(place, _)| place.0 == pe) {
            for write in writes.iter_mut() {
                write.replaced = write.replaced.min(now);
            }
            writes.push(Write {
                start: now,
                ended: now,
                ..CLEARED
            });
        }
    }
}
