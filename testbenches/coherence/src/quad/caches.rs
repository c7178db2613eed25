//! What each cache should hold, by the rules of MESI.

use rustc_hash::FxHashMap;
use uncore_coherence::{Action, Intent, Miss, Order, QuadShape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Shared,
    Exclusive,
    Modified,
}

/// What an order has to write back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The first word of a modified line that the new one displaces.
    pub victim: Option<u64>,
    /// A cache has modified the order's own line.
    pub owned: bool,
}

pub struct Caches {
    shape: QuadShape,
    /// The line and its state, by processor and place.
    places: FxHashMap<(usize, u64), (u64, State)>,
}

impl Caches {
    pub fn new(shape: QuadShape) -> Self {
        let places = FxHashMap::default();
        Self { shape, places }
    }

    pub fn line(&self, address: u64) -> u64 {
        address - address % (1 << self.shape.line_bits)
    }

    fn place(&self, cpu: usize, address: u64) -> (usize, u64) {
        let lines = 1 << self.shape.index_bits;
        (cpu, (address >> self.shape.line_bits) % lines)
    }

    pub fn state(&self, cpu: usize, address: u64) -> Option<State> {
        let &(line, state) = self.places.get(&self.place(cpu, address))?;
        (line == self.line(address)).then_some(state)
    }

    pub fn would_hit(&self, access: Miss) -> bool {
        let state = self.state(access.cpu.index(), access.address.to_u64());
        match access.intent {
            Intent::Read => state.is_some(),
            Intent::Write => state.is_some_and(|state| state != State::Shared),
            Intent::Evict => false,
        }
    }

    pub fn hit(&mut self, access: Miss) {
        if access.intent == Intent::Write {
            self.keep(access.cpu.index(), access.address.to_u64(), State::Modified);
        }
    }

    fn keep(&mut self, cpu: usize, address: u64, state: State) {
        (self.places).insert(self.place(cpu, address), (self.line(address), state));
    }

    /// Carries out an order, and gives the plans that it may have. There are several only if a
    /// processor is `writing` an exclusive line, which it marks before the write shows.
    pub fn snoop(&mut self, order: Order, writing: &[(usize, u64)]) -> Vec<Plan> {
        let (address, asker) = (order.miss.address.to_u64(), order.miss.cpu.index());
        let (line, fills) = (self.line(address), fills(order));
        let dirty = |cpu, (line, state)| match state {
            State::Modified => &[true][..],
            State::Exclusive if writing.contains(&(cpu, line)) => &[false, true],
            _ => &[false],
        };
        let copies: Vec<(usize, State)> = (0..self.shape.cpus)
            .filter_map(|cpu| Some((cpu, self.state(cpu, line)?)))
            .collect();
        let owned =
            (copies.first()).map_or(&[false][..], |&(cpu, state)| dirty(cpu, (line, state)));
        let displaced = self.places.get(&self.place(asker, line)).copied();
        let victims = match displaced.filter(|&(other, _)| fills && other != line) {
            Some(other) => {
                Vec::from_iter(dirty(asker, other).iter().map(|is| is.then_some(other.0)))
            }
            None => vec![None],
        };

        let reads = fills && order.miss.intent == Intent::Read;
        for &(cpu, _) in &copies {
            if reads || order.action == Action::Share {
                self.keep(cpu, line, State::Shared);
            } else {
                self.places.remove(&self.place(cpu, line));
            }
        }
        let alone = copies.iter().all(|&(cpu, _)| cpu == asker);
        if reads && alone && order.action == Action::Give {
            self.keep(asker, line, State::Exclusive);
        } else if reads {
            self.keep(asker, line, State::Shared);
        } else if fills {
            self.keep(asker, line, State::Modified);
        }
        let with = |&victim| owned.iter().map(move |&owned| Plan { victim, owned });
        victims.iter().flat_map(with).collect()
    }
}

pub fn fills(order: Order) -> bool {
    matches!(order.action, Action::Lend | Action::Give)
}
