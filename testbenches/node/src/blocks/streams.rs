//! The bench's ends of valid/ready streams.

use uncore_toolchain::prelude::{Bit, Packed};
use uncore_toolchain::{Input, Output, Sim};

/// Offers words to a block.
pub struct Source<T> {
    pub valid: Input<Bit>,
    pub data: Input<T>,
    pub ready: Output<Bit>,
    pub offer: Option<T>,
}

/// Takes words from a block. Like the blocks' own arbiters, it is ready only for a word that
/// it has seen on offer.
pub struct Sink<T> {
    pub valid: Output<Bit>,
    pub data: Output<T>,
    pub ready: Input<Bit>,
    pub seen: bool,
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
            seen: false,
            takes: false,
        }
    };
}

pub(crate) use {sink, source};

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
    pub fn drive(&mut self, sim: &mut Sim, stalls: bool) {
        self.takes = self.seen && !stalls;
        sim.set(self.ready, self.takes);
    }

    /// The word that the coming edge takes.
    pub fn observe(&mut self, sim: &mut Sim) -> Option<T> {
        let valid = sim.get(self.valid);
        self.seen = valid && !self.takes;
        (valid && self.takes).then(|| sim.get(self.data))
    }
}
