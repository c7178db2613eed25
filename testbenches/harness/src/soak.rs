//! The bench of every soak design: reset, and then nothing but clock edges.

use std::time::Instant;

use uncore_cells::prelude::{Bit, Block, Clock, In, Signal};
use uncore_toolchain::{Error, Input, Netlist, Options, Sim, Wiring, elaborate};

use crate::bench::Mismatch;
use crate::failure::Cause;
use crate::parameter::Params;
use crate::run::{Ending, Length, SUSPICIOUS_CYCLES, Stop, apply_reset, check_for_interrupt};

/// The cycles between looks at the outputs.
const STRIDE: u64 = 1024;

/// A soak block, whatever its type.
pub(crate) trait Soak: Send + Sync {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error>;
    fn start(&self, params: &Params, options: &Options) -> Result<(Sim, Input<Bit>), Error>;
}

pub(crate) struct SoakBlock<B> {
    pub build: fn(&Params) -> B,
    pub clock: fn(&mut B) -> &mut Signal<In, Clock>,
    pub reset: fn(&mut B) -> &mut Signal<In, Bit>,
}

impl<B: Block + 'static> Soak for SoakBlock<B> {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&(self.build)(params), top_module)
    }

    fn start(&self, params: &Params, options: &Options) -> Result<(Sim, Input<Bit>), Error> {
        let mut wiring = Wiring::new((self.build)(params), self.clock);
        let reset = wiring.input(self.reset);
        Ok((wiring.start(options)?, reset))
    }
}

/// A soak design has no inputs, so a second run can look more closely at an error.
pub(crate) fn run(
    block: &dyn Soak,
    params: &Params,
    length: Length,
    patience: u64,
    options: &Options,
) -> Result<Ending, Error> {
    let start = |options: &Options, deadline| {
        let (mut sim, reset) = block.start(params, options)?;
        apply_reset(&mut sim, reset, deadline)?;
        Ok::<_, Error>(Watcher {
            last_progress: sim.cycle(),
            sim,
            patience,
            checked: 0,
        })
    };
    let unseen = Options {
        wave: None,
        ..options.clone()
    };
    let (deadline, wanted) = length.limits();
    let mut first = start(options, deadline)?;
    let built = Instant::now();
    let mut stop = first.watch(deadline, wanted).err();
    let end = first.sim.cycle();
    if let Some(Stop::Failed(cause)) = &mut stop {
        if let Cause::Model(mismatch) = &mut **cause {
            let cycle = start(&unseen, end)?.first_error(end)?;
            mismatch.what += &format!(", which first rose in cycle {cycle}");
        }
    } else if stop.is_none() && end - first.last_progress >= SUSPICIOUS_CYCLES {
        stop = first.await_progress().err();
    }
    Ok(Ending {
        sim: first.sim,
        built,
        stop,
        checked: first.checked,
        records: Vec::new(),
        batches: 0,
    })
}

struct Watcher {
    sim: Sim,
    patience: u64,
    /// `completed`, without its wrapping.
    checked: u64,
    last_progress: u64,
}

impl Watcher {
    fn watch(&mut self, deadline: u64, wanted: u64) -> Result<(), Stop> {
        while self.sim.cycle() < deadline && self.checked < wanted {
            check_for_interrupt()?;
            // The last stride is a short one, to tell whether the design is still going.
            let left = deadline - self.sim.cycle();
            let stride = left.checked_sub(SUSPICIOUS_CYCLES).filter(|&rest| rest > 0);
            self.sim.run(stride.unwrap_or(left).min(STRIDE))?;
            let (outputs, now) = (self.sim.outputs(), self.sim.cycle());
            let more = self.progress(&outputs, now)?;
            self.checked += more;
            if more > 0 {
                self.last_progress = now;
            }
        }
        Ok(())
    }

    /// Looks past the run's end, until an operation completes.
    fn await_progress(&mut self) -> Result<(), Stop> {
        let mut now = self.sim.cycle();
        loop {
            check_for_interrupt()?;
            let outputs = self.sim.look_ahead(SUSPICIOUS_CYCLES)?;
            now += SUSPICIOUS_CYCLES;
            if self.progress(&outputs, now)? > 0 {
                return Ok(());
            }
        }
    }

    /// The operations that `outputs` show beyond those checked, unless they show a failure.
    fn progress(&self, outputs: &[(String, u64)], now: u64) -> Result<u64, Stop> {
        let more = (self.output(outputs, "completed")?).wrapping_sub(self.checked as u32);
        let (errors, cycles) = (self.output(outputs, "errors")?, now - self.last_progress);
        if errors > 0 {
            return Err(Mismatch::new("output `errors`", 0, errors).into());
        }
        if more == 0 && cycles >= self.patience {
            let waiting = format!("the generators wait, with `completed` at {}", self.checked);
            return Err(Cause::Stall { cycles, waiting }.into());
        }
        Ok(more.into())
    }

    /// Goes cycle by cycle through the stride that ended at `seen`.
    fn first_error(mut self, seen: u64) -> Result<u64, Error> {
        let earlier = (seen - self.sim.cycle()).saturating_sub(STRIDE);
        self.sim.run(earlier)?;
        while self.sim.cycle() < seen {
            let outputs = self.sim.outputs();
            if self.output(&outputs, "errors")? > 0 {
                break;
            }
            self.sim.tick()?;
        }
        Ok(self.sim.cycle())
    }

    fn output(&self, outputs: &[(String, u64)], name: &str) -> Result<u32, Error> {
        let missing = || Error::Refused {
            instance: self.sim.netlist().name().to_owned(),
            reason: format!("a soak design must have the output `{name}`"),
        };
        let found = outputs.iter().find(|(port, _)| port == name);
        Ok(found.ok_or_else(missing)?.1 as u32)
    }
}
