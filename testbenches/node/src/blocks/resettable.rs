//! Gives a block's bench the verb `host reset`.

use uncore_harness::{Bench, Check, Cycle, Operation, Rig, Value, Verb};
use uncore_toolchain::prelude::Bit;
use uncore_toolchain::{Input, Sim};

/// A bench that can be thrown away in the middle of its work.
pub trait Interruptible: Bench + Clone + 'static {
    fn busy_agents(&self) -> Vec<usize>;
}

struct Resettable<B> {
    fresh: B,
    bench: B,
    reset: Input<Bit>,
    /// The agent that resets the block in this cycle.
    resetter: Option<usize>,
}

pub fn verb() -> Verb {
    let help = "gives one clock edge with reset high; verbs in hand end with an error";
    Verb::new("reset", help).by(&["host"])
}

pub fn rig(sim: Sim, reset: Input<Bit>, bench: impl Interruptible) -> Rig {
    let bench = Box::new(Resettable {
        fresh: bench.clone(),
        bench,
        reset,
        resetter: None,
    });
    let reset = Some(reset);
    Rig { sim, reset, bench }
}

impl<B: Interruptible> Bench for Resettable<B> {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        self.bench.is_ready(sim)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        if operation.verb == "reset" {
            self.resetter = Some(operation.agent);
            return Ok(());
        }
        self.bench.begin(operation, cycle)
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        cycle.sim.set(self.reset, self.resetter.is_some());
        self.bench.drive(cycle);
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let Some(resetter) = self.resetter.take() else {
            return self.bench.observe(cycle);
        };
        for agent in std::mem::replace(&mut self.bench, self.fresh.clone()).busy_agents() {
            cycle.finish(agent, Value::ERROR);
        }
        cycle.finish(resetter, Value::OK);
        Ok(())
    }

    fn is_quiet(&mut self, sim: &mut Sim) -> bool {
        self.bench.is_quiet(sim)
    }

    fn at_rest(&mut self, cycle: &mut Cycle) -> Check {
        self.bench.at_rest(cycle)
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        self.bench.waits_for(agent)
    }
}
