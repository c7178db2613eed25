//! The sizes of a quad, and the fields of an address that follow from them.

use crate::OFFSET;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consistency {
    /// Each access is complete before the next starts.
    Sequential,
    /// Writes are posted, and later reads of other words pass them.
    Release,
}

impl Consistency {
    /// The accesses that a processor can have in its cache at once.
    pub fn lanes(self) -> usize {
        match self {
            Self::Sequential => 1,
            Self::Release => 2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct QuadShape {
    /// 1 to 4.
    pub cpus: usize,
    pub consistency: Consistency,
    /// A line has 2^`line_bits` words, from 2 to 16.
    pub line_bits: usize,
    /// A processor's cache has 2^`index_bits` lines, at least 2.
    pub index_bits: usize,
    /// The machine has `homes` nodes, numbered from `first_home`, of 2^`memory_bits` words each.
    pub first_home: usize,
    pub homes: usize,
    pub memory_bits: usize,
}

impl QuadShape {
    /// The bits that can be high in an address that exists. The others are never stored.
    pub(crate) fn address_mask(self) -> u64 {
        let homes = (self.first_home + self.homes).next_power_of_two() as u64 - 1;
        homes << OFFSET | ((1 << self.memory_bits) - 1)
    }

    pub(crate) fn beat_mask(self) -> u64 {
        (1 << self.line_bits) - 1
    }

    pub(crate) fn line_mask(self) -> u64 {
        self.address_mask() & !self.beat_mask()
    }

    /// The bits that choose a line's place in a cache.
    pub(crate) fn index_mask(self) -> u64 {
        ((1 << self.index_bits) - 1) << self.line_bits
    }

    pub(crate) fn tag_mask(self) -> u64 {
        self.line_mask() & !self.index_mask()
    }
}

/// A mask as its lowest eight ones and the rest. Eight bits are compared in two levels of logic.
pub(crate) fn halves(mask: u64) -> (u64, u64) {
    let rest = (0..8).fold(mask, |rest, _| rest & rest.wrapping_sub(1));
    (mask ^ rest, rest)
}
