use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A seeded source of choices, the same on every machine.
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A number from 0 to `count - 1`.
    pub fn below(&mut self, count: u64) -> u64 {
        self.0.random_range(0..count)
    }

    pub fn index(&mut self, count: usize) -> usize {
        self.below(count as u64) as usize
    }

    pub fn chance(&mut self, percent: u64) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.index(choices.len())]
    }

    /// A word of 1 to 64 bits, now and then all zeros, all ones or a single one.
    pub fn bits(&mut self, width: usize) -> u64 {
        self.wide_bits(width) as u64
    }

    /// Likewise, of 1 to 128 bits.
    pub fn wide_bits(&mut self, width: usize) -> u128 {
        let word = match self.below(32) {
            0 => 0,
            1 => u128::MAX,
            2 => 1 << self.index(width),
            _ => self.0.random(),
        };
        word & (u128::MAX >> (128 - width))
    }
}
