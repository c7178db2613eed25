//! `sharers` and `state`, read through the machine's inspection port.

use uncore_coherence_bench::{Inspector, Layout};
use uncore_harness::{Check, Cycle, Mismatch, Operation, Value};
use uncore_sci::{Numaq, View};
use uncore_toolchain::{Sim, Wiring};

use crate::sharing_list::{Entry, SharingList};

/// In the order of `MemoryState`.
pub const STATES: [&str; 3] = ["home", "fresh", "gone"];

pub struct Host {
    agent: usize,
    inspector: Inspector<View>,
}

impl Host {
    pub fn new(layout: Layout, wiring: &mut Wiring<Numaq>) -> Self {
        let inspect = wiring.input(|machine| &mut machine.inspect);
        let inspected = wiring.input(|machine| &mut machine.inspected);
        let views = (0..layout.0.homes).map(|i| wiring.output(|machine| &machine.view[i]));
        Self {
            agent: layout.host(),
            inspector: Inspector::new(layout, inspect, inspected, views.collect()),
        }
    }

    pub fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) {
        self.inspector.begin(operation, cycle);
    }

    pub fn drive(&mut self, sim: &mut Sim) {
        self.inspector.drive(sim);
    }

    /// At rest, the whole list must be well formed in both directions.
    pub fn observe(&mut self, cycle: &mut Cycle, at_rest: bool) -> Check {
        let Some(answers) = self.inspector.observe(cycle.sim, |view| view.valid) else {
            return Ok(());
        };
        let (home, views) = (answers.home as u8, answers.views);
        let entries = views.iter().map(|view| Entry {
            state: view.cache,
            predecessor: view.predecessor.to_u8(),
            successor: view.successor.to_u8(),
        });
        let at_home = views[usize::from(home) - 1];
        let list = SharingList {
            memory: at_home.memory,
            head: at_home.head.to_u8(),
            entries: entries.collect(),
        };
        if at_rest {
            cycle.checked();
            if let Some([what, expected, actual]) = list.flaw(home) {
                return Err(Mismatch::new(what, expected, actual));
            }
        }
        let others = list.members().into_iter().filter(|&node| node != home);
        let result = match answers.lists {
            true => Value::List(others.map(u64::from).collect()),
            false => STATES[list.memory as usize].into(),
        };
        cycle.finish(self.agent, result);
        Ok(())
    }
}
