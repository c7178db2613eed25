use uncore_cells::prelude::*;

use crate::{ADDRESS_BITS, Address, Snoop, Word};

const BLOCK_BITS: usize = ADDRESS_BITS - 2;

/// The read-ahead stage: a copy of one four-word block of the PE's own memory.
///
/// It counts as held from `begin`, before its words are read, so that a write in the meantime
/// drops it too.
///
/// - Latency: none to `holds`, and 1 cycle to the `word` at `address`. A write drops the block
///   2 cycles after its snoop.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct ReadAheadStage {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub address: Signal<In, Address>,
    pub holds: Signal<Out, Bit>,
    /// Takes the block of `address`, whose words follow in order with `fill`.
    pub begin: Signal<In, Bit>,
    pub fill: Signal<In, Bit>,
    pub fill_word: Signal<In, Word>,
    pub release: Signal<In, Bit>,
    pub snoop: Signal<In, Snoop>,
    pub word: Signal<Out, Word>,
    words: Memory<Word, 2>,
    block: DataReg<Bits<BLOCK_BITS>>,
    valid: Reg<Bit>,
    filled: Reg<Bits<2>>,
    /// The last cycle's snoop, compared in two halves.
    low_matches: Reg<Bit>,
    high_matches: DataReg<Bit>,
    difference: Signal<Local, Bits<BLOCK_BITS>>,
    overwritten: Signal<Local, Bit>,
    write_drops_the_stage: Cover,
}

impl Logic for ReadAheadStage {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, valid, filled, low_matches);
        data_setup!(self, block, high_matches);
        self.holds.next = self.valid.q.val()
            && self.address.val().get_bits::<BLOCK_BITS>(2) == self.block.q.val();
        self.difference.next =
            self.snoop.val().address.get_bits::<BLOCK_BITS>(2) ^ self.block.q.val();
        self.low_matches.d.next = self.valid.q.val()
            && self.snoop.val().writes
            && !self.difference.val().get_bits::<6>(0).any();
        self.high_matches.d.next = !(self.difference.val() >> 6).any();
        self.overwritten.next = self.low_matches.q.val() && self.high_matches.q.val();
        self.valid.d.next = self.begin.val()
            || (self.valid.q.val() && !self.overwritten.val() && !self.release.val());
        if self.begin.val() {
            self.block.d.next = self.address.val().get_bits::<BLOCK_BITS>(2);
        }

        self.words.clock.next = self.clock.val();
        self.words.write_enable.next = self.fill.val();
        self.words.write_address.next = self.filled.q.val();
        self.words.write_data.next = self.fill_word.val();
        if self.fill.val() {
            self.filled.d.next = self.filled.q.val() + 1;
        }
        self.words.read_enable.next = true;
        self.words.read_address.next = self.address.val().get_bits::<2>(0);
        self.word.next = self.words.read_data.val();

        self.write_drops_the_stage.holds.next = self.overwritten.val();
    }
}
