use uncore_cells::prelude::*;

use crate::Ticket;

/// Hands out 16 tickets in turn, and knows which are still out. They come back in any order.
///
/// - Latency: 1 cycle.
/// - Reset: none is out, as after `give_up`.
/// - Assumes: the next ticket is issued only when it is not out, and only one that is out is
///   returned.
#[derive(LogicBlock, Contract, Default)]
pub struct Scoreboard {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ticket: Signal<Out, Ticket>,
    pub issue: Signal<In, Bit>,
    pub returns: Signal<In, Bit>,
    pub returned: Signal<In, Ticket>,
    pub give_up: Signal<In, Bit>,
    /// A bit for each ticket.
    pub out: Signal<Out, Bits<16>>,
    turn: Reg<Ticket>,
    pending: Reg<Bits<16>>,
    remaining: Signal<Local, Bits<16>>,
    each_ticket_is_out_once: Assume,
}

impl Logic for Scoreboard {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, turn, pending);
        self.ticket.next = self.turn.q.val();
        self.out.next = self.pending.q.val();
        self.remaining.next = self.pending.q.val();
        if self.give_up.val() {
            self.remaining.next = 0.into();
        } else if self.returns.val() {
            self.remaining.next = self.pending.q.val() & !(bits::<16>(1) << self.returned.val());
        }
        self.pending.d.next = self.remaining.val();
        if self.issue.val() {
            self.pending.d.next = self.remaining.val() | (bits::<16>(1) << self.turn.q.val());
            self.turn.d.next = self.turn.q.val() + 1;
        }

        self.each_ticket_is_out_once.holds.next = !(self.issue.val()
            && self.pending.q.val().get_bit(self.turn.q.val().index()))
            && (!self.returns.val() || self.pending.q.val().get_bit(self.returned.val().index()));
    }
}
