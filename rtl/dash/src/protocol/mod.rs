//! The directory protocol. The hardware and the model checker both evaluate these blocks.

mod actions;
mod conditions;
mod expectations;
mod rows;
mod terms;

use uncore_cells::prelude::*;

use self::actions::Actions;
use self::conditions::Conditions;
use self::expectations::Expectations;
use self::rows::Rows;
pub use self::terms::{
    CopyState, Decision, Event, Favour, LineState, Pending, Presence, Situation, Turn, Want,
};

/// Every decision of the protocol: from a line's states and an event, to its next states and
/// the actions. It is a table, whose left half finds the rows that apply and whose right half
/// gives their actions. It keeps no state.
///
/// - Latency: none. In a pipeline, a register between the halves delays `decision` by 1 cycle.
#[derive(LogicBlock, Contract, Default)]
pub struct Protocol {
    pub clock: Signal<In, Clock>,
    pub situation: Signal<In, Situation>,
    pub decision: Signal<Out, Decision>,
    /// The event can happen in the situation.
    pub legal: Signal<Out, Bit>,
    conditions: Conditions,
    cut: Vec<DataReg<Rows>>,
    actions: Actions,
    expectations: Expectations,
}

impl Protocol {
    pub fn pipelined() -> Self {
        Self {
            cut: vec![DataReg::default()],
            ..Self::default()
        }
    }
}

impl Logic for Protocol {
    #[hdl_gen]
    fn update(&mut self) {
        self.conditions.now.next = self.situation.val();
        self.actions.rows.next = self.conditions.rows.val();
        for i in 0..self.cut.len() {
            data_setup!(self, cut[i]);
            self.cut[i].d.next = self.conditions.rows.val();
            self.actions.rows.next = self.cut[i].q.val();
        }
        self.decision.next = self.actions.then.val();
        self.expectations.now.next = self.situation.val();
        self.legal.next = self.expectations.met.val();
    }
}
