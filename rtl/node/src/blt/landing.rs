use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use crate::scoreboard::Scoreboard;
use crate::{Action, Address, Kind, MemoryOp, Reader, Reply, Ticket, Verdict};

#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
enum Landed {
    Idle,
    Recalling,
    Storing,
    /// The response has nothing to store.
    Passing,
    Retiring,
}

/// Keeps track of the engine's 16 packets in flight, and stores the words that they bring.
/// A packet's ticket leads to its local address, so responses may come in any order.
///
/// - Latency: 2 cycles from a response to its first write.
/// - Reset: none is in flight.
/// - Assumes: `memory.ready` rises only for an access on offer.
#[derive(LogicBlock, Contract, Default)]
pub struct Landing {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ticket: Signal<Out, Ticket>,
    /// `ticket` is not in flight. It follows `issue` after 2 cycles, and so does `drained`.
    pub ticket_is_free: Signal<Out, Bit>,
    pub issue: Signal<In, Bit>,
    pub local_address: Signal<In, Address>,
    pub verdict: Signal<In, Verdict>,
    pub replies: StreamIn<Reply>,
    pub memory: StreamOut<MemoryOp>,
    pub give_up: Signal<In, Bit>,
    pub fault: Signal<Out, Bit>,
    pub drained: Signal<Out, Bit>,
    /// Verdicts and responses are for packets in flight, and none is given up in the middle.
    pub network_behaves: Signal<Out, Bit>,
    scoreboard: Scoreboard,
    addresses: Memory<Address, 4>,
    state: Reg<Landed>,
    address: DataReg<Address>,
    retired: DataReg<Ticket>,
    offers: Reg<Bit>,
    is_free: Reg<Bit>,
    any_out: Reg<Bit>,
    unanswered: Signal<Local, Bits<16>>,
}

impl Logic for Landing {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, scoreboard);
        reg_setup!(self, state, offers, is_free, any_out);
        data_setup!(self, address, retired);
        self.ticket.next = self.scoreboard.ticket.val();
        self.scoreboard.issue.next = self.issue.val();
        self.scoreboard.give_up.next = self.give_up.val();
        self.is_free.d.next = !self
            .scoreboard
            .out
            .val()
            .get_bit(self.scoreboard.ticket.val().index());
        self.any_out.d.next = self.scoreboard.out.val().any();
        self.ticket_is_free.next = self.is_free.q.val();
        self.drained.next = !self.any_out.q.val();
        self.addresses.clock.next = self.clock.val();
        self.addresses.write_enable.next = self.issue.val();
        self.addresses.write_address.next = self.scoreboard.ticket.val();
        self.addresses.write_data.next = self.local_address.val();
        self.addresses.read_enable.next = self.replies.valid.val();
        self.addresses.read_address.next = self.replies.data.val().ticket;

        self.offers.d.next = (self.state.q.val() == Landed::Recalling
            || self.state.q.val() == Landed::Storing)
            && self.replies.valid.val()
            && !self.memory.ready.val();
        self.memory.valid.next = self.offers.q.val();
        self.memory.data.next.action = Action::Write;
        self.memory.data.next.reader = Reader::Nobody;
        self.memory.data.next.address = self.address.q.val();
        self.memory.data.next.word = self.replies.data.val().word;
        self.replies.ready.next = self.memory.ready.val()
            || (self.state.q.val() == Landed::Passing && self.replies.valid.val());
        if self.memory.ready.val() {
            self.address.d.next = self.address.q.val() + 1;
        }
        if self.state.q.val() == Landed::Idle && self.replies.valid.val() {
            self.retired.d.next = self.replies.data.val().ticket;
            self.state.d.next = Landed::Recalling;
            if self.replies.data.val().failed || self.replies.data.val().kind == Kind::Write {
                self.state.d.next = Landed::Passing;
            }
        } else if self.state.q.val() == Landed::Recalling {
            self.address.d.next = self.addresses.read_data.val();
            self.state.d.next = Landed::Storing;
        } else if self.replies.ready.val() && self.replies.data.val().last {
            self.state.d.next = Landed::Retiring;
        } else if self.state.q.val() == Landed::Retiring && !self.verdict.val().refused {
            self.state.d.next = Landed::Idle;
        }

        self.scoreboard.returns.next =
            self.verdict.val().refused || self.state.q.val() == Landed::Retiring;
        self.scoreboard.returned.next = self.retired.q.val();
        if self.verdict.val().refused {
            self.scoreboard.returned.next = self.verdict.val().ticket;
        }
        self.fault.next = self.verdict.val().refused
            || (self.replies.valid.val() && self.replies.data.val().failed)
            || (self.give_up.val() && self.any_out.q.val());

        self.unanswered.next = self.scoreboard.out.val();
        self.network_behaves.next = true;
        if self.state.q.val() != Landed::Idle {
            self.unanswered.next = self.unanswered.val() & !(bits::<16>(1) << self.retired.q.val());
            self.network_behaves.next = !self.give_up.val();
        } else if self.replies.valid.val() {
            self.network_behaves.next = !self.give_up.val()
                && self
                    .unanswered
                    .val()
                    .get_bit(self.replies.data.val().ticket.index());
            self.unanswered.next =
                self.unanswered.val() & !(bits::<16>(1) << self.replies.data.val().ticket);
        }
        if self.verdict.val().refused
            && !self
                .unanswered
                .val()
                .get_bit(self.verdict.val().ticket.index())
        {
            self.network_behaves.next = false;
        }
    }
}
