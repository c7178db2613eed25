use uncore_cells::prelude::*;

use crate::secded::{DATA_BITS, STORED_BITS};

/// What the code promises of a stored word that is within two bits of the code word for `meant`.
#[derive(LogicBlock, Contract, Default)]
pub struct SecdedRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub meant: Signal<In, Bits<DATA_BITS>>,
    /// The bits in which the two differ.
    pub errors: Signal<In, Bits<STORED_BITS>>,
    pub data: Signal<In, Bits<DATA_BITS>>,
    pub corrected: Signal<In, Bit>,
    pub failed: Signal<In, Bit>,
    none_wrong: Reg<Bit>,
    one_wrong: Reg<Bit>,
    two_wrong: Reg<Bit>,
    was_meant: DataReg<Bits<DATA_BITS>>,
    but_one: Signal<Local, Bits<STORED_BITS>>,
    a_sound_word_passes: Assert,
    one_wrong_bit_is_corrected: Assert,
    two_wrong_bits_are_reported: Assert,
    corrects: Cover,
    fails: Cover,
}

impl Logic for SecdedRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, none_wrong, one_wrong, two_wrong);
        data_setup!(self, was_meant);
        self.but_one.next = self.errors.val() & (self.errors.val() - 1);
        if self.valid.val() {
            self.was_meant.d.next = self.meant.val();
            self.none_wrong.d.next = !self.errors.val().any();
            self.one_wrong.d.next = self.errors.val().any() && !self.but_one.val().any();
            self.two_wrong.d.next =
                self.but_one.val().any() && !(self.but_one.val() & (self.but_one.val() - 1)).any();
        }
        self.a_sound_word_passes.holds.next = !self.none_wrong.q.val()
            || (self.data.val() == self.was_meant.q.val()
                && !self.corrected.val()
                && !self.failed.val());
        self.one_wrong_bit_is_corrected.holds.next = !self.one_wrong.q.val()
            || (self.data.val() == self.was_meant.q.val()
                && self.corrected.val()
                && !self.failed.val());
        self.two_wrong_bits_are_reported.holds.next =
            !self.two_wrong.q.val() || (self.failed.val() && !self.corrected.val());
        self.corrects.holds.next = self.corrected.val();
        self.fails.holds.next = self.failed.val();
    }
}
