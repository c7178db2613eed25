use uncore_cells::prelude::*;

use crate::MemoryMap;

/// Checks that one word, or four, from an address on are among a PE's free words.
///
/// - Latency: 1 cycle.
/// - Reset: none.
#[derive(LogicBlock, Contract, Default)]
pub struct RangeCheck {
    pub clock: Signal<In, Clock>,
    pub address: Signal<In, Bits<32>>,
    pub four: Signal<In, Bit>,
    pub fits: Signal<Out, Bit>,
    within: DataReg<Bit>,
    _free_words: usize,
}

impl RangeCheck {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            _free_words: map.free_words(),
            ..Self::default()
        }
    }
}

impl Logic for RangeCheck {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, within);
        self.fits.next = self.within.q.val();
        self.within.d.next = self.address.val().index() < self._free_words;
        if self.four.val() {
            self.within.d.next = self.address.val().index() < self._free_words - 3;
        }
    }
}
