use uncore_cells::prelude::*;

use crate::Snoop;

pub const LINE_BITS: usize = 8;
/// One RAM of 256 bits would need a level of logic too many to read.
const BANKS: usize = 4;
const PLACE_BITS: usize = LINE_BITS - 2;

/// A bit for each line of the cache: no write to the PE's own memory has touched the line's
/// place since it was claimed. A snoop goes before a claim in the same cycle.
///
/// - Latency: 2 cycles from `look_line` to `is_fresh`, and from a claim or a snoop until a look
///   sees it.
/// - Reset: none. A line's bit counts only once it has been claimed.
/// - Assumes: `line` is the last cycle's `look_line`, and holds until the claim.
#[derive(LogicBlock, Contract, Default)]
pub struct Freshness {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub look_line: Signal<In, Bits<LINE_BITS>>,
    pub line: Signal<In, Bits<LINE_BITS>>,
    pub is_fresh: Signal<Out, Bit>,
    pub claim: Signal<In, Bit>,
    pub snoop: Signal<In, Snoop>,
    banks: [Memory<Bit, PLACE_BITS>; BANKS],
    found: DataReg<Bit>,
    marks: Reg<Bit>,
    marked_line: DataReg<Bits<LINE_BITS>>,
    mark: DataReg<Bit>,
    read_bank: Signal<Local, Bits<2>>,
    written_bank: Signal<Local, Bits<2>>,
}

impl Logic for Freshness {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, marks);
        data_setup!(self, found, marked_line, mark);
        self.marks.d.next = self.snoop.val().writes || self.claim.val();
        self.mark.d.next = !self.snoop.val().writes;
        self.marked_line.d.next = self.line.val();
        if self.snoop.val().writes {
            self.marked_line.d.next = self.snoop.val().address.get_bits::<LINE_BITS>(2);
        }

        self.read_bank.next = self.line.val().get_bits::<2>(PLACE_BITS);
        self.written_bank.next = self.marked_line.q.val().get_bits::<2>(PLACE_BITS);
        self.found.d.next = self.banks[0].read_data.val();
        for i in 0..BANKS {
            self.banks[i].clock.next = self.clock.val();
            self.banks[i].write_enable.next =
                self.marks.q.val() && self.written_bank.val().index() == i;
            self.banks[i].write_address.next = self.marked_line.q.val().get_bits::<PLACE_BITS>(0);
            self.banks[i].write_data.next = self.mark.q.val();
            self.banks[i].read_enable.next = true;
            self.banks[i].read_address.next = self.look_line.val().get_bits::<PLACE_BITS>(0);
        }
        for i in 1..BANKS {
            if self.read_bank.val().index() == i {
                self.found.d.next = self.banks[i].read_data.val();
            }
        }
        self.is_fresh.next = self.found.q.val();
    }
}
