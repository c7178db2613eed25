//! What the directory should remember.

use std::collections::HashMap;

use uncore_coherence::variants;
use uncore_harness::Operation;
use uncore_sci::protocol::{CacheState, Event, MemoryState};

use super::ID;
use super::reference::{Arrival, Entries, Reaction, react};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub legal: bool,
    pub reaction: Reaction,
    /// The home and line that it is about, and whether that is a victim.
    pub subject: (u64, u64),
    pub replaces: bool,
}

#[derive(Default)]
pub struct Tables {
    remote_lines: u64,
    memory: HashMap<u64, (MemoryState, u64)>,
    /// A home and line, by place in the remote cache; the home's own entry has none.
    cache: HashMap<Option<u64>, ((u64, u64), Entries)>,
}

impl Tables {
    pub fn new(remote_lines: u64) -> Self {
        Self {
            remote_lines,
            ..Self::default()
        }
    }

    pub fn apply(&mut self, operation: &Operation) -> Outcome {
        let [home, line, sender, argument, may_ask] =
            [1, 2, 3, 4, 5].map(|at| operation.number(at));
        let (event, at_home) = (variants()[operation.index(0)], home == ID);
        let place = (!at_home).then_some(line % self.remote_lines);
        let found = self.cache.get(&place).copied();
        let found = found.filter(|(_, entries)| entries.cache != CacheState::Invalid);
        let replaces = found.is_some_and(|(other, _)| other != (home, line))
            && matches!(event, Event::Read | Event::Write)
            && !at_home;
        let found = found.filter(|(other, _)| replaces || *other == (home, line));
        let (subject, mut entries) = found.unwrap_or(((home, line), Entries::default()));
        let kept = self.memory.get(&line).filter(|_| at_home);
        (entries.memory, entries.head) = kept.copied().unwrap_or_default();
        let arrival = Arrival {
            event: if replaces { Event::Evict } else { event },
            home: subject.0,
            at_home,
            sender,
            argument,
            may_ask: may_ask == 1,
        };
        let legal = react(entries, arrival);
        let reaction = legal.unwrap_or(Reaction {
            entries,
            ..Reaction::default()
        });
        let after = reaction.entries;
        if at_home {
            self.memory.insert(line, (after.memory, after.head));
        }
        if found.is_some() || after.cache != CacheState::Invalid {
            self.cache.insert(place, (subject, after));
        }
        Outcome {
            legal: legal.is_some(),
            reaction,
            subject,
            replaces,
        }
    }
}
