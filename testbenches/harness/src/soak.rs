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

/// A soak design has no inputs, so a second run can look more closely, or further, and leave
/// the first with exactly the edges that were asked for.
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
        stop = start(&unseen, end)?
            .watch(u64::MAX, first.checked + 1)
            .err();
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
            let more = self.output("completed")?.wrapping_sub(self.checked as u32);
            self.checked += u64::from(more);
            let errors = self.output("errors")?;
            if errors > 0 {
                return Err(Mismatch::new("output `errors`", 0, errors).into());
            }
            let cycles = self.sim.cycle() - self.last_progress;
            if more > 0 {
                self.last_progress = self.sim.cycle();
            } else if cycles >= self.patience {
                let waiting = format!("the generators wait, with `completed` at {}", self.checked);
                return Err(Cause::Stall { cycles, waiting }.into());
            }
        }
        Ok(())
    }

    /// Goes cycle by cycle through the stride that ended at `seen`.
    fn first_error(mut self, seen: u64) -> Result<u64, Error> {
        let earlier = (seen - self.sim.cycle()).saturating_sub(STRIDE);
        self.sim.run(earlier)?;
        while self.sim.cycle() < seen && self.output("errors")? == 0 {
            self.sim.tick()?;
        }
        Ok(self.sim.cycle())
    }

    fn output(&mut self, name: &str) -> Result<u32, Error> {
        let mut outputs = self.sim.outputs().into_iter();
        let missing = || Error::Refused {
            instance: self.sim.netlist().name().to_owned(),
            reason: format!("a soak design must have the output `{name}`"),
        };
        let (_, value) = outputs.find(|(port, _)| port == name).ok_or_else(missing)?;
        Ok(value as u32)
    }
}
