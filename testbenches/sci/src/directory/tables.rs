//! What the directory should remember.

use std::collections::HashMap;

use uncore_coherence::variants;
use uncore_harness::Operation;
use uncore_sci::protocol::{CacheState, Clues, Decision, Event, MemoryState, Situation, Who};

use super::ID;
use crate::rules::{decide, roles};

/// The decision, the home and line that it is about, whether that is a victim, and its nodes.
pub type Outcome = (Decision, (u64, u64), bool, [u64; 5]);

/// A home and line, its state, and its neighbours.
type Cached = ((u64, u64), CacheState, [u64; 2]);

#[derive(Default)]
pub struct Tables {
    remote_lines: u64,
    memory: HashMap<u64, (MemoryState, u64)>,
    /// By place in the remote cache; the home's own entry has none.
    cache: HashMap<Option<u64>, Cached>,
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
        let found = found.filter(|(_, state, _)| *state != CacheState::Invalid);
        let replaces = found.is_some_and(|(other, ..)| other != (home, line))
            && matches!(event, Event::Read | Event::Write)
            && !at_home;
        let found = found.filter(|(other, ..)| replaces || *other == (home, line));
        let (subject, cache, [previous, next]) =
            found.unwrap_or(((home, line), CacheState::Invalid, [0; 2]));
        let entry = self.memory.get(&line).filter(|_| at_home);
        let (memory, head) = entry.copied().unwrap_or_default();
        let situation = Situation {
            event: if replaces { Event::Evict } else { event },
            cache,
            memory,
            at_home,
            may_ask: may_ask == 1,
        };
        let clues = Clues {
            has_argument: argument != 0,
            has_next: next != 0,
            from_previous: sender == previous,
            from_next: sender == next,
            from_head: sender == head,
        };
        let decision = decide(situation, clues);
        let named = roles(&decision).map(|who| match who {
            Who::Nobody => 0,
            Who::Sender => sender,
            Who::Argument => argument,
            Who::Previous => previous,
            Who::Next => next,
            Who::Head => head,
            Who::Home => subject.0,
        });
        if decision.legal && at_home {
            self.memory.insert(line, (decision.memory, named[2]));
        }
        if decision.legal && (found.is_some() || decision.cache != CacheState::Invalid) {
            self.cache
                .insert(place, (subject, decision.cache, [named[0], named[1]]));
        }
        (decision, subject, replaces, named)
    }
}
