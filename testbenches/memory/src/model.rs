//! What a memory holds: each word's value, and which of its stored bits are inverted.

use std::collections::HashMap;

#[derive(Clone, Copy, Default)]
pub struct Word {
    value: u64,
    flips: u128,
}

/// What a read of one word must give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// None if it failed.
    pub value: Option<u64>,
    pub corrected: bool,
}

#[derive(Default)]
pub struct Contents(HashMap<u64, Word>);

impl Contents {
    pub fn write(&mut self, address: u64, value: u64) {
        self.0.insert(address, Word { value, flips: 0 });
    }

    pub fn flip(&mut self, address: u64, bit: u64) {
        self.0.entry(address).or_default().flips ^= 1 << bit;
    }

    /// None if a half has three wrong bits or more, of which the code promises nothing.
    pub fn read(&self, address: u64) -> Option<Reading> {
        let Word { value, flips } = self.0.get(&address).copied().unwrap_or_default();
        let low_half = 0x7F << 64 | 0xFFFF_FFFF;
        let wrong = [flips & low_half, flips & !low_half].map(u128::count_ones);
        wrong.iter().all(|&count| count <= 2).then(|| Reading {
            value: (!wrong.contains(&2)).then_some(value),
            corrected: wrong.contains(&1),
        })
    }
}
