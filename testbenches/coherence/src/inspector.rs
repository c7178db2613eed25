//! Asks every node what its tables say of a line, for the verbs `sharers` and `state`.

use uncore_cells::Packed;
use uncore_cells::prelude::Bit;
use uncore_coherence::{Address, OFFSET};
use uncore_harness::{Cycle, Operation, Value};
use uncore_toolchain::{Input, Output, Sim};

use crate::Layout;

struct Question {
    address: u64,
    lists: bool,
    asked: bool,
}

pub struct Answers<View> {
    pub home: u64,
    /// The verb is `sharers`.
    pub lists: bool,
    pub views: Vec<View>,
}

pub struct Inspector<View> {
    layout: Layout,
    inspect: Input<Bit>,
    inspected: Input<Address>,
    views: Vec<Output<View>>,
    question: Option<Question>,
}

impl<View: Packed> Inspector<View> {
    pub fn new(
        layout: Layout,
        inspect: Input<Bit>,
        inspected: Input<Address>,
        views: Vec<Output<View>>,
    ) -> Self {
        Self {
            layout,
            inspect,
            inspected,
            views,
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

    /// The nodes' views, once all are valid. The caller then finishes the host's operation.
    pub fn observe(&mut self, sim: &mut Sim, is_valid: fn(&View) -> bool) -> Option<Answers<View>> {
        let was_asked = std::mem::replace(&mut self.question.as_mut()?.asked, true);
        let views: Vec<View> = self.views.iter().map(|&view| sim.get(view)).collect();
        let question = (self.question).take_if(|_| was_asked && views.iter().all(is_valid))?;
        Some(Answers {
            home: question.address >> OFFSET,
            lists: question.lists,
            views,
        })
    }
}
