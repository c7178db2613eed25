use uncore_cells::prelude::*;

use uncore_prim::Report;

/// How far the upper half of a sealed word is rotated from the lower.
pub const TWIST: u64 = 3;

/// Judges a result, and reports it.
///
/// Every word of soak traffic is sealed: its upper half is its lower half, rotated. That holds
/// of a register after reset too, so every word that comes back can be checked, whoever wrote it.
///
/// - Latency: 1 cycle from `done` to the report.
/// - Reset: nothing to report.
/// - Assumes: `word` is steady from the cycle before `done` to the one after.
#[derive(LogicBlock, Contract, Default)]
pub struct Judge {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub done: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    /// The agent's own checks have failed, in the cycle of `done`.
    pub amiss: Signal<In, Bit>,
    pub report: Signal<Out, Report>,
    sealed: Reg<Bit>,
    valid: Reg<Bit>,
    wrong: Reg<Bit>,
    low: Signal<Local, Bits<16>>,
}

impl Logic for Judge {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, sealed, valid, wrong);
        self.low.next = self.word.val().get_bits::<16>(0);
        self.sealed.d.next = self.word.val().get_bits::<16>(16)
            == (self.low.val() << TWIST) | (self.low.val() >> (16 - TWIST));
        self.valid.d.next = self.done.val();
        self.wrong.d.next = self.done.val() && (self.amiss.val() || !self.sealed.q.val());
        self.report.next.valid = self.valid.q.val();
        self.report.next.wrong = self.wrong.q.val();
        self.report.next.result = self.word.val();
    }
}
