use uncore_cells::prelude::*;

use crate::order_rules::OrderRules;
use crate::ram_queue::{INDEX, RamQueue};
use crate::shift_queue::ShiftQueue;
use crate::{StreamIn, StreamInRules, StreamOut, StreamOutRules};

/// The deepest queue that is all registers.
const SHALLOW: usize = 8;
/// The registers between a block RAM and the output: the fewest that pass a word a cycle.
const HEAD: usize = 2;

/// A first-in, first-out queue of exactly `depth` words.
///
/// Up to 8 words it is all registers; a deeper one keeps the rest in block RAM. Every output
/// comes from a register, so a full queue takes no word in the cycle in which it gives one.
///
/// - Latency: 1 cycle up to depth 8, and 3 beyond.
/// - Room: a pop frees a place after 1 cycle up to depth 8, and after 2 beyond.
/// - Rate: a word a cycle, and every other cycle at depth 1.
/// - Reset: empty.
/// - Assumes: a word offered on `push` stays until it is taken.
#[derive(LogicBlock, Contract)]
pub struct Fifo<T: Synth> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub push: StreamIn<T>,
    pub pop: StreamOut<T>,
    backlog: Vec<RamQueue<T>>,
    head: ShiftQueue<T>,
    push_rules: StreamInRules<T>,
    pop_rules: StreamOutRules<T>,
    order_rules: Vec<OrderRules<T>>,
    _depth: usize,
}

impl<T: Synth> Fifo<T> {
    pub const MAX_DEPTH: usize = 1 << INDEX;

    /// # Panics
    /// If `depth` is not from 1 to [`Self::MAX_DEPTH`].
    pub fn new(depth: usize) -> Self {
        let most = Self::MAX_DEPTH;
        assert!(
            (1..=most).contains(&depth),
            "a FIFO holds 1 to {most} words, not {depth}"
        );
        let (head, backlog) = if depth <= SHALLOW {
            (depth, Vec::new())
        } else {
            (HEAD, vec![RamQueue::new(depth - HEAD - 1)])
        };
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            push: StreamIn::default(),
            pop: StreamOut::default(),
            backlog,
            head: ShiftQueue::new(head),
            push_rules: StreamInRules::default(),
            pop_rules: StreamOutRules::default(),
            order_rules: Vec::new(),
            _depth: depth,
        }
    }

    /// Adds the properties of order and capacity. They are proved of the queue alone, so a
    /// system, which may never fill its queues, need not simulate or prove them again.
    pub fn with_order_rules(mut self) -> Self {
        self.order_rules = vec![OrderRules::new(self._depth)];
        self
    }
}

impl<T: Synth> Logic for Fifo<T> {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, head, push_rules, pop_rules);
        if self._depth <= SHALLOW {
            StreamIn::<T>::link(&mut self.push, &mut self.head.push);
        }
        for i in 0..self.backlog.len() {
            child_setup!(self, backlog[i]);
            StreamIn::<T>::link(&mut self.push, &mut self.backlog[i].push);
            StreamOut::<T>::join(&mut self.backlog[i].pop, &mut self.head.push);
        }
        StreamOut::<T>::link(&mut self.pop, &mut self.head.pop);

        self.push_rules.valid.next = self.push.valid.val();
        self.push_rules.ready.next = self.push.ready.val();
        self.push_rules.data.next = self.push.data.val();
        self.pop_rules.valid.next = self.pop.valid.val();
        self.pop_rules.ready.next = self.pop.ready.val();
        self.pop_rules.data.next = self.pop.data.val();
        for i in 0..self.order_rules.len() {
            child_setup!(self, order_rules[i]);
            self.order_rules[i].pushes.next = self.push.valid.val() && self.push.ready.val();
            self.order_rules[i].pushed.next = self.push.data.val();
            self.order_rules[i].pops.next = self.pop.valid.val() && self.pop.ready.val();
            self.order_rules[i].popped.next = self.pop.data.val();
        }
    }
}
