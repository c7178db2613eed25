use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::sweep::Sweep;
use crate::{ADDRESS, Address, Word};

const BANK_BITS: usize = 4;
const BANKS: usize = 1 << BANK_BITS;

/// A memory of words that are zero after reset. It ignores address bits above its size.
///
/// Its 16 banks are cleared side by side, so the sweep is a sixteenth as long.
///
/// - Latency: `word` follows `read` by 2 cycles, or 4 if it is `spread`, and is zero in all
///   other cycles.
/// - Reset: raises `ready` when the sweep is over. Writes before that are lost.
/// - Assumes: no read before `ready`, or together with a write.
#[derive(LogicBlock, Contract, Default)]
pub struct BankedRam {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub read: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Signal<In, Address>,
    pub written: Signal<In, Word>,
    pub word: Signal<Out, Word>,
    banks: Vec<LeanMemory<Word, ADDRESS>>,
    sweep: Sweep<ADDRESS>,
    /// The bank that was read, one-hot.
    fetched: Reg<Bits<BANKS>>,
    selected: Reg<Word>,
    /// If it is spread, registers before all the banks, and one behind each.
    staged_reads: Vec<Reg<Bits<BANKS>>>,
    staged_writes: Vec<Reg<Bits<BANKS>>>,
    staged_row: Vec<DataReg<Address>>,
    staged_data: Vec<DataReg<Word>>,
    caught: Vec<DataReg<Word>>,
    bank: Signal<Local, Bits<BANKS>>,
    reads: Signal<Local, Bits<BANKS>>,
    writes: Signal<Local, Bits<BANKS>>,
    row: Signal<Local, Address>,
    data: Signal<Local, Word>,
    gathered: Signal<Local, Word>,
    _spread: bool,
}

impl BankedRam {
    /// A memory of 2^`bits` words, of which the sweep clears at most 2^`swept_bits` rows.
    pub fn new(bits: usize, swept_bits: usize) -> Self {
        Self {
            banks: (0..BANKS)
                .map(|_| LeanMemory::new(bits - BANK_BITS))
                .collect(),
            sweep: Sweep::new(swept_bits.min(bits - BANK_BITS)),
            ..Self::default()
        }
    }

    /// Gives the ways to and from the banks a cycle each, for a memory that covers much of a chip.
    pub fn spread(mut self) -> Self {
        (self.staged_reads, self.staged_writes) = (several(1), several(1));
        (self.staged_row, self.staged_data) = (several(1), several(1));
        (self.caught, self._spread) = (several(BANKS), true);
        self
    }
}

impl Logic for BankedRam {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, sweep);
        reg_setup!(self, fetched, selected);
        self.ready.next = self.sweep.done.val();
        self.bank.next = bits::<BANKS>(1) << self.address.val().get_bits::<BANK_BITS>(0);
        self.reads.next = 0.into();
        self.writes.next = 0.into();
        if self.read.val() {
            self.reads.next = self.bank.val();
        }
        if self.write.val() {
            self.writes.next = self.bank.val();
        }
        self.row.next = self.address.val() >> 4;
        self.data.next = self.written.val();
        if !self.sweep.done.val() {
            self.writes.next = 0xFFFF.into();
            self.row.next = self.sweep.address.val();
            self.data.next = 0.into();
        }

        for i in 0..self.staged_row.len() {
            reg_setup!(self, staged_reads[i], staged_writes[i]);
            data_setup!(self, staged_row[i], staged_data[i]);
            self.staged_reads[i].d.next = self.reads.val();
            self.staged_writes[i].d.next = self.writes.val();
            self.staged_row[i].d.next = self.row.val();
            self.staged_data[i].d.next = self.data.val();
            self.reads.next = self.staged_reads[i].q.val();
            self.writes.next = self.staged_writes[i].q.val();
            self.row.next = self.staged_row[i].q.val();
            self.data.next = self.staged_data[i].q.val();
        }

        self.fetched.d.next = self.reads.val();
        self.gathered.next = 0.into();
        for i in 0..BANKS {
            child_setup!(self, banks[i]);
            self.banks[i].read_enable.next = self.reads.val().get_bit(i);
            self.banks[i].read_address.next = self.row.val();
            self.banks[i].write_enable.next = self.writes.val().get_bit(i);
            self.banks[i].write_address.next = self.row.val();
            self.banks[i].write_data.next = self.data.val();
            if self.fetched.q.val().get_bit(i) {
                self.gathered.next = self.gathered.val() | self.banks[i].read_data.val();
            }
        }
        if self._spread {
            self.gathered.next = 0.into();
        }
        for i in 0..self.caught.len() {
            data_setup!(self, caught[i]);
            self.caught[i].d.next = 0.into();
            if self.fetched.q.val().get_bit(i) {
                self.caught[i].d.next = self.banks[i].read_data.val();
            }
            self.gathered.next = self.gathered.val() | self.caught[i].q.val();
        }
        self.selected.d.next = self.gathered.val();
        self.word.next = self.selected.q.val();
    }
}
