use uncore_cells::prelude::*;
use uncore_coherence::Table;

use super::place::Place;
use super::symbol::{SEQUENCE, Stage};
use super::watcher::Watcher;
use super::{LinkShape, Symbol};
use crate::NODE;

const TICKET: u64 = SEQUENCE as u64;

/// Writes a new packet's slot and sequence bit into its command. The bit alternates for each
/// slot and target, which lets the receiver tell a repeat from a new packet.
///
/// - Latency: 3 cycles. `target` and `sequence` hold from then until the next packet.
/// - Reset: every bit starts at 1, once `ready` is high.
/// - Assumes: `slot` holds from the cycle after a packet's first symbol.
#[derive(LogicBlock, Contract, Default)]
pub struct Stamper {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub valid: Signal<In, Bit>,
    pub first: Signal<In, Bit>,
    pub symbol: Signal<In, Symbol>,
    pub slot: Signal<In, Bits<3>>,
    pub stamped: Signal<Out, Stage>,
    pub target: Signal<Out, Bits<NODE>>,
    pub sequence: Signal<Out, Bit>,
    sequences: Table<Bit, 10>,
    place: Place,
    looking: Reg<Stage>,
    waiting: Reg<Stage>,
    stamping: Reg<Stage>,
    addressee: DataReg<Bits<NODE>>,
    bit: DataReg<Bit>,
    command_is_next: Reg<Bit>,
    ticket: Signal<Local, Bits<16>>,
    watcher: Watcher,
}

impl Stamper {
    pub fn new(shape: LinkShape) -> Self {
        Self {
            sequences: Table::new(shape.table_bits(), shape.table_bits()),
            place: Place::new(shape),
            ..Self::default()
        }
    }
}

impl Logic for Stamper {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, sequences, watcher);
        reg_setup!(self, looking, waiting, stamping, command_is_next);
        data_setup!(self, addressee, bit);
        self.ready.next = self.sequences.ready.val();
        self.looking.d.next.data = self.symbol.val().data;
        self.looking.d.next.flag = self.symbol.val().flag;
        self.looking.d.next.first = self.first.val();
        self.looking.d.next.valid = self.valid.val();
        if self.first.val() {
            self.addressee.d.next = self.symbol.val().data.get_bits::<NODE>(0);
        }
        self.place.node.next = self.addressee.q.val();
        self.place.slot.next = self.slot.val();
        self.sequences.read.next = self.looking.q.val().first;
        self.sequences.read_address.next = self.place.address.val();

        self.waiting.d.next = self.looking.q.val();
        if self.waiting.q.val().first {
            self.bit.d.next = !self.sequences.entry.val();
        }
        if self.waiting.q.val().valid {
            self.command_is_next.d.next = self.waiting.q.val().first;
        }

        self.ticket.next =
            (bit_cast::<16, 3>(self.slot.val()) << 1).replace_bit(0, self.bit.q.val());
        self.stamping.d.next = self.waiting.q.val();
        if self.command_is_next.q.val() {
            self.stamping.d.next.data = (self.ticket.val() << TICKET)
                | bit_cast::<16, SEQUENCE>(self.waiting.q.val().data.get_bits::<SEQUENCE>(0));
        }
        self.sequences.write.next = self.stamping.q.val().first;
        self.sequences.write_address.next = self.place.address.val();
        self.sequences.written.next = self.bit.q.val();
        self.stamped.next = self.stamping.q.val();
        self.target.next = self.addressee.q.val();
        self.sequence.next = self.bit.q.val();

        self.watcher.place.next = self.place.address.val();
        self.watcher.sequence.next = self.bit.q.val();
        self.watcher.follow.next = self.stamping.q.val().data.get_bit(15);
        self.watcher.queued.next = self.stamping.q.val().first;
    }
}
