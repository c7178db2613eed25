//! A port's requests to its machine, and the machine's part in random traffic.

use uncore_cells::prelude::Packed;
use uncore_harness::{Pin, Pins, Random};

/// A value as the number on its port.
pub fn number(value: impl Packed) -> u128 {
    let mut words = [0; 2];
    value.pack(&mut words, 0);
    u128::from(words[1]) << 64 | u128::from(words[0])
}

pub fn value<T: Packed>(number: u128) -> T {
    T::unpack(&[number as u64, (number >> 64) as u64], 0)
}

#[derive(Clone, Copy)]
pub struct Offer {
    /// The first cycle in which it shows.
    pub from: u64,
    pub word: u128,
    pub has_answer: bool,
}

#[derive(Clone)]
pub struct Exchange {
    valid: Pin,
    ready: Pin,
    word: Pin,
    pub offer: Option<Offer>,
    owed: bool,
    /// The percent chance that the machine takes a request, or answers one, in a cycle.
    pub rate: u64,
}

impl Exchange {
    pub fn new(valid: Pin, ready: Pin, word: Pin) -> Self {
        Self {
            valid,
            ready,
            word,
            offer: None,
            owed: false,
            rate: 50,
        }
    }

    fn shown(&self, now: u64) -> Option<Offer> {
        self.offer.filter(|offer| offer.from <= now)
    }

    pub fn is_idle(&self) -> bool {
        self.offer.is_none() && !self.owed
    }

    /// Predicts the request, and says whether its exchange ends in this cycle.
    pub fn cycle(&mut self, now: u64, pins: &mut Pins, answered: bool) -> bool {
        pins.set(self.valid, self.shown(now).is_some());
        let mut ends = answered;
        if let Some(offer) = self.shown(now) {
            pins.set(self.word, offer.word);
            if pins.is(self.ready) {
                (self.offer, self.owed) = (None, true);
                ends |= !offer.has_answer;
            }
        }
        self.owed &= !ends;
        ends
    }

    /// Chooses `ready`, and whether the machine answers in the cycle `now`.
    pub fn stimulate(&self, now: u64, random: &mut Random, pins: &mut Pins) -> bool {
        pins.set(self.ready, random.chance(self.rate));
        let asked = pins.is(self.ready) && self.shown(now).is_some_and(|offer| offer.has_answer);
        (asked || self.owed) && random.chance(self.rate)
    }
}

/// One of `places`, often with one of its `width` bits inverted, or else any address.
pub fn address_near(places: &[u64], width: usize, random: &mut Random) -> u64 {
    match random.below(8) {
        0..3 => random.pick(places),
        3..5 => random.pick(places) ^ 1 << random.index(width),
        _ => random.bits(width),
    }
}

/// Mostly all of `count` strobes, and sometimes all but one, or any.
pub fn strobes(count: usize, random: &mut Random) -> u64 {
    let all = (1 << count) - 1;
    match random.below(16) {
        0 => random.bits(count),
        1 => all ^ 1 << random.index(count),
        _ => all,
    }
}
