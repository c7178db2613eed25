use uncore_cells::prelude::*;

/// Counts through a table's addresses, so that each can be cleared.
///
/// - Latency: 2^`N` cycles. A `start` in the middle begins again.
/// - Reset: starts a sweep.
#[derive(LogicBlock, Contract, Default)]
pub struct Sweep<const N: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub running: Signal<Out, Bit>,
    pub address: Signal<Out, Bits<N>>,
    position: Reg<Bits<N>>,
    finished: Reg<Bit>,
}

impl<const N: usize> Logic for Sweep<N> {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, position, finished);
        self.running.next = !self.finished.q.val();
        self.address.next = self.position.q.val();
        if self.start.val() {
            self.position.d.next = 0.into();
            self.finished.d.next = false;
        } else if !self.finished.q.val() {
            self.position.d.next = self.position.q.val() + 1;
            self.finished.d.next = self.position.q.val().all();
        }
    }
}
