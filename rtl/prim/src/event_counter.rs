use uncore_cells::prelude::*;

/// A 32-bit count of events, of which `W` bits' worth may come in one cycle. It wraps.
///
/// `events` is registered first, so that the logic before it and the carry chain each have
/// a cycle of their own.
///
/// - Latency: 2 cycles.
/// - Reset: zero.
#[derive(LogicBlock, Contract, Default)]
pub struct EventCounter<const W: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub events: Signal<In, Bits<W>>,
    pub count: Signal<Out, Bits<32>>,
    pending: Reg<Bits<W>>,
    total: Reg<Bits<32>>,
    sum: Signal<Local, Bits<32>>,
    moves_only_for_events: Assert,
}

impl<const W: usize> Logic for EventCounter<W> {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, pending, total);
        self.pending.d.next = self.events.val();
        self.count.next = self.total.q.val();
        self.sum.next = self.total.q.val() + bit_cast::<32, W>(self.pending.q.val());
        self.total.d.next = self.sum.val();

        self.moves_only_for_events.holds.next =
            (self.sum.val() != self.total.q.val()) == self.pending.q.val().any();
    }
}
