//! `sharers` and `state`, read through the machine's inspection port.

use uncore_cells::prelude::Bit;
use uncore_coherence::{Address, OFFSET};
use uncore_coherence_bench::Layout;
use uncore_harness::{Check, Cycle, Mismatch, Operation, Value};
use uncore_sci::{Numaq, View};
use uncore_toolchain::{Input, Output, Sim, Wiring};

use crate::sharing_list::{Entry, SharingList};

/// In the order of `MemoryState`.
pub const STATES: [&str; 3] = ["home", "fresh", "gone"];

struct Question {
    address: u64,
    lists: bool,
    asked: bool,
}

pub struct Host {
    layout: Layout,
    inspect: Input<Bit>,
    inspected: Input<Address>,
    views: Vec<Output<View>>,
    question: Option<Question>,
}

impl Host {
    pub fn new(layout: Layout, wiring: &mut Wiring<Numaq>) -> Self {
        let views = (0..layout.0.homes).map(|i| wiring.output(|machine| &machine.view[i]));
        Self {
            layout,
            views: views.collect(),
            inspect: wiring.input(|machine| &mut machine.inspect),
            inspected: wiring.input(|machine| &mut machine.inspected),
            question: None,
        }
    }

    pub fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) {
        if operation.number(1) >= self.layout.memory_bytes() {
            return cycle.finish(operation.agent, Value::ERROR);
        }
        self.question = Some(Question {
            address: Layout::address(operation),
            lists: operation.verb == "sharers",
            asked: false,
        });
    }

    pub fn drive(&mut self, sim: &mut Sim) {
        if let Some(question) = &self.question {
            sim.set_u64(self.inspected, question.address);
            sim.set(self.inspect, !question.asked);
        }
    }

    /// At rest, the whole list must be well formed in both directions.
    pub fn observe(&mut self, cycle: &mut Cycle, at_rest: bool) -> Check {
        let Some(question) = &mut self.question else {
            return Ok(());
        };
        let views: Vec<View> = self.views.iter().map(|&view| cycle.sim.get(view)).collect();
        if !std::mem::replace(&mut question.asked, true) || !views.iter().all(|view| view.valid) {
            return Ok(());
        }
        let home = (question.address >> OFFSET) as u8;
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
        let result = match question.lists {
            true => Value::List(others.map(u64::from).collect()),
            false => STATES[list.memory as usize].into(),
        };
        cycle.finish(self.layout.host(), result);
        self.question = None;
        Ok(())
    }
}
