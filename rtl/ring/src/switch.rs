use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use crate::alternator::Alternator;
use crate::courier::Courier;
use crate::mailbox::Mailbox;
use crate::message::NODE_BITS;
use crate::seat::{DoorIn, OfferIn, OfferOut, Verdict};
use crate::{Interrupt, Shape};

const NODE_MASK: u64 = (1 << NODE_BITS) - 1;

/// A switch's link to another cluster, which carries interrupts both ways.
///
/// What comes in is for this cluster, whatever cluster it names, and goes to the SAPIC in turn
/// with the messages of the switch's own `port`. What the SAPIC hands over goes out. An
/// interrupt for the switch itself is rejected.
///
/// - Latency: an accepted interrupt is on `link_out` 2 cycles after its knock.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct Switch {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub cluster: Signal<In, Bits<2>>,
    pub port: OfferIn,
    pub offer: OfferOut,
    pub door: DoorIn,
    pub link_in: StreamIn<Interrupt>,
    pub link_out: StreamOut<Interrupt>,
    courier: Courier,
    alternator: Alternator,
    mailbox: Mailbox,
    verdict: Reg<Verdict>,
    leaving: Signal<Local, Bit>,
    _sapic: u64,
}

impl Switch {
    pub fn new(shape: Shape) -> Self {
        Self {
            _sapic: shape.nodes() as u64,
            ..Self::default()
        }
    }
}

impl Logic for Switch {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, courier, alternator, mailbox);
        reg_setup!(self, verdict);
        StreamIn::<Interrupt>::link(&mut self.link_in, &mut self.courier.interrupt);
        self.courier.interrupt.data.next.target = (bit_cast::<7, 2>(self.cluster.val())
            << NODE_BITS.to_bits::<3>())
            | (self.link_in.data.val().target & NODE_MASK);
        self.courier.destination.next = self._sapic.into();
        OfferIn::link(&mut self.port, &mut self.alternator.first);
        OfferOut::join(&mut self.courier.offer, &mut self.alternator.second);
        OfferOut::link(&mut self.offer, &mut self.alternator.offer);

        // Only the SAPIC sends here, so nobody can starve and one batch is enough.
        self.leaving.next =
            self.door.interrupt.val().target.get_bits::<2>(NODE_BITS) != self.cluster.val();
        self.verdict.d.next.reject = self.door.knock.val().valid && !self.leaving.val();
        self.verdict.d.next.accept =
            self.door.knock.val().valid && self.leaving.val() && !self.mailbox.take.valid.val();
        self.verdict.d.next.refuse =
            self.door.knock.val().valid && self.leaving.val() && self.mailbox.take.valid.val();
        self.verdict.d.next.batch = false;
        self.door.verdict.next = self.verdict.q.val();
        self.mailbox.put.next = self.verdict.q.val().accept;
        self.mailbox.interrupt.next = self.door.interrupt.val();
        StreamOut::<Interrupt>::link(&mut self.link_out, &mut self.mailbox.take);
    }
}
