use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use crate::mailbox::Mailbox;
use crate::seat::DoorIn;
use crate::{Admission, Interrupt};

/// A processor's side of its interrupts: it holds one at a time, and refuses others meanwhile.
///
/// - Latency: an accepted interrupt is on `interrupt` 2 cycles after its knock.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct Processor {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub door: DoorIn,
    pub interrupt: StreamOut<Interrupt>,
    admission: Admission,
    mailbox: Mailbox,
}

impl Logic for Processor {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, admission, mailbox);
        self.admission.knock.next = self.door.knock.val();
        self.admission.room.next = !self.mailbox.take.valid.val();
        self.door.verdict.next = self.admission.verdict.val();
        self.mailbox.put.next = self.admission.verdict.val().accept;
        self.mailbox.interrupt.next = self.door.interrupt.val();
        StreamOut::<Interrupt>::link(&mut self.interrupt, &mut self.mailbox.take);
    }
}
