use uncore_cells::prelude::*;

/// Visits each of 2^`bits` addresses once after reset, so that a memory can be cleared.
///
/// - Latency: `done` rises after 2^`bits` cycles.
/// - Reset: starts again.
#[derive(LogicBlock, Contract, Default)]
pub struct Sweep<const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub address: Signal<Out, Bits<A>>,
    pub done: Signal<Out, Bit>,
    count: Reg<Bits<A>>,
    _bits: usize,
    _mask: u64,
}

impl<const A: usize> Sweep<A> {
    /// `bits` is below `A`, since the next bit marks the end.
    pub fn new(bits: usize) -> Self {
        Self {
            _mask: (2 << bits) - 1,
            _bits: bits,
            ..Self::default()
        }
    }
}

impl<const A: usize> Logic for Sweep<A> {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, count);
        self.address.next = self.count.q.val() & self._mask;
        self.done.next = self.count.q.val().get_bit(self._bits);
        if !self.done.val() {
            self.count.d.next = (self.count.q.val() + 1) & self._mask;
        }
    }
}
