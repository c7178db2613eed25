use uncore_cells::prelude::*;

use crate::BEAT_ADDRESS_BITS;
use crate::store::{StorePort, StoredWord};

/// Storage in block RAM: the even words in one memory and the odd ones in another.
///
/// - Latency: 1 cycle; it is always ready.
/// - Reset: keeps its contents.
#[derive(LogicBlock, Contract, Default)]
pub struct BlockStore {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub port: StorePort,
    words: Vec<LeanMemory<StoredWord, BEAT_ADDRESS_BITS>>,
    answers: Reg<Bit>,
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
        reg_setup!(self, answers);
        for i in 0..2 {
            child_setup!(self, words[i]);
            self.words[i].write_enable.next = self.port.write.val().get_bit(i);
            self.words[i].write_address.next = self.port.beat.val();
            self.words[i].read_enable.next = self.port.read.val();
            self.words[i].read_address.next = self.port.beat.val();
        }
        self.words[0].write_data.next = self.port.new_even.val();
        self.words[1].write_data.next = self.port.new_odd.val();
        self.answers.d.next = self.port.read.val();
        self.port.ready.next = true;
        self.port.answers.next = self.answers.q.val();
        self.port.even.next = self.words[0].read_data.val();
        self.port.odd.next = self.words[1].read_data.val();
    }
}
