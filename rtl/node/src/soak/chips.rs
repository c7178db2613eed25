use uncore_cells::prelude::*;
use uncore_memory::{SdramCommand, StoredWord};

const COLUMN_BITS: usize = 9;
const ROW_BITS: usize = 12;
/// A column, a bank and a row, from the lowest bit up.
const WORD_BITS: usize = COLUMN_BITS + 2 + ROW_BITS;

/// Stands in for a PE's SDRAM chips, since a soak design has no pins.
///
/// It answers the commands that move data, and checks none of the chips' times.
///
/// - Latency: 3 cycles from a read command to its word.
/// - Reset: none.
#[derive(LogicBlock, Contract, Default)]
pub struct SoakChips {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, SdramCommand>,
    pub bank: Signal<In, Bits<2>>,
    pub address: Signal<In, Bits<ROW_BITS>>,
    pub drive: Signal<In, Bit>,
    pub write_data: Signal<In, StoredWord>,
    pub read_data: Signal<Out, StoredWord>,
    words: Memory<StoredWord, WORD_BITS>,
    /// The controller has one row open at a time.
    row: DataReg<Bits<ROW_BITS>>,
    delayed: [DataReg<StoredWord>; 2],
    place: Signal<Local, Bits<WORD_BITS>>,
}

impl SoakChips {
    pub fn new(address_bits: usize) -> Self {
        Self {
            words: Memory::new(address_bits),
            ..Self::default()
        }
    }
}

impl Logic for SoakChips {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, row, delayed[0], delayed[1]);
        if self.command.val() == SdramCommand::Activate {
            self.row.d.next = self.address.val();
        }
        self.place.next = (bit_cast::<WORD_BITS, ROW_BITS>(self.row.q.val()) << 11)
            | (bit_cast::<WORD_BITS, 2>(self.bank.val()) << 9)
            | bit_cast::<WORD_BITS, COLUMN_BITS>(self.address.val().get_bits::<COLUMN_BITS>(0));
        self.words.clock.next = self.clock.val();
        self.words.write_enable.next =
            self.drive.val() && self.command.val() == SdramCommand::Write;
        self.words.write_address.next = self.place.val();
        self.words.write_data.next = self.write_data.val();
        self.words.read_enable.next = self.command.val() == SdramCommand::Read;
        self.words.read_address.next = self.place.val();
        self.delayed[0].d.next = self.words.read_data.val();
        self.delayed[1].d.next = self.delayed[0].q.val();
        self.read_data.next = self.delayed[1].q.val();
    }
}
