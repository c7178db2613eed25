use uncore_cells::prelude::*;

/// Assumes of a stream that `valid`, once high, stays so until the word is taken.
#[derive(LogicBlock, Contract, Default)]
pub struct OfferRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    stalled: Reg<Bit>,
    offer_is_not_withdrawn: Assume,
}

impl Logic for OfferRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, stalled);
        self.stalled.d.next = self.valid.val() && !self.ready.val();
        self.offer_is_not_withdrawn.holds.next = self.valid.val() || !self.stalled.q.val();
    }
}
