//! One run of a test: prepare the caches, play the threads, and read the final memory.

use uncore_cells::prelude::bits;
use uncore_coherence::{Operation, Request};
use uncore_coherence_bench::BareMachine;
use uncore_harness::Random;

use crate::condition::Observable;
use crate::hart::{Halt, Hart, Step, final_state};
use crate::placement::Placement;
use crate::player::{Stop, play};
use crate::test::{Flaw, State, Test};

/// The instructions that all threads together may take in a run.
const FUEL: u64 = 100_000;
/// The percent chance, of which each run picks one, that a thread touches a location first.
const WARMTH: [u64; 4] = [0, 0, 15, 50];
const TOUCHES: [Operation; 5] = [
    Operation::Read,
    Operation::Read,
    Operation::Read,
    Operation::Swap,
    Operation::Evict,
];
/// The bounds on a thread's late start, and on its pause before each later access. They range
/// from less than a hit to more than a remote miss.
const STARTS: [u64; 4] = [4, 24, 100, 400];
const PAUSES: [u64; 6] = [1, 1, 1, 8, 40, 200];

pub struct Trial<'a> {
    pub test: &'a Test,
    pub machine: &'a mut BareMachine,
    pub placement: &'a Placement,
    pub random: &'a mut Random,
}

impl Trial<'_> {
    pub fn run(mut self) -> Result<State, Stop> {
        self.prepare()?;
        let harts = self.race()?;
        Ok(final_state(self.test, &harts, &self.memory()?))
    }

    fn prepare(&mut self) -> Result<(), Stop> {
        let (threads, warmth) = (self.test.threads.len(), self.random.pick(&WARMTH));
        let mut lists = vec![Vec::new(); threads];
        for (location, &address) in self.test.locations.iter().zip(&self.placement.addresses) {
            let request = |operation| request(operation, address, location.initial);
            if location.initial != 0 {
                lists[self.random.index(threads)].push(request(Operation::Swap));
            }
            for list in &mut lists {
                if self.random.chance(warmth) {
                    list.push(request(self.random.pick(&TOUCHES)));
                }
            }
        }
        play(self.machine, &self.placement.processors, |thread, _| {
            Ok(lists[thread].pop().map(|request| (0, request)))
        })
    }

    fn race(&mut self) -> Result<Vec<Hart>, Stop> {
        let (mut harts, mut fuel) = (Hart::all(self.test), FUEL);
        let (start, pause) = (self.random.pick(&STARTS), self.random.pick(&PAUSES));
        // One thread starts at once, so no cycle is spent before the race.
        let first = self.random.index(harts.len());
        play(self.machine, &self.placement.processors, |thread, word| {
            let wait = match word {
                Some(word) => {
                    harts[thread].retire(self.test, word);
                    self.random.below(pause)
                }
                None if thread == first => 0,
                None => self.random.below(start),
            };
            match harts[thread].advance(self.test, &mut fuel) {
                Ok(Step::End) => Ok(None),
                Ok(Step::Fence) => Ok(Some((0, request(Operation::Fence, 0, 0)))),
                Ok(Step::Access {
                    operation,
                    location,
                    value,
                }) => {
                    let address = self.placement.addresses[location];
                    Ok(Some((wait, request(operation, address, value))))
                }
                Err(Halt::Flawed(flaw)) => Err(Stop::Flawed(flaw)),
                Err(Halt::OutOfFuel(line)) => {
                    let why = format!("P{thread} is still in a loop after {FUEL} instructions");
                    Flaw::at(line, why).map_err(Stop::Flawed)
                }
            }
        })?;
        Ok(harts)
    }

    /// Only the locations that the condition names are read, each by any thread.
    fn memory(&mut self) -> Result<Vec<i32>, Stop> {
        let mut lists = vec![Vec::new(); self.test.threads.len()];
        for what in self.test.condition.observables() {
            if let Observable::Location(location) = what {
                lists[self.random.index(self.test.threads.len())].push(location);
            }
        }
        let mut memory = vec![0; self.test.locations.len()];
        play(self.machine, &self.placement.processors, |thread, word| {
            if let Some(word) = word {
                memory[lists[thread].pop().expect("a response has a request")] = word;
            }
            let read = |&at: &usize| request(Operation::Read, self.placement.addresses[at], 0);
            Ok(lists[thread].last().map(|location| (0, read(location))))
        })?;
        Ok(memory)
    }
}

fn request(operation: Operation, address: u64, value: i32) -> Request {
    Request {
        operation,
        address: bits(address),
        data: bits(u64::from(value as u32)),
    }
}
