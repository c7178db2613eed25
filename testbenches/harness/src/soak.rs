//! The bench of every soak design: reset, and then nothing but clock edges.

use std::time::Instant;

use uncore_cells::prelude::{Bit, Block, Clock, In, Signal};
use uncore_toolchain::{Error, Input, Netlist, Options, Sim, Wiring, elaborate};

use crate::bench::Mismatch;
use crate::failure::Cause;
use crate::parameter::Params;
use crate::run::{Ending, Length, Stop, apply_reset, check_for_interrupt};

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

pub(crate) fn run(
    block: &dyn Soak,
    params: &Params,
    length: Length,
    patience: u64,
    options: &Options,
) -> Result<Ending, Error> {
    let (mut sim, reset) = block.start(params, options)?;
    let built = Instant::now();
    let mut checked = 0;
    let mut stop = watch(&mut sim, reset, length, patience, &mut checked).err();
    if let Some(Stop::Failed(cause)) = &mut stop
        && let Cause::Model(mismatch) = &mut **cause
    {
        let cycle = first_error(block, params, options, sim.cycle())?;
        mismatch.what += &format!(", which first rose in cycle {cycle}");
    }
    Ok(Ending {
        sim,
        built,
        stop,
        checked,
        records: Vec::new(),
        batches: 0,
    })
}

fn watch(
    sim: &mut Sim,
    reset: Input<Bit>,
    length: Length,
    patience: u64,
    checked: &mut u64,
) -> Result<(), Stop> {
    let (deadline, wanted) = length.limits();
    apply_reset(sim, reset, deadline)?;
    let mut last_progress = sim.cycle();
    while sim.cycle() < deadline && *checked < wanted {
        check_for_interrupt()?;
        sim.run(STRIDE.min(deadline - sim.cycle()))?;
        // `completed` wraps in a long run, and `checked` does not.
        let more = output(sim, "completed")?.wrapping_sub(*checked as u32);
        *checked += u64::from(more);
        let errors = output(sim, "errors")?;
        if errors > 0 {
            return Err(Mismatch::new("output `errors`", 0, errors).into());
        }
        if more > 0 {
            last_progress = sim.cycle();
        } else if sim.cycle() - last_progress >= patience {
            let cycles = sim.cycle() - last_progress;
            let waiting = format!("the traffic generators wait, with `completed` at {checked}");
            return Err(Cause::Stall { cycles, waiting }.into());
        }
    }
    Ok(())
}

/// Runs again, cycle by cycle through the stride that ended at `seen`.
fn first_error(
    block: &dyn Soak,
    params: &Params,
    options: &Options,
    seen: u64,
) -> Result<u64, Error> {
    let options = Options {
        wave: None,
        ..options.clone()
    };
    let (mut sim, reset) = block.start(params, &options)?;
    apply_reset(&mut sim, reset, seen)?;
    sim.run((seen - sim.cycle()).saturating_sub(STRIDE))?;
    while sim.cycle() < seen && output(&mut sim, "errors")? == 0 {
        sim.tick()?;
    }
    Ok(sim.cycle())
}

fn output(sim: &mut Sim, name: &str) -> Result<u32, Error> {
    let found = sim.outputs().into_iter().find(|(port, _)| port == name);
    let missing = || Error::Refused {
        instance: sim.netlist().name().to_owned(),
        reason: format!("a soak design must have the output `{name}`"),
    };
    found.map(|(_, value)| value as u32).ok_or_else(missing)
}
