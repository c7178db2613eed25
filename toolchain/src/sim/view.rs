//! Signals that a testbench reads now and then. Only the blocks of words that it asks for are
//! sampled, so that a large machine costs no more than its busy part.

use std::ops::Range;

use crate::Result;
use crate::engine::{Backend, WORDS_PER_BLOCK, Watch};
use crate::netlist::{Hierarchy, SignalRef};

pub struct View {
    id: usize,
    pub watch: Watch,
    words: Vec<u64>,
    /// Rises whenever the values may have changed.
    moment: u64,
    /// The moment at which each block was sampled.
    sampled: Vec<u64>,
}

impl View {
    pub fn new(
        signals: Vec<SignalRef>,
        design: &Hierarchy,
        backend: &mut dyn Backend,
    ) -> Result<Self> {
        let watch = Watch::new(signals, design);
        let words = watch.buffer();
        Ok(Self {
            id: backend.watch(&watch)?,
            sampled: vec![0; words.len().div_ceil(WORDS_PER_BLOCK)],
            moment: 1,
            words,
            watch,
        })
    }

    #[inline]
    pub fn outdate(&mut self) {
        self.moment += 1;
    }

    #[inline]
    pub fn read(&mut self, words: Range<usize>, backend: &mut dyn Backend) -> &[u64] {
        let [first, last] =
            [words.start, words.end.saturating_sub(1)].map(|it| it / WORDS_PER_BLOCK);
        if first != last || self.sampled.get(first) != Some(&self.moment) {
            self.sample(words.clone(), backend);
        }
        &self.words[words]
    }

    #[inline(never)]
    fn sample(&mut self, words: Range<usize>, backend: &mut dyn Backend) {
        for block in words.start / WORDS_PER_BLOCK..words.end.div_ceil(WORDS_PER_BLOCK) {
            if self.sampled[block] != self.moment {
                let blocks = backend.sample(self.id, block, &mut self.words);
                self.sampled[blocks].fill(self.moment);
            }
        }
    }

    /// The present values, which it does not keep.
    pub fn afresh(&self, backend: &mut dyn Backend) -> Vec<u64> {
        let (mut words, mut block) = (self.watch.buffer(), 0);
        while block < self.sampled.len() {
            block = backend.sample(self.id, block, &mut words).end;
        }
        words
    }

    pub fn read_all(&mut self, backend: &mut dyn Backend) -> &[u64] {
        self.read(0..self.words.len(), backend)
    }
}
