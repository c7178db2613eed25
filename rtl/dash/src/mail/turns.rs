use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use super::roster::Roster;
use crate::header::Number;
use crate::protocol::{Favour, Turn};

/// The home's rule against starvation. Requesters queue with no answer, and one at a time is
/// called to try again. It keeps the home's favour until it has been served.
///
/// - Latency: `favour` follows `requester` by 1 cycle.
/// - Reset: nobody waits.
#[derive(LogicBlock, Contract, Default)]
pub struct Turns {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub requester: Signal<In, Number>,
    pub favour: Signal<Out, Favour>,
    pub done: Signal<In, Bit>,
    pub turn: Signal<In, Turn>,
    pub calls: StreamOut<Number>,
    waiting: Roster,
    standing: Reg<Favour>,
    joins: Reg<Bit>,
    served: Reg<Bit>,
    called: Reg<Bit>,
    only_a_called_cluster_is_served_in_its_turn: Assert,
}

impl Logic for Turns {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, waiting);
        reg_setup!(self, standing, joins, served, called);
        self.favour.next = self.standing.q.val();
        self.standing.d.next = Favour::Nobody;
        if self.waiting.member.valid.val() {
            self.standing.d.next = Favour::Another;
            if self.waiting.member.data.val() == self.requester.val() {
                self.standing.d.next = Favour::Requester;
            }
        }

        self.joins.d.next = self.done.val() && self.turn.val() == Turn::Wait;
        self.waiting.joining.next = 0.into();
        if self.joins.q.val() {
            self.waiting.joining.next = bits::<16>(1) << self.requester.val();
        }
        self.served.d.next = self.done.val()
            && self.turn.val() == Turn::End
            && self.standing.q.val() == Favour::Requester;
        self.waiting.member.ready.next = self.served.q.val();

        self.calls.valid.next = self.waiting.member.valid.val() && !self.called.q.val();
        self.calls.data.next = self.waiting.member.data.val();
        self.called.d.next =
            self.calls.ready.val() || (self.called.q.val() && !self.served.q.val());

        self.only_a_called_cluster_is_served_in_its_turn.holds.next =
            !self.served.q.val() || self.called.q.val();
    }
}
