use uncore_cells::prelude::*;

/// An error count, which stops at 255 so that it never returns to zero.
///
/// - Latency: 2 cycles.
/// - Reset: zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Tally {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub event: Signal<In, Bit>,
    pub count: Signal<Out, Bits<8>>,
    pending: Reg<Bit>,
    total: Reg<Bits<8>>,
}

impl Logic for Tally {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, pending, total);
        self.count.next = self.total.q.val();
        self.pending.d.next = self.event.val();
        if self.pending.q.val() && !self.total.q.val().all() {
            self.total.d.next = self.total.q.val() + 1;
        }
    }
}
