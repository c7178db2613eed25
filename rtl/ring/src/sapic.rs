use uncore_cells::prelude::*;

use crate::Shape;
use crate::alternator::Alternator;
use crate::message::NODE_BITS;
use crate::sapic_queue::SapicQueue;
use crate::seat::{DoorIn, OfferOut};

/// The system interrupt controller, through which interrupts leave and enter a cluster.
///
/// Outbound interrupts go on to the switch that leads to their cluster, and inbound ones to
/// their processor. The two wait in separate queues, so an inbound one never waits for a link.
/// It rejects a target that is no processor, or in a cluster that no switch leads to.
///
/// - Latency: 1 cycle from a knock to its verdict.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct Sapic {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub cluster: Signal<In, Bits<2>>,
    pub door: DoorIn,
    pub offer: OfferOut,
    /// From bit 0: the outbound queue is occupied, it is full, and the same of the inbound one.
    pub status: Signal<Out, Bits<4>>,
    outbound: SapicQueue,
    inbound: SapicQueue,
    alternator: Alternator,
    exists: Reg<Bit>,
    is_here: Reg<Bit>,
    rejects: Reg<Bit>,
    joining: Reg<Bit>,
    target_cluster: Signal<Local, Bits<2>>,
    bound_for: Signal<Local, Bits<2>>,
    _cpus: usize,
    _switches: usize,
}

impl Sapic {
    pub fn new(shape: Shape) -> Self {
        Self {
            _cpus: shape.cpus(),
            _switches: shape.switches(),
            ..Self::default()
        }
    }
}

impl Logic for Sapic {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, outbound, inbound, alternator);
        reg_setup!(self, exists, is_here, rejects, joining);
        self.target_cluster.next = self.door.interrupt.val().target.get_bits::<2>(NODE_BITS);
        self.is_here.d.next = self.target_cluster.val() == self.cluster.val();
        self.exists.d.next = self
            .door
            .interrupt
            .val()
            .target
            .get_bits::<NODE_BITS>(0)
            .index()
            < self._cpus
            && self.target_cluster.val().index() <= self._switches;
        self.rejects.d.next = self.door.knock.val().valid && !self.exists.q.val();

        self.outbound.door.interrupt.next = self.door.interrupt.val();
        self.inbound.door.interrupt.next = self.door.interrupt.val();
        self.outbound.door.knock.next = self.door.knock.val();
        self.inbound.door.knock.next = self.door.knock.val();
        self.outbound.door.knock.next.valid =
            self.door.knock.val().valid && self.exists.q.val() && !self.is_here.q.val();
        self.inbound.door.knock.next.valid =
            self.door.knock.val().valid && self.exists.q.val() && self.is_here.q.val();
        self.door.verdict.next.accept =
            self.outbound.door.verdict.val().accept || self.inbound.door.verdict.val().accept;
        self.door.verdict.next.refuse =
            self.outbound.door.verdict.val().refuse || self.inbound.door.verdict.val().refuse;
        self.joining.d.next = self.outbound.door.verdict.val().batch;
        if self.is_here.q.val() {
            self.joining.d.next = self.inbound.door.verdict.val().batch;
        }
        self.door.verdict.next.batch = self.joining.q.val();
        self.door.verdict.next.reject = self.rejects.q.val();

        // The switches lead to the other clusters in ascending order.
        self.bound_for.next = self.outbound.target.val().get_bits::<2>(NODE_BITS);
        self.outbound.destination.next = self._cpus.to_bits();
        for i in 1..self._switches {
            if self.bound_for.val().index() > i
                || (self.bound_for.val().index() == i && self.cluster.val().index() > i)
            {
                self.outbound.destination.next = (self._cpus + i).to_bits();
            }
        }
        self.inbound.destination.next = self.inbound.target.val().get_bits::<NODE_BITS>(0);
        OfferOut::join(&mut self.outbound.offer, &mut self.alternator.first);
        OfferOut::join(&mut self.inbound.offer, &mut self.alternator.second);
        OfferOut::link(&mut self.offer, &mut self.alternator.offer);

        self.status.next = bits::<4>(0)
            .replace_bit(0, self.outbound.offer.valid.val())
            .replace_bit(1, self.outbound.full.val())
            .replace_bit(2, self.inbound.offer.valid.val())
            .replace_bit(3, self.inbound.full.val());
    }
}
