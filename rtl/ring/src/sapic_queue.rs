use uncore_cells::prelude::*;
use uncore_prim::{Fifo, StreamOut};

use crate::courier::Courier;
use crate::message::NODE_BITS;
use crate::seat::{DoorIn, OfferOut};
use crate::{Admission, Interrupt};

/// Interrupts that each direction holds.
const DEPTH: usize = 2;

/// One direction of the SAPIC: admits interrupts, queues them, and sends them on in order.
///
/// - Latency: an accepted interrupt is offered 2 cycles after its knock, if it is first.
/// - Reset: empty.
#[derive(LogicBlock, Contract)]
pub struct SapicQueue {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub door: DoorIn,
    /// The target of the oldest interrupt, and the ring address that leads there.
    pub target: Signal<Out, Bits<7>>,
    pub destination: Signal<In, Bits<NODE_BITS>>,
    pub offer: OfferOut,
    pub full: Signal<Out, Bit>,
    admission: Admission,
    queue: Fifo<Interrupt>,
    courier: Courier,
}

impl Default for SapicQueue {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            door: DoorIn::default(),
            target: Signal::default(),
            destination: Signal::default(),
            offer: OfferOut::default(),
            full: Signal::default(),
            admission: Admission::default(),
            queue: Fifo::new(DEPTH),
            courier: Courier::default(),
        }
    }
}

impl Logic for SapicQueue {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, admission, queue, courier);
        self.full.next = !self.queue.push.ready.val();
        self.admission.knock.next = self.door.knock.val();
        self.admission.room.next = self.queue.push.ready.val();
        self.door.verdict.next = self.admission.verdict.val();
        self.queue.push.valid.next = self.admission.verdict.val().accept;
        self.queue.push.data.next = self.door.interrupt.val();

        StreamOut::<Interrupt>::join(&mut self.queue.pop, &mut self.courier.interrupt);
        self.target.next = self.queue.pop.data.val().target;
        self.courier.destination.next = self.destination.val();
        OfferOut::link(&mut self.offer, &mut self.courier.offer);
    }
}
