use uncore_cells::prelude::*;

/// Counts things that come and go.
///
/// - Latency: 1 cycle.
/// - Reset: zero, as after `clear`.
/// - Assumes: nothing goes that has not come, and `N` bits are enough.
#[derive(LogicBlock, Contract, Default)]
pub struct Level<const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub up: Signal<In, Bit>,
    pub down: Signal<In, Bit>,
    pub clear: Signal<In, Bit>,
    pub count: Signal<Out, Bits<N>>,
    /// The count is not zero.
    pub any: Signal<Out, Bit>,
    total: Reg<Bits<N>>,
    nonzero: Reg<Bit>,
    never_wraps: Assume,
    any_agrees_with_the_count: Assert,
}

impl<const N: usize> Logic for Level<N> {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, total, nonzero);
        self.count.next = self.total.q.val();
        self.any.next = self.nonzero.q.val();
        if self.clear.val() {
            self.total.d.next = 0.into();
            self.nonzero.d.next = false;
        } else if self.up.val() && !self.down.val() {
            self.total.d.next = self.total.q.val() + 1;
            self.nonzero.d.next = true;
        } else if self.down.val() && !self.up.val() {
            self.total.d.next = self.total.q.val() - 1;
            self.nonzero.d.next = self.total.q.val() != 1;
        }

        self.never_wraps.holds.next = self.up.val() == self.down.val()
            || (self.up.val() && !self.total.q.val().all())
            || (self.down.val() && self.nonzero.q.val());
        self.any_agrees_with_the_count.holds.next =
            self.nonzero.q.val() == self.total.q.val().any();
    }
}
