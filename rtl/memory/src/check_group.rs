use uncore_cells::prelude::*;
use uncore_prim::Secded;

use crate::store::GROUP_BITS;

const DATA: usize = 32;
const CHECK: usize = GROUP_BITS - DATA;
const CHECK_AT: u64 = DATA as u64;

/// A quarter of a beat on its way to and from storage: 32 data bits and their check bits.
///
/// - Latency: none for a write, and 1 cycle from `answers` to `data`.
/// - Reset: `raw` stores zero, which is how the memory is cleared.
#[derive(LogicBlock, Contract, Default)]
pub struct CheckGroup {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub new_data: Signal<In, Bits<DATA>>,
    /// Stores the flipped group instead of `new_data`.
    pub raw: Signal<In, Bit>,
    pub to_store: Signal<Out, Bits<GROUP_BITS>>,
    pub answers: Signal<In, Bit>,
    pub stored: Signal<In, Bits<GROUP_BITS>>,
    /// Keeps `stored`, with the bits of these two masks inverted.
    pub flips: Signal<In, Bit>,
    pub data_mask: Signal<In, Bits<DATA>>,
    pub check_mask: Signal<In, Bits<CHECK>>,
    pub data: Signal<Out, Bits<DATA>>,
    pub corrected: Signal<Out, Bit>,
    pub failed: Signal<Out, Bit>,
    secded: Secded,
    flipped: Reg<Bits<GROUP_BITS>>,
}

impl CheckGroup {
    pub fn new() -> Self {
        Self {
            secded: Secded::for_late_words(),
            ..Self::default()
        }
    }
}

impl Logic for CheckGroup {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, flipped);
        child_setup!(self, secded);
        self.secded.new_data.next = self.new_data.val();
        self.to_store.next = self.secded.to_store.val();
        if self.raw.val() {
            self.to_store.next = self.flipped.q.val();
        }
        if self.flips.val() {
            self.flipped.d.next = self.stored.val()
                ^ (bit_cast::<GROUP_BITS, DATA>(self.data_mask.val())
                    | (bit_cast::<GROUP_BITS, CHECK>(self.check_mask.val()) << CHECK_AT));
        }

        self.secded.valid.next = self.answers.val();
        self.secded.stored.next = self.stored.val();
        self.data.next = self.secded.data.val();
        self.corrected.next = self.secded.corrected.val();
        self.failed.next = self.secded.failed.val();
    }
}
