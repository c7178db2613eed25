//! Signals that are followed through every cycle, for waves and coverage.

use std::ops::Range;

use super::Watch;
use super::bit_set::ones;

/// The latest values of a watch, and which of its words have changed.
pub struct Trace {
    pub watch: Watch,
    pub words: Vec<u64>,
    /// A bit for each word.
    changed: Vec<u64>,
    /// Those bits as a list, when they were last taken.
    places: Vec<u32>,
}

/// Some of a trace's words, and which of those have changed.
#[derive(Clone, Copy)]
pub struct Changes<'a> {
    pub words: &'a [u64],
    places: &'a [u32],
    first: usize,
}

impl Trace {
    pub fn new(watch: Watch) -> Self {
        let words = watch.buffer();
        Self {
            changed: vec![0; words.len().div_ceil(64)],
            words,
            watch,
            places: Vec::new(),
        }
    }

    #[inline]
    pub fn set(&mut self, word: usize, value: u64) {
        let old = std::mem::replace(&mut self.words[word], value);
        self.changed[word / 64] |= u64::from(old != value) << (word % 64);
    }

    /// What has changed since the last call.
    pub fn take_changes(&mut self) -> Changes<'_> {
        self.places.clear();
        for (bits, first) in self.changed.iter_mut().zip((0..).step_by(64)) {
            (self.places).extend(ones(std::mem::take(bits)).map(|bit| first + bit as u32));
        }
        Changes {
            words: &self.words,
            places: &self.places,
            first: 0,
        }
    }
}

impl Changes<'_> {
    pub fn within(self, part: Range<usize>) -> Self {
        let before = |end| self.places.partition_point(|&place| (place as usize) < end);
        Self {
            places: &self.places[before(part.start)..before(part.end)],
            first: part.start,
            words: &self.words[part],
        }
    }

    /// The places in `words` that have changed, in order.
    #[inline]
    pub fn places(self) -> impl ExactSizeIterator<Item = usize> {
        (self.places.iter()).map(move |&place| place as usize - self.first)
    }
}
