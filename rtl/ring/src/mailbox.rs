use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use crate::Interrupt;

/// Holds one interrupt until it is taken. It drives a system's outputs, so unlike a FIFO's
/// its data has a reset, and changes only with a new interrupt.
///
/// - Latency: 1 cycle.
/// - Reset: empty, with data of zero.
/// - Assumes: `put` is high only while it is empty.
#[derive(LogicBlock, Contract, Default)]
pub struct Mailbox {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub put: Signal<In, Bit>,
    pub interrupt: Signal<In, Interrupt>,
    pub take: StreamOut<Interrupt>,
    full: Reg<Bit>,
    held: Reg<Interrupt>,
    is_never_overwritten: Assume,
}

impl Logic for Mailbox {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, full, held);
        self.take.valid.next = self.full.q.val();
        self.take.data.next = self.held.q.val();
        self.full.d.next = self.put.val() || (self.full.q.val() && !self.take.ready.val());
        if self.put.val() {
            self.held.d.next = self.interrupt.val();
        }

        self.is_never_overwritten.holds.next = !(self.put.val() && self.full.q.val());
    }
}
