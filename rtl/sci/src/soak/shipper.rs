use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_coherence::Word;
use uncore_prim::{LoadGate, RandomSource, Report, StreamOut};

use crate::{BLOCK_BITS, NODE, Transfer};

/// From one word of a block to the next.
const STEP: u64 = 0x9E37_79B9;

/// Writes a block of random size to a node that no other shipper uses, and reads it back.
///
/// - Latency: a transfer is reported 1 cycle after `done`.
/// - Reset: about to write.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Shipper {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub enable: Signal<In, Bit>,
    pub traffic_seed: Signal<In, Bits<32>>,
    pub load_seed: Signal<In, Bits<32>>,
    pub partner: Signal<In, Bits<NODE>>,
    pub transfer: StreamOut<Transfer>,
    /// A word is fetched or delivered.
    pub moves: Signal<In, Bit>,
    pub outgoing: Signal<Out, Word>,
    pub incoming: Signal<In, Word>,
    pub done: Signal<In, Bit>,
    pub report: Signal<Out, Report>,
    #[default(LoadGate::new(100))]
    gate: LoadGate,
    random: RandomSource,
    busy: Reg<Bit>,
    offering: Reg<Bit>,
    reads: Reg<Bit>,
    word: Reg<Word>,
    /// The first word that was not written, which the read must reach too.
    end: Reg<Word>,
    differs: Reg<Bit>,
    reported: Reg<Report>,
}

impl Shipper {
    pub fn new(load: u64) -> Self {
        Self {
            gate: LoadGate::new(load),
            ..Self::default()
        }
    }
}

impl Logic for Shipper {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, gate, random);
        reg_setup!(self, busy, offering, reads, word, end, differs, reported);
        self.gate.seed.next = self.load_seed.val();
        self.gate.idle.next = self.enable.val() && !self.busy.q.val();
        self.random.seed.next = self.traffic_seed.val();
        self.random.step.next = self.done.val() && self.reads.q.val();
        self.transfer.valid.next = self.offering.q.val();
        self.transfer.data.next.node = self.partner.val();
        self.transfer.data.next.offset = self.random.value.val().get_bits::<BLOCK_BITS>(2);
        self.transfer.data.next.size = self.random.value.val().get_bits::<2>(0);
        if !self.random.value.val().get_bits::<2>(0).any() {
            self.transfer.data.next.size = 1.into();
        }
        self.transfer.data.next.write = !self.reads.q.val();
        self.outgoing.next = self.word.q.val();
        self.report.next = self.reported.q.val();

        if self.gate.start.val() {
            self.busy.d.next = true;
            self.offering.d.next = true;
            self.word.d.next = self.random.value.val();
            self.differs.d.next = false;
        } else if self.moves.val() {
            self.word.d.next = self.word.q.val() + STEP;
            if self.reads.q.val() && self.incoming.val() != self.word.q.val() {
                self.differs.d.next = true;
            }
        }
        if self.transfer.ready.val() {
            self.offering.d.next = false;
        }
        self.reported.d.next.valid = self.done.val();
        self.reported.d.next.wrong = self.done.val()
            && self.reads.q.val()
            && (self.differs.q.val() || self.word.q.val() != self.end.q.val());
        if self.done.val() {
            self.busy.d.next = false;
            self.reads.d.next = !self.reads.q.val();
            self.end.d.next = self.word.q.val();
            self.reported.d.next.result = self.word.q.val();
        }
    }
}
