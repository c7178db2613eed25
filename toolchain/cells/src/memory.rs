use std::collections::HashMap;

use rust_hdl::prelude::*;

use crate::origin::{Origin, publish};

/// A synchronous memory with one read port and one write port, which infers block RAM.
///
/// - Latency: `read_data` changes on the edge at which `read_enable` is high, and holds.
/// - A read of the address being written gives the old data.
/// - Reset: none. Simulation starts from zeros; hardware must clear what it relies on.
#[derive(LogicBlock)]
pub struct Memory<T: Synth, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub write_enable: Signal<In, Bit>,
    pub write_address: Signal<In, Bits<A>>,
    pub write_data: Signal<In, T>,
    pub read_enable: Signal<In, Bit>,
    pub read_address: Signal<In, Bits<A>>,
    pub read_data: Signal<Out, T>,
    _address_bits: usize,
    _may_collide: bool,
    _words: HashMap<u64, T>,
}

impl<T: Synth, const A: usize> Memory<T, A> {
    /// A memory of 2^`address_bits` words, which ignores the address bits above those.
    /// Elaboration refuses a count outside 1 to `A`.
    pub fn new(address_bits: usize) -> Self {
        Self {
            clock: Signal::default(),
            write_enable: Signal::default(),
            write_address: Signal::default(),
            write_data: Signal::default(),
            read_enable: Signal::default(),
            read_address: Signal::default(),
            read_data: Signal::default(),
            _address_bits: address_bits,
            _may_collide: true,
            _words: HashMap::new(),
        }
    }

    /// Private, so that it always comes with `LeanMemory`'s assertion.
    pub(crate) fn without_collisions(mut self) -> Self {
        self._may_collide = false;
        self
    }

    fn word(&self, address: Bits<A>) -> u64 {
        address.to_u64() % (1 << self._address_bits)
    }
}

impl<T: Synth, const A: usize> Default for Memory<T, A> {
    fn default() -> Self {
        Self::new(A)
    }
}

impl<T: Synth, const A: usize> Logic for Memory<T, A> {
    fn update(&mut self) {
        if !self.clock.pos_edge() {
            return;
        }
        if self.read_enable.val() {
            let stored = self._words.get(&self.word(self.read_address.val()));
            self.read_data.next = stored.copied().unwrap_or_default();
        }
        if self.write_enable.val() {
            let word = self.word(self.write_address.val());
            self._words.insert(word, self.write_data.val());
        }
    }

    fn timing(&self) -> Vec<TimingInfo> {
        publish(Origin::Memory {
            address_bits: self._address_bits,
            may_collide: self._may_collide,
        })
    }
}
