//! The bench's ends of valid/ready streams.

use std::fmt::Debug;

use uncore_harness::{Check, Mismatch};
use uncore_toolchain::prelude::{Bit, Packed};
use uncore_toolchain::{Input, Output, Sim};

/// Offers words to a block.
#[derive(Clone)]
pub struct Source<T> {
    pub valid: Input<Bit>,
    pub data: Input<T>,
    pub ready: Output<Bit>,
    pub offer: Option<T>,
}

/// Takes words from a block, and checks that each stays on offer until then.
#[derive(Clone)]
pub struct Sink<T> {
    pub valid: Output<Bit>,
    pub data: Output<T>,
    pub ready: Input<Bit>,
    /// The word that was on offer in the last cycle, and not taken.
    pub seen: Option<T>,
    pub takes: bool,
}

macro_rules! source {
    ($wiring:expr, |$b:ident| $stream:expr) => {
        $crate::blocks::streams::Source {
            valid: $wiring.input(move |$b| &mut $stream.valid),
            data: $wiring.input(move |$b| &mut $stream.data),
            ready: $wiring.output(move |$b| &$stream.ready),
            offer: None,
        }
    };
}

macro_rules! sink {
    ($wiring:expr, |$b:ident| $stream:expr) => {
        $crate::blocks::streams::Sink {
            valid: $wiring.output(move |$b| &$stream.valid),
            data: $wiring.output(move |$b| &$stream.data),
            ready: $wiring.input(move |$b| &mut $stream.ready),
            seen: None,
            takes: false,
        }
    };
}

pub(crate) use {sink, source};

/// Compares what a port shows with what it should.
pub fn expect<T: PartialEq + Debug>(what: &str, expected: T, actual: T) -> Check {
    if expected == actual {
        return Ok(());
    }
    let [expected, actual] = [expected, actual].map(|value| format!("{value:X?}"));
    Err(Mismatch::new(what, expected, actual))
}

impl<T: Packed> Source<T> {
    pub fn drive(&self, sim: &mut Sim) {
        sim.set(self.valid, self.offer.is_some());
        if let Some(word) = self.offer {
            sim.set(self.data, word);
        }
    }

    /// The word that the coming edge takes.
    pub fn observe(&mut self, sim: &mut Sim) -> Option<T> {
        self.offer.take_if(|_| sim.get(self.ready))
    }
}

impl<T: Packed> Sink<T> {
    /// Like the blocks' own arbiters, it is ready only for a word that it has seen on offer.
    pub fn drive(&mut self, sim: &mut Sim, stalls: bool) {
        self.drive_eagerly(sim, stalls || self.seen.is_none());
    }

    pub fn drive_eagerly(&mut self, sim: &mut Sim, stalls: bool) {
        self.takes = !stalls;
        sim.set(self.ready, self.takes);
    }

    /// The word that the coming edge takes.
    pub fn observe(&mut self, sim: &mut Sim) -> Result<Option<T>, Mismatch> {
        let offer = sim.get(self.valid).then(|| sim.get(self.data));
        if self.seen.is_some() {
            expect("a word that waits to be taken", self.seen, offer)?;
        }
        self.seen = offer.filter(|_| !self.takes);
        Ok(offer.filter(|_| self.takes))
    }
}
