//! The cycle in which each step of an order is due, given when the store answered.

use uncore_coherence::{Action, Order};

use super::caches::{Plan, fills};

/// The cycles from an order to the caches' replies, in each of which a fill reads a word.
pub const SNOOP: u64 = 3;
/// The cycles from the end of one burst to the next one's first read.
const TURNAROUND: u64 = 2;
/// The cycles from a cache's read to the store's write.
const SUPPLY: u64 = 3;

/// What the bench saw of an order, or should have. Cycles count from the order's first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    /// The cycle and the address of each.
    pub reads: Vec<(u64, u64)>,
    pub writes: Vec<(u64, u64)>,
    /// The access that missed has its response, or has landed.
    pub done: Option<u64>,
    pub ready: u64,
}

/// `answers` are the cycles in which the store gave words.
pub fn expected(order: Order, plan: Plan, words: u64, answers: &[u64]) -> Steps {
    let address = order.miss.address.to_u64();
    let line = address - address % words;
    let burst = |line: u64, from: u64, count: u64| {
        (0..count).map(move |beat| (from + beat, line + (address + beat) % words))
    };
    // The cycle after the store's answer to this read, in which the word is on the bus.
    let delivered = |read: usize| answers.get(read).map_or(0, |cycle| cycle + 1);
    let clean = plan.victim.is_none() && !plan.owned;
    let mut steps = Steps::default();
    let mut end = SNOOP + 1;
    if fills(order) {
        let guessed = if clean || words <= 4 { words } else { SNOOP };
        steps.reads.extend(burst(line, 1, guessed));
        steps.done = Some(delivered(0) + 1);
        end = delivered(steps.reads.len() - 1);
    }
    for written in plan.victim.into_iter().chain(plan.owned.then_some(line)) {
        let first = end + TURNAROUND + SUPPLY;
        steps.writes.extend(burst(written, first, words));
        steps.done = fills(order).then_some(first + 1);
        end = first + words - 1;
    }
    if plan.victim.is_some() && !plan.owned {
        steps.done = Some(delivered(steps.reads.len()) + 1);
        steps.reads.extend(burst(line, end + TURNAROUND, words));
        end = delivered(steps.reads.len() - 1);
    }
    steps.ready = end + 1;
    if order.action == Action::Dismiss {
        steps.done = Some(steps.ready + 1);
    }
    steps
}
