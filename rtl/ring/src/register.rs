use uncore_cells::prelude::*;

use crate::seat::WriteIn;

/// One configuration register, or one copy of it, with its address.
///
/// - Latency: `value` changes, all at once, 2 cycles after `write.valid`. `chosen` is high
///   1 cycle after a `look` at its address.
/// - Reset: zero.
/// - Assumes: the high byte of an address comes a cycle ahead, and holds.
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
    group_written: Reg<Bit>,
    group_sought: Reg<Bit>,
    loading: Reg<Bit>,
    matched: Reg<Bit>,
    word: Reg<Bits<32>>,
    group: Signal<Local, Bits<8>>,
    index: Signal<Local, Bits<8>>,
}

impl Logic for Register {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, group_written, group_sought, loading, matched, word);
        self.chosen.next = self.matched.q.val();
        self.value.next = self.word.q.val();
        self.offered.next = 0.into();
        if self.matched.q.val() {
            self.offered.next = self.word.q.val();
        }

        self.group.next = self.address.val().get_bits::<8>(8);
        self.index.next = self.address.val().get_bits::<8>(0);
        self.group_sought.d.next = self.sought.val().get_bits::<8>(8) == self.group.val();
        self.group_written.d.next = self.write.address.val().get_bits::<8>(8) == self.group.val();
        self.matched.d.next = self.look.val()
            && self.group_sought.q.val()
            && self.sought.val().get_bits::<8>(0) == self.index.val();
        self.loading.d.next = self.write.valid.val()
            && self.group_written.q.val()
            && self.write.address.val().get_bits::<8>(0) == self.index.val();
        if self.loading.q.val() {
            self.word.d.next = self.write.data.val();
        }
    }
}
