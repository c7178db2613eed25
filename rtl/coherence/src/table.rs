use uncore_cells::prelude::*;

use crate::sweep::Sweep;

/// A memory whose entries are zero after reset. It ignores address bits above its size.
///
/// - Latency: `entry` changes on the edge at which `read` is high, and holds.
/// - Reset: clears an entry a cycle, and then raises `ready`. Writes before that are lost.
/// - Assumes: no read before `ready`, and none of the entry that is being written.
#[derive(LogicBlock, Contract)]
pub struct Table<T: Synth, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub read: Signal<In, Bit>,
    pub read_address: Signal<In, Bits<A>>,
    pub entry: Signal<Out, T>,
    pub write: Signal<In, Bit>,
    pub write_address: Signal<In, Bits<A>>,
    pub written: Signal<In, T>,
    memory: LeanMemory<T, A>,
    sweep: Sweep<A>,
    zero: Constant<T>,
}

impl<T: Synth, const A: usize> Table<T, A> {
    /// A table of 2^`bits` entries, `bits` being below `A`. The sweep stops after 2^`swept_bits`,
    /// which is for simulations, whose memories start as zeros.
    pub fn new(bits: usize, swept_bits: usize) -> Self {
        Self {
            memory: LeanMemory::new(bits),
            sweep: Sweep::new(bits.min(swept_bits)),
            zero: Constant::new(T::default()),
            clock: Signal::default(),
            reset: Signal::default(),
            ready: Signal::default(),
            read: Signal::default(),
            read_address: Signal::default(),
            entry: Signal::default(),
            write: Signal::default(),
            write_address: Signal::default(),
            written: Signal::default(),
        }
    }
}

impl<T: Synth, const A: usize> Default for Table<T, A> {
    fn default() -> Self {
        Self::new(1, 1)
    }
}

impl<T: Synth, const A: usize> Logic for Table<T, A> {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, sweep, memory);
        self.ready.next = self.sweep.done.val();
        self.memory.read_enable.next = self.read.val();
        self.memory.read_address.next = self.read_address.val();
        self.entry.next = self.memory.read_data.val();
        self.memory.write_enable.next = self.write.val() || !self.sweep.done.val();
        if self.sweep.done.val() {
            self.memory.write_address.next = self.write_address.val();
            self.memory.write_data.next = self.written.val();
        } else {
            self.memory.write_address.next = self.sweep.address.val();
            self.memory.write_data.next = self.zero.val();
        }
    }
}
