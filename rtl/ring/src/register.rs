use uncore_cells::prelude::*;

use crate::seat::WriteIn;

/// One configuration register, or one copy of it, with its address.
///
/// - Latency: `value` changes, all at once, 2 cycles after `write.valid`. `chosen` is high
///   1 cycle after a `look` at its address.
/// - Reset: zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Register {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub address: Signal<In, Bits<16>>,
    pub write: WriteIn,
    pub look: Signal<In, Bit>,
    pub sought: Signal<In, Bits<16>>,
    pub chosen: Signal<Out, Bit>,
    /// `value` while `chosen`, and otherwise zero.
    pub offered: Signal<Out, Bits<32>>,
    pub value: Signal<Out, Bits<32>>,
    loading: Reg<Bit>,
    matched: Reg<Bit>,
    word: Reg<Bits<32>>,
}

impl Logic for Register {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, loading, matched, word);
        self.chosen.next = self.matched.q.val();
        self.value.next = self.word.q.val();
        self.offered.next = 0.into();
        if self.matched.q.val() {
            self.offered.next = self.word.q.val();
        }
        self.matched.d.next = self.look.val() && self.sought.val() == self.address.val();
        self.loading.d.next =
            self.write.valid.val() && self.write.address.val() == self.address.val();
        if self.loading.q.val() {
            self.word.d.next = self.write.data.val();
        }
    }
}
