use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::bus::Bus;
use crate::cache::Cache;
use crate::miss_queue::MissQueue;
use crate::port::Port;
use crate::{ADDRESS, Miss, Order, Request, Response, StoreAccess, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consistency {
    /// Each access is complete before the next starts.
    Sequential,
    /// Writes are posted, and later reads of other words pass them.
    Release,
}

impl Consistency {
    pub(crate) fn lanes(self) -> usize {
        match self {
            Self::Sequential => 1,
            Self::Release => 2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct QuadShape {
    /// 1 to 4.
    pub cpus: usize,
    pub consistency: Consistency,
    /// A line has 2^`line_bits` words, from 2 to 16.
    pub line_bits: usize,
    /// A processor's cache has 2^`index_bits` lines, at least 2.
    pub index_bits: usize,
    /// The machine has `homes` nodes, numbered from `first_home`, of 2^`memory_bits` words each.
    pub first_home: usize,
    pub homes: usize,
    pub memory_bits: usize,
}

impl QuadShape {
    /// The bits of an address that name its line.
    pub(crate) fn line_mask(self) -> u64 {
        (1 << ADDRESS) - (1 << self.line_bits)
    }
}

/// Up to four processor ports, with their caches on one snooping bus.
///
/// The node's controller takes misses from `fresh` and `parked`, raising `ready` only for one
/// that is valid. It answers each with an order, at once or later. It also gives orders to
/// take lines back, and must do so before a line leaves its store.
///
/// - Latency: a hit takes 4 cycles from request to response, and 5 under release consistency.
/// - Reset: empty caches, once `ready` is high.
/// - Assumes: what the miss queue and the bus assume.
#[derive(LogicBlock, Contract, Default)]
pub struct Quad {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    /// No posted write is unfinished.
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
    all_drained: Signal<Local, Bit>,
    all_ready: Signal<Local, Bit>,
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
            _lanes: lanes,
            ..Self::default()
        }
    }
}

impl Logic for Quad {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, queue, bus);
        self.all_drained.next = true;
        self.all_ready.next = true;
        for c in 0..self.ports.len() {
            child_setup!(self, ports[c], caches[c]);
            StreamIn::<Request>::link(&mut self.request[c], &mut self.ports[c].request);
            StreamOut::<Response>::link(&mut self.response[c], &mut self.ports[c].response);
            self.landed[c].next = self.ports[c].landed.val();
            self.ports[c].result.next = self.caches[c].result.val();
            self.caches[c].cpu.next = c.to_bits();
            self.caches[c].snoop.next = self.bus.snoop.val();
            self.caches[c].chosen.next = self.bus.chosen[c].val();
            self.caches[c].supply.next = self.bus.supply[c].val();
            self.bus.holdings[c].next = self.caches[c].holding.val();
            self.all_drained.next = self.all_drained.val() && self.ports[c].drained.val();
            self.all_ready.next = self.all_ready.val() && self.caches[c].ready.val();
            for i in 0..self._lanes {
                StreamOut::<Request>::join(
                    &mut self.ports[c].lanes[i],
                    &mut self.caches[c].lanes[i],
                );
                self.queue.missing[c * self._lanes + i].next = self.caches[c].missing[i].val();
                self.queue.misses[c * self._lanes + i].next = self.caches[c].misses[i].val();
            }
        }
        self.drained.next = self.all_drained.val();
        self.ready.next = self.all_ready.val();

        StreamOut::<Miss>::link(&mut self.fresh, &mut self.queue.fresh);
        StreamOut::<Miss>::link(&mut self.parked, &mut self.queue.parked);
        self.queue.resume.next = self.resume.val();
        self.none_parked.next = self.queue.none_parked.val();
        StreamIn::<Order>::link(&mut self.order, &mut self.bus.order);
        self.store.next = self.bus.store.val();
        self.bus.stored_valid.next = self.stored_valid.val();
        self.bus.stored.next = self.stored.val();
    }
}
