use uncore_cells::prelude::*;

use crate::BEAT_ADDRESS_BITS;
use crate::store::{StorePort, StoredWord};

/// Storage in block RAM: the even words in one memory and the odd ones in another.
///
/// A write waits a cycle in registers, which keeps the encoder's logic off the long way to the RAM.
///
/// - Latency: 1 cycle. It is ready, except for a read in the cycle after a write.
/// - Reset: keeps its contents.
#[derive(LogicBlock, Contract, Default)]
pub struct BlockStore {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub port: StorePort,
    words: Vec<LeanMemory<StoredWord, BEAT_ADDRESS_BITS>>,
    answers: Reg<Bit>,
    writing: Reg<Bits<2>>,
    written_beat: DataReg<Bits<BEAT_ADDRESS_BITS>>,
    written: [DataReg<StoredWord>; 2],
    reads: Signal<Local, Bit>,
}

impl BlockStore {
    pub fn new(beat_bits: usize) -> Self {
        Self {
            words: vec![LeanMemory::new(beat_bits), LeanMemory::new(beat_bits)],
            ..Self::default()
        }
    }
}

impl Logic for BlockStore {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, answers, writing);
        data_setup!(self, written_beat, written[0], written[1]);
        self.writing.d.next = self.port.write.val();
        self.written_beat.d.next = self.port.beat.val();
        self.written[0].d.next = self.port.new_even.val();
        self.written[1].d.next = self.port.new_odd.val();
        self.reads.next = self.port.read.val() && !self.writing.q.val().any();
        for i in 0..2 {
            child_setup!(self, words[i]);
            self.words[i].write_enable.next = self.writing.q.val().get_bit(i);
            self.words[i].write_address.next = self.written_beat.q.val();
            self.words[i].write_data.next = self.written[i].q.val();
            self.words[i].read_enable.next = self.reads.val();
            self.words[i].read_address.next = self.port.beat.val();
        }
        self.answers.d.next = self.reads.val();
        self.port.ready.next = !self.port.read.val() || self.reads.val();
        self.port.answers.next = self.answers.q.val();
        self.port.even.next = self.words[0].read_data.val();
        self.port.odd.next = self.words[1].read_data.val();
    }
}
