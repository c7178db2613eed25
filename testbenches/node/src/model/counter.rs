//! A fetch-and-increment register.

use rustc_hash::FxHashSet;
use uncore_harness::Value;

use super::Verdict;

#[derive(Clone, Default)]
pub struct Counter {
    /// The last value set, and the increments begun and ended since.
    base: u32,
    begun: u32,
    ended: u32,
    given: FxHashSet<u32>,
    under_way: usize,
    /// Accesses begun so far, by which a write can tell that it was alone.
    accesses: u64,
    /// A write raced with another access, or may have been lost.
    unknown: bool,
}

/// What an access must remember from its start.
#[derive(Clone, Copy, Default)]
pub struct Before {
    ended: u32,
    accesses: u64,
    alone: bool,
}

impl Counter {
    pub fn begin(&mut self, sets: bool) -> Before {
        self.unknown |= sets;
        self.begun += 1;
        self.under_way += 1;
        self.accesses += 1;
        Before {
            ended: self.ended,
            accesses: self.accesses,
            alone: self.under_way == 1,
        }
    }

    pub fn set(&mut self, before: Before, value: u64, landed: bool) {
        self.under_way -= 1;
        if landed && before.alone && before.accesses == self.accesses {
            *self = Self {
                base: value as u32,
                accesses: self.accesses,
                ..Self::default()
            };
        }
    }

    /// Every increment that had ended must count, none that has not begun may, and no two may
    /// get the same value.
    pub fn increment(&mut self, before: Before, result: &Value, lossy: bool) -> Verdict {
        self.under_way -= 1;
        let &Value::Number(old) = result else {
            return if lossy {
                Ok(())
            } else {
                Err("a number".to_owned())
            };
        };
        self.ended += 1;
        let count = (old as u32).wrapping_sub(self.base);
        let fits = old >> 32 == 0 && (before.ended..self.begun).contains(&count);
        if self.unknown || (fits && self.given.insert(count)) {
            return Ok(());
        }
        let [first, last] =
            [before.ended, self.begun - 1].map(|count| self.base.wrapping_add(count));
        Err(format!(
            "a value from {first} to {last} that nobody else has had"
        ))
    }

    pub fn rest(&mut self) {
        self.given.clear();
    }
}
