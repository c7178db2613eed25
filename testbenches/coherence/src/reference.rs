//! One flat memory, and each processor's writes that have not yet reached it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

pub struct Reference {
    pub words: FxHashMap<u64, u64>,
    posted: Vec<VecDeque<(u64, u64)>>,
}

impl Reference {
    pub fn new(processors: usize) -> Self {
        Self {
            words: FxHashMap::default(),
            posted: vec![VecDeque::new(); processors],
        }
    }

    pub fn post(&mut self, processor: usize, address: u64, value: u64) {
        self.posted[processor].push_back((address, value));
    }

    pub fn unfinished(&self, processor: usize) -> usize {
        self.posted[processor].len()
    }

    /// Makes the processor's oldest write visible to all, if it has one.
    pub fn land(&mut self, processor: usize) -> Option<()> {
        let (address, value) = self.posted[processor].pop_front()?;
        self.swap(address, value);
        Some(())
    }

    pub fn read(&self, processor: usize, address: u64) -> u64 {
        let mut own = self.posted[processor].iter().rev();
        let own = own.find(|(written, _)| *written == address);
        own.map_or(self.word(address), |&(_, value)| value)
    }

    /// The latest write that has landed.
    pub fn word(&self, address: u64) -> u64 {
        self.words.get(&address).copied().unwrap_or(0)
    }

    pub fn swap(&mut self, address: u64, value: u64) -> u64 {
        self.words.insert(address, value).unwrap_or(0)
    }
}
