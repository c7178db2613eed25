use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use crate::backlog::Backlog;
use crate::flit::{PARITY_AT, TAIL_AT, WORD};
use crate::{FLIT_BITS, Flit};

/// The node's way out, for one class: turns what crosses the switch into a valid/ready stream.
///
/// - Latency: 1 cycle while the node keeps up.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct Ejector {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// There is room for a flit that crosses in the next cycle.
    pub turn: Signal<Out, Bit>,
    pub crosses: Signal<In, Bit>,
    pub word: Signal<In, Bits<WORD>>,
    pub eject: StreamOut<Flit>,
    room: Reg<Bit>,
    arrived: Reg<Bit>,
    arrival: DataReg<Flit>,
    backlog: Backlog,
    /// A flit that the node did not take at once, or that had to queue behind one.
    holding: Reg<Bit>,
    held: DataReg<Flit>,
}

impl Logic for Ejector {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, backlog);
        reg_setup!(self, room, arrived, holding);
        data_setup!(self, arrival, held);
        self.room.d.next = !self.backlog.stop.val();
        self.turn.next = self.room.q.val();
        self.arrived.d.next = self.crosses.val();
        self.arrival.d.next.data = self.word.val().get_bits::<FLIT_BITS>(0);
        self.arrival.d.next.parity = self.word.val().get_bit(PARITY_AT);
        self.arrival.d.next.tail = self.word.val().get_bit(TAIL_AT);
        self.backlog.push.next = self.arrived.q.val();
        self.backlog.flit.next = self.arrival.q.val();

        self.eject.valid.next = self.holding.q.val() || self.backlog.offers.val();
        self.eject.data.next = self.backlog.oldest.val();
        if self.holding.q.val() {
            self.eject.data.next = self.held.q.val();
        }
        self.backlog.take.next = self.eject.ready.val() || !self.holding.q.val();
        if self.backlog.take.val() {
            self.held.d.next = self.backlog.oldest.val();
            self.holding.d.next =
                self.backlog.offers.val() && (self.holding.q.val() || !self.eject.ready.val());
        }
    }
}
