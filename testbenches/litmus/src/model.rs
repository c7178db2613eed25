//! Every final state that a consistency model allows, from a test's text alone.
//!
//! There is one memory, and the threads take turns in every possible order. Under release
//! consistency a write may wait in its thread's buffer, behind those to the same location, until
//! a fence or a swap.

use rustc_hash::FxHashSet;
use uncore_coherence::{Consistency, Operation};

use crate::hart::{Halt, Hart, Step, final_state};
use crate::test::{Flaw, State, Test};

/// The search gives up past this many states of all threads, or this many instructions.
const MOST_THREAD_STATES: usize = 200_000;
const FUEL: u64 = 20_000_000;
/// And also when a loop has posted this many writes.
const MOST_POSTED: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
struct World {
    harts: Vec<Hart>,
    memory: Vec<i32>,
    /// Each thread's locations and values, oldest first.
    posted: Vec<Vec<(usize, i32)>>,
}

/// `None` if there are too many interleavings to go through.
pub fn allowed(test: &Test, consistency: Consistency) -> Result<Option<FxHashSet<State>>, Flaw> {
    let first = World {
        harts: Hart::all(test),
        memory: test.locations.iter().map(|it| it.initial).collect(),
        posted: vec![Vec::new(); test.threads.len()],
    };
    let (mut seen, mut open) = (FxHashSet::default(), vec![first]);
    let (mut states, mut fuel) = (FxHashSet::default(), FUEL);
    while let Some(mut world) = open.pop() {
        let steps = world
            .harts
            .iter_mut()
            .map(|hart| hart.advance(test, &mut fuel));
        let steps: Vec<Step> = match steps.collect() {
            Ok(steps) => steps,
            Err(Halt::Flawed(flaw)) => return Err(flaw),
            Err(Halt::OutOfFuel(_)) => return Ok(None),
        };
        if !seen.insert(world.clone()) {
            continue;
        }
        let too_many = (seen.len() + open.len()) * steps.len() > MOST_THREAD_STATES;
        if too_many || world.posted.iter().any(|it| it.len() > MOST_POSTED) {
            return Ok(None);
        }
        let before = open.len();
        for (thread, &step) in steps.iter().enumerate() {
            open.extend(world.after(test, thread, step, consistency));
            open.extend(world.landings(thread));
        }
        if open.len() == before {
            states.insert(final_state(test, &world.harts, &world.memory));
        }
    }
    Ok(Some(states))
}

impl World {
    fn after(&self, test: &Test, thread: usize, step: Step, model: Consistency) -> Option<Self> {
        let posted = &self.posted[thread];
        let (mut next, mut found) = (self.clone(), 0);
        match step {
            Step::Access {
                operation: Operation::Read,
                location,
                ..
            } => {
                let own = posted.iter().rfind(|write| write.0 == location);
                found = own.map_or(self.memory[location], |write| write.1);
            }
            Step::Access {
                operation: Operation::Write,
                location,
                value,
            } if model == Consistency::Release => {
                next.posted[thread].push((location, value));
            }
            Step::End => return None,
            _ if !posted.is_empty() => return None,
            Step::Access {
                location, value, ..
            } => {
                found = std::mem::replace(&mut next.memory[location], value);
            }
            Step::Fence => {}
        }
        next.harts[thread].retire(test, found);
        Some(next)
    }

    fn landings(&self, thread: usize) -> impl Iterator<Item = Self> {
        let posted = &self.posted[thread];
        let is_oldest = |&place: &usize| posted[..place].iter().all(|it| it.0 != posted[place].0);
        (0..posted.len()).filter(is_oldest).map(move |place| {
            let mut next = self.clone();
            let (location, value) = next.posted[thread].remove(place);
            next.memory[location] = value;
            next
        })
    }
}
