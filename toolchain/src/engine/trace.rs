//! Signals that are followed through every cycle, for waves and coverage.

use std::ops::Range;

use super::Watch;
use super::bit_set::{masks, ones};

/// The latest values of a watch, and which of its words have changed.
pub struct Trace {
    pub watch: Watch,
    pub words: Vec<u64>,
    /// A bit for each word.
    changed: Vec<u64>,
}

impl Trace {
    /// All words start as changed.
    pub fn new(watch: Watch) -> Self {
        let words = watch.buffer();
        Self {
            changed: vec![u64::MAX; words.len().div_ceil(64)],
            words,
            watch,
        }
    }

    #[inline]
    pub fn set(&mut self, word: usize, value: u64) {
        let old = std::mem::replace(&mut self.words[word], value);
        self.changed[word / 64] |= u64::from(old != value) << (word % 64);
    }

    /// Visits the changed words of `part` in order, counting from its start, and marks them seen.
    #[inline]
    pub fn take_changes(&mut self, part: Range<usize>, mut visit: impl FnMut(usize, &[u64])) {
        let words = &self.words[part.clone()];
        for (index, mask) in masks(part.clone()) {
            let changed = self.changed[index] & mask;
            self.changed[index] &= !mask;
            ones(changed).for_each(|bit| visit(64 * index + bit - part.start, words));
        }
    }
}
