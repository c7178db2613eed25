use num_bigint::BigUint;

use crate::engine::Watch;
use crate::netlist::SignalId;

/// The top's ports, all but the clock, as they stood just before each rising edge.
#[derive(Clone, Debug)]
pub struct Recording {
    watch: Watch,
    rows: Vec<Box<[u64]>>,
}

impl Recording {
    pub(super) fn new(watch: &Watch) -> Self {
        Self {
            watch: watch.clone(),
            rows: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, words: &[u64]) {
        self.rows.push(words.into());
    }

    pub fn cycles(&self) -> usize {
        self.rows.len()
    }

    /// Each port of the top module with its value in one cycle, in the module's order.
    pub fn row(&self, cycle: usize) -> impl Iterator<Item = (SignalId, BigUint)> {
        self.watch
            .signals
            .iter()
            .enumerate()
            .map(move |(index, at)| {
                let words = &self.rows[cycle][self.watch.words(index)];
                let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                (at.signal, BigUint::from_bytes_le(&bytes))
            })
    }
}
