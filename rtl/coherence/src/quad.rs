use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::bus::Bus;
use crate::cache::Cache;
use crate::miss_queue::MissQueue;
use crate::port::Port;
use crate::quad_rules::QuadRules;
use crate::snoop::Access;
use crate::{Miss, Order, QuadShape, Request, Response, StoreAccess, Word};

/// Up to four processor ports, with their caches on one snooping bus.
///
/// The node's controller takes misses from `fresh` and `parked`, and answers each with an order,
/// at once or later. It also gives orders to take lines back, and must do so before a line leaves
/// its store. From a `Lend` or a `Give` until its end, the store serves the bus alone.
///
/// - Latency: a hit's response, or its miss on `fresh`, follows a request by 4 cycles. The response
///   to a miss follows its order by 3 cycles and the store's latency, if nothing is written back.
/// - Reset: empty caches, once `ready` is high.
/// - Assumes: an order answers a miss that has been taken and is not on offer again, and the
///   store answers each read once, in order, 2 or more cycles later.
#[derive(LogicBlock, Contract, Default)]
pub struct Quad {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    /// No posted write was unfinished a cycle ago.
    pub drained: Signal<Out, Bit>,
    pub request: Vec<StreamIn<Request>>,
    pub response: Vec<StreamOut<Response>>,
    pub landed: Vec<Signal<Out, Bit>>,
    pub fresh: StreamOut<Miss>,
    pub parked: StreamOut<Miss>,
    pub resume: Signal<In, Bit>,
    pub none_parked: Signal<Out, Bit>,
    pub order: StreamIn<Order>,
    pub store: Signal<Out, StoreAccess>,
    pub stored_valid: Signal<In, Bit>,
    pub stored: Signal<In, Word>,
    ports: Vec<Port>,
    caches: Vec<Cache>,
    queue: MissQueue,
    bus: Bus,
    rules: QuadRules,
    all_drained: Reg<Bit>,
    access: Signal<Local, Access>,
    miss: Signal<Local, Miss>,
    _lanes: usize,
}

impl Quad {
    pub fn new(shape: QuadShape) -> Self {
        let (cpus, lanes) = (shape.cpus, shape.consistency.lanes());
        Self {
            request: several(cpus),
            response: several(cpus),
            landed: several(cpus),
            ports: (0..cpus).map(|_| Port::new(shape)).collect(),
            caches: (0..cpus).map(|_| Cache::new(shape)).collect(),
            queue: MissQueue::new(cpus * lanes),
            bus: Bus::new(shape),
            rules: QuadRules::new(shape),
            all_drained: Reg::new(true),
            _lanes: lanes,
            ..Self::default()
        }
    }
}

impl Logic for Quad {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, queue, bus, rules);
        reg_setup!(self, all_drained);
        self.all_drained.d.next = true;
        for c in 0..self.ports.len() {
            child_setup!(self, ports[c], caches[c]);
            StreamIn::<Request>::link(&mut self.request[c], &mut self.ports[c].request);
            StreamOut::<Response>::link(&mut self.response[c], &mut self.ports[c].response);
            self.landed[c].next = self.ports[c].landed.val();
            if !self.ports[c].drained.val() {
                self.all_drained.d.next = false;
            }
            self.ports[c].result.next = self.caches[c].result.val();
            self.caches[c].snoop.next = self.bus.snoop.val();
            self.caches[c].delivery.next = self.bus.delivery.val();
            self.caches[c].duty.next = self.bus.duties[c].val();
            self.bus.replies[c].next = self.caches[c].reply.val();
            self.bus.tags[c].next = self.caches[c].tag.val();
            self.bus.words[c].next = self.caches[c].word.val();
            self.rules.copies[c].next = self.caches[c].copy.val();
            for i in 0..self._lanes {
                StreamOut::<Access>::join(
                    &mut self.ports[c].lanes[i],
                    &mut self.caches[c].lanes[i],
                );
                self.access.next = self.ports[c].lanes[i].data.val();
                self.miss.next.address = self.access.val().address;
                self.miss.next.intent = self.access.val().intent;
                self.miss.next.cpu = c.to_bits();
                self.miss.next.posted = i == 1;
                self.queue.misses[c * self._lanes + i].next = self.miss.val();
                self.rules.misses[c * self._lanes + i].next = self.miss.val();
                self.queue.missed[c * self._lanes + i].next = self.caches[c].misses[i].val();
                self.caches[c].answers[i].next = self.bus.answers[c * self._lanes + i].val();
            }
        }
        for i in 0..(self.ports.len() * self._lanes) {
            self.queue.answered[i].next = self.bus.answers[i].val();
            self.rules.owed_answers[i].next = self.bus.owes[i].val();
            self.rules.waiting[i].next = self.queue.waiting[i].val();
            self.rules.resumed[i].next = self.queue.resumed[i].val();
        }
        self.drained.next = self.all_drained.q.val();
        // The caches are alike, and leave reset together.
        self.ready.next = self.caches[0].ready.val();

        StreamOut::<Miss>::link(&mut self.fresh, &mut self.queue.fresh);
        StreamOut::<Miss>::link(&mut self.parked, &mut self.queue.parked);
        self.queue.resume.next = self.resume.val();
        self.none_parked.next = self.queue.none_parked.val();
        StreamIn::<Order>::link(&mut self.order, &mut self.bus.order);
        self.store.next = self.bus.store.val();
        self.bus.stored_valid.next = self.stored_valid.val();
        self.bus.stored.next = self.stored.val();

        self.rules.ready.next = self.ready.val();
        self.rules.order_valid.next = self.order.valid.val();
        self.rules.order_ready.next = self.order.ready.val();
        self.rules.order.next = self.order.data.val();
        self.rules.seize.next = self.bus.snoop.val().seize;
        self.rules.store_read.next = self.bus.store.val().read;
        self.rules.stored_valid.next = self.stored_valid.val();
    }
}
