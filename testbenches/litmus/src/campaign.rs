//! Shares the runs of many tests among threads, each of which builds its machine once.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashSet;
use uncore_coherence_bench::BareMachine;
use uncore_harness::Random;

use crate::model;
use crate::placement::Placement;
use crate::player::{self, Stop};
use crate::report::Report;
use crate::test::{Flaw, State, Test};
use crate::trial::Trial;

/// The runs that follow one reset. Each such batch has a seed of its own, so the results do not
/// depend on the number of threads, or on which other tests are run.
const BATCH: u64 = 500;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub runs: u64,
    pub seed: u64,
    pub threads: usize,
}

/// What some runs gave.
#[derive(Default)]
struct Tally {
    states: BTreeMap<State, u64>,
    stop: Option<Stop>,
}

struct Entry<'a> {
    test: &'a Test,
    allowed: OnceLock<Result<Option<FxHashSet<State>>, Flaw>>,
    batches: Vec<OnceLock<Tally>>,
    /// Batches after this one need not run.
    first_stop: AtomicUsize,
}

/// Gives each test's report, or what is wrong with the test. `progress` is told of finished runs.
pub fn run<'a>(
    tests: impl IntoIterator<Item = &'a Test>,
    plan: Plan,
    build: impl Fn() -> uncore_toolchain::Result<BareMachine> + Sync,
    progress: impl Fn(u64) + Sync,
) -> uncore_toolchain::Result<Vec<Result<Report, Flaw>>> {
    let batches = plan.runs.div_ceil(BATCH) as usize;
    let entries = Vec::from_iter(tests.into_iter().map(|test| Entry {
        test,
        allowed: OnceLock::new(),
        batches: (0..batches).map(|_| OnceLock::new()).collect(),
        first_stop: AtomicUsize::new(usize::MAX),
    }));
    let (jobs, taken) = (entries.len() * batches, AtomicUsize::new(0));
    let work = || -> uncore_toolchain::Result<()> {
        let mut machine = build()?;
        let take = || {
            let job = taken.fetch_add(1, Relaxed);
            (job < jobs).then(|| (&entries[job / batches], job % batches))
        };
        while let Some((entry, batch)) = take() {
            let runs = BATCH.min(plan.runs - BATCH * batch as u64);
            entry.batches[batch].get_or_init(|| entry.run(&mut machine, plan.seed, batch, runs));
            progress(runs);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers = Vec::from_iter((0..plan.threads.min(jobs)).map(|_| scope.spawn(work)));
        let join = |worker: std::thread::ScopedJoinHandle<_>| {
            (worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        workers.into_iter().try_for_each(join)
    })?;
    Ok(entries.into_iter().map(Entry::report).collect())
}

impl Entry<'_> {
    fn run(&self, machine: &mut BareMachine, seed: u64, batch: usize, runs: u64) -> Tally {
        let mut tally = Tally::default();
        let allowed = self.allowed.get_or_init(|| {
            let (threads, processors) = (self.test.threads.len(), machine.ports.len());
            if threads > processors {
                let why = format!(
                    "{threads} threads need as many processors, and the machine has \
                     {processors}; raise `-p nodes` or `-p cpus`"
                );
                return Flaw::at(self.test.threads_line, why);
            }
            model::allowed(self.test, machine.layout.0.consistency)
        });
        if allowed.is_ok() && batch <= self.first_stop.load(Relaxed) {
            let stir = |seed: u64, word: u64| {
                (seed.rotate_left(5) ^ word).wrapping_mul(0x517C_C1B7_2722_0A95)
            };
            let words = self.test.name.bytes().map(u64::from).chain([batch as u64]);
            let mut random = Random::new(words.fold(seed, stir));
            tally.stop = self
                .trials(machine, runs, &mut random, &mut tally.states)
                .err();
        }
        if tally.stop.is_some() {
            self.first_stop.fetch_min(batch, Relaxed);
        }
        tally
    }

    fn trials(
        &self,
        machine: &mut BareMachine,
        runs: u64,
        random: &mut Random,
        states: &mut BTreeMap<State, u64>,
    ) -> Result<(), Stop> {
        let (test, mut left) = (self.test, runs);
        while left > 0 {
            player::reset(machine)?;
            let (threads, locations) = (test.threads.len(), test.locations.len());
            let mut placement = Placement::new(machine.layout, threads, locations, random);
            while left > 0 && placement.advance(random) {
                let placement = &placement;
                let trial = Trial {
                    test,
                    machine,
                    placement,
                    random,
                };
                *states.entry(trial.run()?).or_default() += 1;
                left -= 1;
            }
        }
        Ok(())
    }

    /// Counts the batches up to the first that stopped.
    fn report(self) -> Result<Report, Flaw> {
        let allowed = self.allowed.into_inner().transpose()?.flatten();
        let mut states = BTreeMap::new();
        let mut failure = None;
        for batch in self.batches.into_iter().filter_map(OnceLock::into_inner) {
            for (state, count) in batch.states {
                *states.entry(state).or_default() += count;
            }
            match batch.stop {
                Some(Stop::Flawed(flaw)) => return Err(flaw),
                Some(Stop::Failed(why)) => {
                    failure = Some(why);
                    break;
                }
                None => {}
            }
        }
        Ok(Report::new(self.test, &states, allowed.as_ref(), failure))
    }
}
