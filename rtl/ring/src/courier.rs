use uncore_cells::prelude::*;
use uncore_prim::StreamIn;

use crate::Interrupt;
use crate::message::{BATCH_AT, NODE_BITS, Opcode, TARGET_AT};
use crate::seat::OfferOut;

/// Offers an interrupt to the ring until it is accepted or rejected, and only then takes it.
///
/// After a refusal the message is a `Repeat`, which names the batch of the first refusal.
///
/// - Latency: none.
/// - Reset: nothing has been refused.
#[derive(LogicBlock, Contract, Default)]
pub struct Courier {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub interrupt: StreamIn<Interrupt>,
    /// The ring address of its next stop.
    pub destination: Signal<In, Bits<NODE_BITS>>,
    pub offer: OfferOut,
    repeats: Reg<Bit>,
    batch: Reg<Bit>,
}

impl Logic for Courier {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, repeats, batch);
        self.offer.valid.next = self.interrupt.valid.val();
        self.interrupt.ready.next = self.offer.outcome.val().settled;
        self.offer.message.next.opcode = Opcode::Interrupt;
        if self.repeats.q.val() {
            self.offer.message.next.opcode = Opcode::Repeat;
        }
        self.offer.message.next.destination = self.destination.val();
        self.offer.message.next.address = ((bit_cast::<16, 7>(self.interrupt.data.val().target)
            << TARGET_AT.to_bits::<4>())
            | bit_cast::<16, 8>(self.interrupt.data.val().vector))
        .replace_bit(BATCH_AT, self.batch.q.val());
        self.offer.message.next.data = self.interrupt.data.val().data;

        if self.offer.outcome.val().refused && !self.repeats.q.val() {
            self.repeats.d.next = true;
            self.batch.d.next = self.offer.batch.val();
        }
        if self.offer.outcome.val().settled {
            self.repeats.d.next = false;
            self.batch.d.next = false;
        }
    }
}
