use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, Action, Address, Miss, OFFSET, Order, StoreAccess, Word};
use uncore_prim::{StreamIn, StreamOut};

use crate::header::Number;
use crate::protocol::Decision;
use crate::{CLUSTER, LINE, LINE_BITS};

const LINE_SHIFT: u64 = LINE_BITS as u64;
const HOME_SHIFT: u64 = OFFSET as u64;
/// The cycles in which a line is read, and those in which its words come from the store.
const READING: u64 = 0b00_1111;
const ARRIVING: u64 = 0b11_1100;

/// Moves a decision's data and gives its orders to the bus. Two overlaps shorten a remote miss.
///
/// A line that answers a miss goes to the bus as it arrives, in place of the store's words.
/// A line that is sent is read while the caches are snooped, and again if one wrote it back.
///
/// - Latency: the order is offered at `done`. `finish` comes 2 cycles after the last action.
/// - Reset: idle.
/// - Assumes: the inputs hold until `finish`, and the bus writes back only after the first read.
#[derive(LogicBlock, Contract, Default)]
pub struct Performer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub done: Signal<In, Bit>,
    pub decision: Signal<In, Decision>,
    pub home: Signal<In, Number>,
    pub line: Signal<In, Bits<LINE>>,
    pub word: Signal<In, Bits<LINE_BITS>>,
    pub miss: Signal<In, Miss>,
    pub finish: Signal<Out, Bit>,
    pub order: StreamOut<Order>,
    pub from_bus: Signal<In, StoreAccess>,
    pub arriving: StreamIn<Word>,
    pub last: Signal<In, Bit>,
    pub store: Signal<Out, StoreAccess>,
    /// The bus's reads are answered by the words that are written.
    pub passing: Signal<Out, Bit>,
    /// The store's word is one of the line that is sent; and that line is complete.
    pub packs: Signal<Out, Bit>,
    pub filled: Signal<Out, Bit>,
    working: Reg<Bit>,
    finishing: Reg<Bit>,
    ordering: Reg<Bit>,
    dropping: Reg<Bit>,
    storing: Reg<Bit>,
    draining: Reg<Bit>,
    filling: Reg<Bit>,
    /// One-hot, while the line is read.
    progress: Reg<Bits<6>>,
    reading: Reg<Bit>,
    packing: Reg<Bit>,
    outdated: Reg<Bit>,
    complete: Reg<Bit>,
    cursor: DataReg<Bits<LINE_BITS>>,
    subject: Signal<Local, Address>,
    missed: Signal<Local, Miss>,
    writes: Signal<Local, Bit>,
    drained: Signal<Local, Bit>,
    pauses: Signal<Local, Bit>,
    rereads: Signal<Local, Bit>,
    a_line_is_written_back_as_it_is_sent: Cover,
}

impl Logic for Performer {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(
            self, working, finishing, ordering, dropping, storing, draining
        );
        reg_setup!(
            self, filling, progress, reading, packing, outdated, complete
        );
        data_setup!(self, cursor);
        self.subject.next = (bit_cast::<ADDRESS, CLUSTER>(self.home.val()) << HOME_SHIFT)
            | (bit_cast::<ADDRESS, LINE>(self.line.val()) << LINE_SHIFT);

        self.missed.next = self.miss.val();
        self.missed.next.address =
            self.subject.val() | bit_cast::<ADDRESS, LINE_BITS>(self.word.val());
        self.order.valid.next =
            self.ordering.q.val() || (self.done.val() && self.decision.val().orders);
        self.order.data.next.miss = self.missed.val();
        self.order.data.next.action = self.decision.val().action;
        if self.dropping.q.val() {
            self.order.data.next.action = Action::Invalidate;
        }
        self.ordering.d.next = self.order.valid.val();
        if self.order.ready.val() {
            self.dropping.d.next = self.decision.val().drops && !self.dropping.q.val();
            self.ordering.d.next = self.dropping.d.val();
        }

        self.arriving.ready.next = self.draining.q.val();
        self.writes.next = self.draining.q.val() && self.arriving.valid.val();
        self.drained.next = self.writes.val() && self.last.val();
        self.storing.d.next = (self.done.val() && self.decision.val().stores)
            || (self.storing.q.val() && !self.drained.val());
        self.draining.d.next = self.storing.q.val()
            && !self.drained.val()
            && (self.draining.q.val() || self.from_bus.val().read || !self.decision.val().orders);
        self.passing.next = self.storing.q.val();

        self.pauses.next = self.filling.q.val()
            && !(self.ordering.q.val() || self.reading.q.val() || self.packing.q.val());
        self.rereads.next = self.pauses.val() && self.outdated.q.val();
        self.progress.d.next = (self.progress.q.val() << 1).replace_bit(
            0,
            (self.done.val() && self.decision.val().carries) || self.rereads.val(),
        );
        self.reading.d.next = (self.progress.d.val() & READING).any();
        self.packing.d.next = (self.progress.d.val() & ARRIVING).any();
        self.outdated.d.next = self.filling.q.val()
            && (self.from_bus.val().write || (self.outdated.q.val() && !self.pauses.val()));
        self.complete.d.next = self.pauses.val() && !self.outdated.q.val();
        self.filling.d.next = (self.done.val() && self.decision.val().carries)
            || (self.filling.q.val() && !self.complete.d.val());
        self.store.next.read = self.reading.q.val();
        self.packs.next = self.packing.q.val();
        self.filled.next = self.complete.q.val();

        self.store.next.write = self.writes.val();
        self.store.next.data = self.arriving.data.val();
        self.store.next.address =
            self.subject.val() | bit_cast::<ADDRESS, LINE_BITS>(self.cursor.q.val());
        if self.done.val() {
            self.cursor.d.next = self.word.val();
        } else if self.reading.q.val() || self.writes.val() {
            self.cursor.d.next = self.cursor.q.val() + 1;
        }

        self.finish.next = self.finishing.q.val();
        self.finishing.d.next = self.working.q.val()
            && !(self.ordering.q.val() || self.storing.q.val() || self.filling.q.val());
        self.working.d.next = self.done.val() || (self.working.q.val() && !self.finishing.d.val());

        self.a_line_is_written_back_as_it_is_sent.holds.next = self.rereads.val();
    }
}
