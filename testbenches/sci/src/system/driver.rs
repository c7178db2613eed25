//! Wires the machine, and hands each verb to the part of the bench that does it.

use uncore_cells::prelude::Bit;
use uncore_coherence_bench::{Layout, Processors, port_wires};
use uncore_harness::{Bench, Check, Cycle, Operation, Rig};
use uncore_sci::{Numaq, Shape};
use uncore_toolchain::{Options, Output, Result, Sim, Wiring};

use super::blocks::Blocks;
use super::host::Host;
use super::noise::Noise;

pub fn start(shape: Shape, options: &Options) -> Result<Rig> {
    let layout = Layout(shape.quad());
    let mut wiring = Wiring::new(Numaq::new(shape), |machine| &mut machine.clock);
    let reset = Some(wiring.input(|machine| &mut machine.reset));
    let ports = port_wires!(wiring, layout.processors());
    let bench = Box::new(Driver {
        processors: Processors::new(layout, ports),
        blocks: Blocks::new(layout, &mut wiring),
        host: Host::new(layout, &mut wiring),
        noise: Noise::new(shape.nodes(), &mut wiring),
        ready: wiring.output(|machine| &machine.ready),
        quiet: wiring.output(|machine| &machine.quiet),
        at_rest: true,
    });
    let sim = wiring.start(options)?;
    Ok(Rig { sim, reset, bench })
}

struct Driver {
    processors: Processors,
    blocks: Blocks,
    host: Host,
    noise: Noise,
    ready: Output<Bit>,
    quiet: Output<Bit>,
    /// No processor has started an access since the latest `sync`.
    at_rest: bool,
}

impl Bench for Driver {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        sim.get(self.ready)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        match operation.verb {
            "block-read" | "block-write" => self.blocks.begin(operation),
            "sharers" | "state" => self.host.begin(operation, cycle),
            "damage" => self.noise.begin(operation, cycle),
            _ => {
                self.at_rest = false;
                self.processors.begin(operation);
            }
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        self.noise.drive(cycle.sim);
        self.processors.drive(cycle);
        self.blocks.drive(cycle.sim);
        self.host.drive(cycle.sim);
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        self.noise.observe(cycle.sim)?;
        self.processors.observe(cycle)?;
        self.blocks.observe(cycle)?;
        self.host.observe(cycle, self.at_rest)
    }

    fn is_quiet(&mut self, sim: &mut Sim) -> bool {
        self.processors.is_idle() && sim.get(self.quiet)
    }

    fn at_rest(&mut self, _cycle: &mut Cycle) -> Check {
        self.at_rest = true;
        Ok(())
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        self.processors.waits_for(agent)
    }
}
