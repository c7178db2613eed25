//! The packets that are under way.

use std::collections::{BTreeMap, VecDeque};

use uncore_harness::{Check, Cycle, Mismatch, Value};
use uncore_network::Flit;

use crate::packet::sender;

struct Entry {
    flits: Vec<Flit>,
    /// It takes a way of its own, so it may overtake or fall behind.
    strays: bool,
    /// When it began, if its sender waits for it.
    timed_from: Option<u64>,
}

pub struct Ledger {
    names: Vec<String>,
    /// By sender and exit, oldest first.
    under_way: BTreeMap<(usize, usize), VecDeque<Entry>>,
    /// What each exit has had of its latest packet.
    arriving: Vec<Vec<Flit>>,
}

impl Ledger {
    pub fn new(names: Vec<String>) -> Self {
        Self {
            under_way: BTreeMap::new(),
            arriving: vec![Vec::new(); names.len()],
            names,
        }
    }

    pub fn expect(
        &mut self,
        way: (usize, usize),
        flits: Vec<Flit>,
        strays: bool,
        timed_from: Option<u64>,
    ) {
        let entries = self.under_way.entry(way).or_default();
        entries.push_back(Entry {
            flits,
            strays,
            timed_from,
        });
    }

    pub fn is_empty(&self) -> bool {
        self.under_way.is_empty()
    }

    /// Forgets every packet. Whoever times one gets an error.
    pub fn reset(&mut self, cycle: &mut Cycle) {
        self.arriving.iter_mut().for_each(Vec::clear);
        for ((from, _), entries) in std::mem::take(&mut self.under_way) {
            if entries.iter().any(|entry| entry.timed_from.is_some()) {
                cycle.finish(from, Value::ERROR);
            }
        }
    }

    pub fn arrive(&mut self, exit: usize, flit: Flit, cycle: &mut Cycle) -> Check {
        self.arriving[exit].push(flit);
        if !flit.tail {
            return Ok(());
        }
        let (flits, from) = (std::mem::take(&mut self.arriving[exit]), sender(flit));
        let what = || format!("the packet that left by {}", self.names[exit]);
        let entries = self.under_way.get_mut(&(from, exit));
        let Some(entry) = entries.and_then(|entries| take_due(entries, &flits)) else {
            let actual = format!("{:X?}", words(&flits));
            return Err(Mismatch::new(what(), "none from its sender", actual));
        };
        if self.under_way[&(from, exit)].is_empty() {
            self.under_way.remove(&(from, exit));
        }
        if let Some(start) = entry.timed_from {
            cycle.finish(from, cycle.sim.cycle() - start);
        }
        cycle.progress();
        cycle.compare(what, words(&entry.flits), words(&flits))
    }

    /// Every packet has come out, so no exit may hold the start of another.
    pub fn check_nothing_is_left(&self) -> Check {
        let mut exits = self.arriving.iter().zip(&self.names);
        match exits.find(|(flits, _)| !flits.is_empty()) {
            Some((flits, name)) => Err(Mismatch::new(
                format!("stray flits at {name}"),
                0,
                flits.len(),
            )),
            None => Ok(()),
        }
    }
}

/// Removes the entry that `flits` must equal: the oldest that keeps its order, unless they are
/// a stray's.
fn take_due(entries: &mut VecDeque<Entry>, flits: &[Flit]) -> Option<Entry> {
    let oldest = entries.iter().position(|entry| !entry.strays);
    let stray = || (entries.iter()).position(|entry| entry.strays && entry.flits == flits);
    let equal = oldest
        .filter(|&place| entries[place].flits == flits)
        .or_else(stray);
    entries.remove(equal.or(oldest).unwrap_or(0))
}

/// Each flit's data, with its parity above it.
fn words(flits: &[Flit]) -> Vec<u64> {
    let word = |flit: &Flit| flit.data.to_u64() | u64::from(flit.parity) << 16;
    flits.iter().map(word).collect()
}
