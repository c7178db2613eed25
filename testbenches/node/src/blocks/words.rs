//! The memories that a block's bench plays.

use rustc_hash::FxHashMap;

use crate::model::Content;

/// Every PE's words, and the bits that are flipped in them.
#[derive(Clone, Default)]
pub struct Words {
    words: FxHashMap<(u64, u64), Content>,
}

impl Words {
    pub fn write(&mut self, pe: u64, address: u64, value: u64) {
        self.words.insert((pe, address), Content::of(value));
    }

    pub fn flip(&mut self, pe: u64, address: u64, bit: u64) {
        self.words.entry((pe, address)).or_default().flips ^= 1 << bit;
    }

    /// The word, and the most wrong bits in either of its halves.
    pub fn read(&self, pe: u64, address: u64) -> (u64, u32) {
        let content = self.words.get(&(pe, address)).copied().unwrap_or_default();
        (content.value, content.damage())
    }
}
