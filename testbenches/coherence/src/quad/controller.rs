//! Gives the quad its orders, serves them from the store, and checks each step that they take.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use uncore_cells::Packed;
use uncore_cells::prelude::{Bit, bits};
use uncore_coherence::{Action, Intent, Miss, OFFSET, Order, Quad, StoreAccess, Word};
use uncore_harness::{Check, Cycle, Mismatch};
use uncore_toolchain::{Input, Output, Sim, Wiring};

use super::caches::{Caches, Plan, State, fills};
use super::driver::{Site, noise};
use super::ports::{Port, spell};
use super::schedule::{self, SNOOP, Steps};
use super::store::Store;
use crate::Layout;
use crate::reference::Reference;

/// An order, from its offer until the cycle after its end.
struct Job {
    order: Order,
    /// The cycle in which the bus sees it.
    start: u64,
    plans: Vec<Plan>,
    answers: Vec<u64>,
    seen: Steps,
}

pub struct Controller {
    layout: Layout,
    valid: Input<Bit>,
    order: Input<Order>,
    ready: Output<Bit>,
    access: Output<StoreAccess>,
    stored_valid: Input<Bit>,
    stored: Input<Word>,
    pub store: Store,
    /// The lines that other nodes read too.
    shared: FxHashSet<u64>,
    queue: VecDeque<Order>,
    current: Option<Job>,
    ended: Option<Job>,
}

impl Controller {
    pub fn new(layout: Layout, wiring: &mut Wiring<Quad>) -> Self {
        Self {
            layout,
            valid: wiring.input(|quad| &mut quad.order.valid),
            order: wiring.input(|quad| &mut quad.order.data),
            ready: wiring.output(|quad| &quad.order.ready),
            access: wiring.output(|quad| &quad.store),
            stored_valid: wiring.input(|quad| &mut quad.stored_valid),
            stored: wiring.input(|quad| &mut quad.stored),
            store: Store::default(),
            shared: FxHashSet::default(),
            queue: VecDeque::new(),
            current: None,
            ended: None,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty() && self.current.is_none() && self.ended.is_none()
    }

    /// The data has no reset, and takes a cycle longer than the rest.
    pub fn sees_zeros(&self, sim: &mut Sim, is_first_cycle: bool) -> bool {
        let (access, mut zeros) = (sim.get(self.access), StoreAccess::default());
        if is_first_cycle {
            zeros.data = access.data;
        }
        access == zeros
    }

    pub fn will_answer(&self) -> bool {
        let current = self.current.iter().map(|job| &job.order);
        self.queue
            .iter()
            .chain(current)
            .any(|&order| answers(order))
    }

    /// Takes a line back. Only the address of such an order counts, so the rest is noise.
    pub fn recall(&mut self, action: Action, address: u64, now: u64) {
        let mut miss = Miss::unpack(&[noise(now)], 0);
        miss.address = bits(address);
        self.shared.insert(address >> self.layout.0.line_bits);
        self.queue.push_back(Order { miss, action });
    }

    pub fn answer(&mut self, miss: Miss, cycle: &Cycle) {
        let line = miss.address.to_u64() >> self.layout.0.line_bits;
        let action = match miss.intent {
            Intent::Evict => Action::Dismiss,
            Intent::Read if self.shared.contains(&line) || Site::Lend.stalls(cycle) => Action::Lend,
            _ => Action::Give,
        };
        if action != Action::Lend {
            self.shared.remove(&line);
        }
        self.queue.push_back(Order { miss, action });
    }

    /// Whatever the quad must ignore is noise.
    pub fn drive(&mut self, cycle: &mut Cycle, may_order: bool) {
        let now = cycle.sim.cycle();
        if self.current.is_none() && may_order && !Site::Order.stalls(cycle) {
            self.current = self.queue.pop_front().map(|order| Job {
                order,
                start: now + u64::from(self.ended.is_some()),
                plans: Vec::new(),
                answers: Vec::new(),
                seen: Steps::default(),
            });
        }
        let mut order = Order::unpack(&[noise(now)], 0);
        let (mut word, mut stray) = (None, Site::Stray.stalls(cycle));
        if let Some(job) = &mut self.current {
            order = job.order;
            if !answers(order) {
                let beyond = (1 << OFFSET) - (1 << self.layout.0.memory_bits);
                order.miss.address = order.miss.address | (noise(job.start) & beyond);
            }
            stray &= !fills(order) || now <= job.start;
            if !Site::Store.stalls(cycle) {
                word = self.store.answer(now);
                job.answers.extend(word.map(|_| now - job.start));
            }
        }
        cycle.sim.set(self.valid, self.current.is_some());
        cycle.sim.set(self.order, order);
        cycle.sim.set(self.stored_valid, word.is_some() || stray);
        cycle
            .sim
            .set_u64(self.stored, word.unwrap_or(noise(now) >> 32));
    }

    /// Notes that an access which had missed is over.
    pub fn done(&mut self, miss: Miss, now: u64) -> Check {
        let mut jobs = self.ended.iter_mut().chain(&mut self.current);
        let Some(job) = jobs.find(|job| answers(job.order) && job.order.miss == miss) else {
            return Err(Mismatch::new(
                spell(miss),
                "to wait for its order",
                "an end",
            ));
        };
        job.seen.done = Some(now.saturating_sub(job.start));
        Ok(())
    }

    /// Gives the order that ends in this cycle.
    pub fn observe(
        &mut self,
        cycle: &mut Cycle,
        caches: &mut Caches,
        ports: &mut [Port],
        reference: &Reference,
    ) -> Result<Option<Order>, Mismatch> {
        if let Some(job) = self.ended.take() {
            job.judge(1 << self.layout.0.line_bits, cycle)?;
        }
        let now = cycle.sim.cycle();
        let (access, ready) = (cycle.sim.get(self.access), cycle.sim.get(self.ready));
        let Some(job) = self.current.as_mut().filter(|job| job.start <= now) else {
            return match access.read || access.write || ready {
                true => Err(Mismatch::new("the bus, with no order", "rest", "work")),
                false => Ok(None),
            };
        };
        let (age, address) = (now - job.start, access.address.to_u64());
        job.seen.reads.extend(access.read.then_some((age, address)));
        if access.write {
            job.seen.writes.push((age, address));
            let what = || format!("the write-back of word {address:#X}");
            cycle.compare(what, reference.word(address), access.data.to_u64())?;
        }
        self.store.access(access, now);
        if age == 0 {
            for port in &mut *ports {
                port.held = true;
                port.disturb();
            }
        } else if age == SNOOP {
            job.snoop(caches, ports);
        }
        if !ready {
            return Ok(None);
        }
        job.seen.ready = age;
        ports.iter_mut().for_each(|port| port.held = false);
        self.ended = self.current.take();
        Ok(self.ended.as_ref().map(|job| job.order))
    }
}

impl Job {
    fn snoop(&mut self, caches: &mut Caches, ports: &mut [Port]) {
        let miss = self.order.miss;
        for (cpu, port) in ports.iter_mut().enumerate() {
            let state = caches.state(cpu, miss.address.to_u64());
            port.held = state.is_some_and(|state| state != State::Shared)
                || (fills(self.order) && miss.cpu.index() == cpu);
        }
        let writing = ports
            .iter()
            .enumerate()
            .flat_map(|(cpu, port)| port.writing().map(move |word| (cpu, word)));
        let writing = Vec::from_iter(writing.map(|(cpu, word)| (cpu, caches.line(word))));
        self.plans = caches.snoop(self.order, &writing);
        for pending in ports
            .iter_mut()
            .flat_map(|port| port.lanes.iter_mut().flatten())
        {
            pending.may_miss |= !caches.would_hit(pending.access);
        }
    }

    fn judge(self, words: u64, cycle: &mut Cycle) -> Check {
        let steps = |&plan| schedule::expected(self.order, plan, words, &self.answers);
        let mut possible: Vec<Steps> = self.plans.iter().map(steps).collect();
        possible.sort_by_key(|steps| *steps == self.seen);
        let (action, miss) = (self.order.action, self.order.miss);
        let what = || format!("the steps of {action:?} for {}", spell(miss));
        cycle.compare(what, possible.pop(), Some(self.seen))
    }
}

fn answers(order: Order) -> bool {
    !matches!(order.action, Action::Share | Action::Invalidate)
}
