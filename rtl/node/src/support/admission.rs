use uncore_cells::prelude::*;
use uncore_t3d::PE_BITS;

use crate::Ticket;
use crate::level::Level;

/// The bit of a ticket that says that its message was sent back. Bit 0 is then its batch.
pub const RETURNED: usize = 1;
const MOST_SENDERS: usize = 1 << PE_BITS;

/// Decides which messages a queue takes, so that no sender starves.
///
/// A new message that is sent back joins one of two batches. Free slots go only to the other,
/// until all of it has got in, and then the two change places. New messages get in only when
/// nobody waits. So a sender waits for at most two messages from each of the others.
///
/// - Latency: `verdict` is there 1 cycle after `decide`, and holds. It is 0 for a message
///   that got in. Decisions are at least 3 cycles apart.
/// - Reset: nobody waits, as after `give_up`, on which the senders forget their tickets too.
#[derive(LogicBlock, Contract, Default)]
pub struct Admission {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub decide: Signal<In, Bit>,
    pub ticket: Signal<In, Ticket>,
    pub has_room: Signal<In, Bit>,
    pub give_up: Signal<In, Bit>,
    pub verdict: Signal<Out, Ticket>,
    /// A batch has more senders than the largest machine.
    pub crowded: Signal<Out, Bit>,
    batches: [Level<12>; 2],
    serving: Reg<Bit>,
    decision: Reg<Ticket>,
    joins: Reg<Bit>,
    leaves: Reg<Bit>,
    batch: Reg<Bit>,
    served_wait: Signal<Local, Bit>,
    others_wait: Signal<Local, Bit>,
    has_its_turn: Signal<Local, Bit>,
    admits: Signal<Local, Bit>,
    new_message_gives_way_to_a_returned_one: Cover,
    returned_message_gets_in: Cover,
}

impl Logic for Admission {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, serving, decision, joins, leaves, batch);
        self.verdict.next = self.decision.q.val();
        self.served_wait.next = self.batches[0].any.val();
        self.others_wait.next = self.batches[1].any.val();
        if self.serving.q.val() {
            self.served_wait.next = self.batches[1].any.val();
            self.others_wait.next = self.batches[0].any.val();
        }
        if self.others_wait.val() && !self.served_wait.val() {
            self.serving.d.next = !self.serving.q.val();
        }

        self.has_its_turn.next = self.served_wait.val()
            && self.ticket.val().get_bit(RETURNED)
            && self.ticket.val().get_bit(0) == self.serving.q.val();
        self.admits.next = self.has_room.val()
            && (self.has_its_turn.val() || !(self.served_wait.val() || self.others_wait.val()));
        self.joins.d.next =
            self.decide.val() && !self.admits.val() && !self.ticket.val().get_bit(RETURNED);
        self.leaves.d.next = self.decide.val()
            && self.has_room.val()
            && self.has_its_turn.val()
            && !self.give_up.val();
        if self.decide.val() {
            self.batch.d.next = !self.serving.q.val();
            if self.ticket.val().get_bit(RETURNED) {
                self.batch.d.next = self.ticket.val().get_bit(0);
            }
            self.decision.d.next = 0.into();
            if !self.admits.val() {
                self.decision.d.next = bits::<4>(2).replace_bit(0, self.batch.d.val());
            }
        }
        for i in 0..2 {
            child_setup!(self, batches[i]);
            self.batches[i].up.next = self.joins.q.val() && self.batch.q.val() == (i == 1);
            self.batches[i].down.next = self.leaves.q.val() && self.batch.q.val() == (i == 1);
            self.batches[i].clear.next = self.give_up.val();
        }
        self.crowded.next = self.batches[0].count.val().index() > MOST_SENDERS
            || self.batches[1].count.val().index() > MOST_SENDERS;

        self.new_message_gives_way_to_a_returned_one.holds.next =
            self.joins.d.val() && self.has_room.val();
        self.returned_message_gets_in.holds.next = self.leaves.q.val();
    }
}
