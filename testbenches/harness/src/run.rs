//! One run of a design, from reset to its verdict.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use uncore_cells::prelude::Bit;
use uncore_toolchain::{Input, Options, Sim};

use crate::bench::Mismatch;
use crate::design::{Design, Tests};
use crate::error::Result;
use crate::failure::{Cause, Failure};
use crate::journal::Journal;
use crate::parameter::Params;
use crate::scenario::Scenario;
use crate::sequencer::{Record, Sequencer};
use crate::soak;
use crate::traffic::{Episodes, Generator};

const RESET_CYCLES: u64 = 4;
/// A run whose time is up after this long without progress may have hung. It passes only if
/// it makes progress again.
pub(crate) const SUSPICIOUS_CYCLES: u64 = 256;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes every run of this process, now and later, stop with its wave complete.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub(crate) fn check_for_interrupt() -> std::result::Result<(), Stop> {
    if interrupted() {
        return Err(Cause::Interrupted.into());
    }
    Ok(())
}

/// Gives the first edges of a run with `reset` high, but none past `deadline`. A scrambled run
/// gets only one, so that nothing clears itself by waiting.
pub(crate) fn apply_reset(
    sim: &mut Sim,
    reset: Input<Bit>,
    deadline: u64,
) -> uncore_toolchain::Result<()> {
    sim.set(reset, true);
    let cycles = if sim.is_scrambled() { 1 } else { RESET_CYCLES };
    sim.run(cycles.min(deadline))?;
    sim.set(reset, false);
    Ok(())
}

#[derive(Clone, Copy)]
pub enum Stimulus<'a> {
    Scenario(&'a Scenario),
    /// For a soak design, `seed` replaces the parameter of that name.
    Random {
        seed: u64,
        length: Length,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// This many rising edges, reset included.
    Cycles(u64),
    /// Until at least this many operations are checked, and the design is at rest.
    Checked(u64),
}

impl Length {
    /// The cycle and the count of checked operations, either of which ends a run.
    pub(crate) fn limits(self) -> (u64, u64) {
        match self {
            Self::Cycles(cycles) => (cycles, u64::MAX),
            Self::Checked(operations) => (u64::MAX, operations),
        }
    }
}

pub struct Outcome {
    pub failure: Option<Failure>,
    /// The finished simulation, with its cycle count, outputs, coverage and netlist.
    pub sim: Sim,
    /// The operations that ended and were compared with a model.
    pub checked: u64,
    /// One for each of a scenario's operations; none after a random run.
    pub records: Vec<Record>,
    /// The batches of random traffic that were begun; see [`Design::episodes`].
    pub batches: u64,
    pub build_time: Duration,
    pub run_time: Duration,
}

/// Why a run ended before its stimulus did.
pub(crate) enum Stop {
    Deadline,
    Failed(Box<Cause>),
    Toolchain(Box<uncore_toolchain::Error>),
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self::Failed(Box::new(cause))
    }
}

impl From<Mismatch> for Stop {
    fn from(mismatch: Mismatch) -> Self {
        Cause::Model(mismatch).into()
    }
}

impl From<uncore_toolchain::Error> for Stop {
    fn from(error: uncore_toolchain::Error) -> Self {
        Self::Toolchain(Box::new(error))
    }
}

/// A run before its verdict.
pub(crate) struct Ending {
    pub sim: Sim,
    pub built: Instant,
    pub stop: Option<Stop>,
    pub checked: u64,
    pub records: Vec<Record>,
    pub batches: u64,
}

impl Design {
    /// Builds the design, resets it and applies `stimulus`. A design that misbehaves gives an
    /// outcome with a failure, not an error.
    pub fn run(&self, params: &Params, stimulus: Stimulus, options: &Options) -> Result<Outcome> {
        let began = Instant::now();
        let mut options = options.clone();
        options.name.get_or_insert_with(|| self.top_module());
        let patience = (self.patience)(params);
        let journal =
            (options.wave.is_some()).then(|| Journal::new(self, params, &mut options.captions));
        let verdict = journal.as_ref().map(|journal| journal.verdict);
        let mut ending = match (&self.tests, stimulus) {
            (Tests::Soak(block), Stimulus::Random { seed, length }) => {
                let params = params.with_number("seed", seed);
                soak::run(block.as_ref(), &params, length, patience, &options)?
            }
            _ => self.run_agents(params, stimulus, journal, &options)?,
        };
        let cycle = ending.sim.cycle();
        // A soak design checks itself from its first cycle, and a hang is a stall.
        let unchecked = match (&self.tests, stimulus) {
            (Tests::Soak(_), _) => cycle == 0,
            (_, Stimulus::Random { .. }) => ending.checked == 0,
            (_, Stimulus::Scenario(_)) => false,
        };
        let failure = match ending.stop {
            None | Some(Stop::Deadline) => unchecked.then_some((cycle, Cause::NothingChecked)),
            Some(Stop::Failed(cause)) => Some((cycle, *cause)),
            Some(Stop::Toolchain(error)) => match *error {
                uncore_toolchain::Error::Property {
                    cycle,
                    instance,
                    property,
                    kind,
                } => {
                    let property = format!("{} `{property}`", kind.noun());
                    Some((cycle, Cause::Property { instance, property }))
                }
                uncore_toolchain::Error::Overrun(cycles) => Some((cycle, Cause::Overrun(cycles))),
                error => return Err(error.into()),
            },
        };
        let failure = failure.map(|(cycle, cause)| Failure { cycle, cause });
        let text = (failure.as_ref()).map_or("passed".to_owned(), Failure::to_string);
        (ending.sim).finish_with(verdict.map(|index| (index, text.as_str())))?;
        Ok(Outcome {
            failure,
            sim: ending.sim,
            checked: ending.checked,
            records: ending.records,
            batches: ending.batches,
            build_time: ending.built - began,
            run_time: ending.built.elapsed(),
        })
    }

    /// The first `batches` of the random traffic that `seed` gives.
    pub fn episodes(&self, params: &Params, seed: u64, batches: u64) -> Result<Episodes> {
        Ok(self.generator(params, seed)?.episodes(batches))
    }

    fn generator(&self, params: &Params, seed: u64) -> Result<Generator> {
        let testbench = self.testbench()?;
        let (language, traffic) = (testbench.language(params), testbench.traffic(params));
        Ok(Generator::new(language, traffic, seed))
    }

    fn run_agents(
        &self,
        params: &Params,
        stimulus: Stimulus,
        journal: Option<Journal>,
        options: &Options,
    ) -> Result<Ending> {
        let rig = self.testbench()?.start(params, options)?;
        let built = Instant::now();
        let directed = matches!(stimulus, Stimulus::Scenario(_));
        let mut sequencer = Sequencer::new(rig, (self.patience)(params), directed, journal);
        let mut batches = 0;
        let ran = match stimulus {
            Stimulus::Scenario(scenario) => {
                sequencer.reset().and_then(|()| sequencer.run(scenario))
            }
            Stimulus::Random { seed, length } => {
                let generator = self.generator(params, seed)?;
                run_batches(&mut sequencer, generator, length, &mut batches)
            }
        };
        sequencer.publish();
        let checked = sequencer.checked();
        let mut records = sequencer.records.unwrap_or_default();
        if let Stimulus::Scenario(scenario) = stimulus {
            records.resize(scenario.operations().count(), Record::default());
        }
        Ok(Ending {
            sim: sequencer.rig.sim,
            built,
            stop: ran.err(),
            checked,
            records,
            batches,
        })
    }
}

fn run_batches(
    sequencer: &mut Sequencer,
    mut generator: Generator,
    length: Length,
    batches: &mut u64,
) -> std::result::Result<(), Stop> {
    /// Traffic that checks nothing in this many batches never will.
    const FRUITLESS: u64 = 64;
    let wanted;
    (sequencer.deadline, wanted) = length.limits();
    sequencer.reset()?;
    let mut last_fruitful = 0;
    while sequencer.checked() < wanted {
        let before = sequencer.checked();
        *batches += 1;
        sequencer.run(generator.next_batch())?;
        if sequencer.checked() > before {
            last_fruitful = *batches;
        } else if *batches - last_fruitful >= FRUITLESS {
            return Err(Cause::NothingChecked.into());
        }
    }
    Ok(())
}
