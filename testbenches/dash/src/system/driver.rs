//! Wires the machine. The processors check every access, and the host the tables at rest.

use uncore_cells::prelude::Bit;
use uncore_coherence_bench::{Answers, Inspector, Layout, Processors, port_wires};
use uncore_dash::{Dash, Shape, View};
use uncore_harness::{Bench, Check, Cycle, Mismatch, Operation, Rig, Value};
use uncore_toolchain::{Options, Output, Result, Sim, Wiring};

use crate::record::Record;

/// In the order of `LineState`.
pub const STATES: [&str; 3] = ["uncached", "shared", "modified"];

pub fn start(shape: Shape, options: &Options) -> Result<Rig> {
    let layout = Layout(shape.quad());
    let mut wiring = Wiring::new(Dash::new(shape), |machine| &mut machine.clock);
    let reset = Some(wiring.input(|machine| &mut machine.reset));
    let inspect = wiring.input(|machine| &mut machine.inspect);
    let inspected = wiring.input(|machine| &mut machine.inspected);
    let views = (0..shape.nodes).map(|i| wiring.output(|machine| &machine.view[i]));
    let bench = Box::new(Driver {
        inspector: Inspector::new(layout, inspect, inspected, views.collect()),
        processors: Processors::new(layout, port_wires!(wiring, layout.processors())),
        host: layout.host(),
        ready: wiring.output(|machine| &machine.ready),
        quiet: wiring.output(|machine| &machine.quiet),
        at_rest: true,
    });
    let sim = wiring.start(options)?;
    Ok(Rig { sim, reset, bench })
}

struct Driver {
    processors: Processors,
    inspector: Inspector<View>,
    host: usize,
    ready: Output<Bit>,
    quiet: Output<Bit>,
    /// No processor has started an access since the latest `sync`.
    at_rest: bool,
}

impl Driver {
    fn answer(&self, answers: &Answers<View>, cycle: &mut Cycle) -> Check {
        let home = answers.home as usize;
        let record = Record {
            state: answers.views[home].state,
            presence: answers.views[home].presence.to_u64(),
            copies: answers.views.iter().map(|view| view.copy).collect(),
        };
        if self.at_rest {
            cycle.checked();
            if let Some([what, expected, actual]) = record.flaw(home) {
                return Err(Mismatch::new(what, expected, actual));
            }
        }
        let result = match answers.lists {
            true => Value::List(record.sharers().into_iter().collect()),
            false => STATES[record.state as usize].into(),
        };
        cycle.finish(self.host, result);
        Ok(())
    }
}

impl Bench for Driver {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        sim.get(self.ready)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        if operation.agent == self.host {
            self.inspector.begin(operation, cycle);
        } else {
            self.at_rest = false;
            self.processors.begin(operation);
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        self.processors.drive(cycle);
        self.inspector.drive(cycle.sim);
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        self.processors.observe(cycle)?;
        let answers = self.inspector.observe(cycle.sim, |view| view.valid);
        answers.map_or(Ok(()), |answers| self.answer(&answers, cycle))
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
