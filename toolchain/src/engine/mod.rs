//! The three ways to run a design, behind one interface.

mod bit_set;
mod jit;
mod rust_hdl;
mod trace;
mod verilator;

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use jit::Jit;
pub(crate) use rust_hdl::{ClockPin, Direct, Drive, Pins};
pub(crate) use trace::{Changes, Trace};
pub(crate) use verilator::Verilated;

use crate::Result;
use crate::netlist::{Hierarchy, PropertyKind, SignalId, SignalRef};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Engine {
    /// The netlist, compiled with Cranelift.
    #[default]
    Jit,
    /// The blocks' own `update` functions: the oracle for the elaborator.
    RustHdl,
    /// The exported Verilog, built by Verilator: the oracle for the export.
    Verilator,
}

impl Engine {
    pub const ALL: [Self; 3] = [Self::Jit, Self::RustHdl, Self::Verilator];

    pub fn name(self) -> &'static str {
        match self {
            Self::Jit => "jit",
            Self::RustHdl => "rust-hdl",
            Self::Verilator => "verilator",
        }
    }
}

impl std::fmt::Display for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Engine {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        (Self::ALL
            .into_iter()
            .find(|engine| engine.name().eq_ignore_ascii_case(name)))
        .ok_or_else(|| format!("unknown engine {name:?}; choose jit, rust-hdl or verilator"))
    }
}

/// An engine may sample a watch in blocks of this many words.
pub(crate) const WORDS_PER_BLOCK: usize = 32;

/// Signals that are read together, into 64-bit words. Each starts a new word.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    pub signals: Vec<SignalRef>,
    /// Where each signal's words start, and lastly their total.
    pub starts: Vec<usize>,
}

impl Watch {
    pub fn new(signals: Vec<SignalRef>, design: &Hierarchy) -> Self {
        let mut starts = vec![0];
        for &at in &signals {
            starts.push(starts[starts.len() - 1] + design.signal(at).width().div_ceil(64));
        }
        Self { signals, starts }
    }

    pub fn words(&self, index: usize) -> Range<usize> {
        self.starts[index]..self.starts[index + 1]
    }

    pub fn buffer(&self) -> Vec<u64> {
        vec![0; self.starts[self.signals.len()]]
    }
}

/// Why a run cannot go on.
pub(crate) enum Stop {
    /// The first of the properties that failed, as its place and its index there.
    Property(usize, usize),
    Evaluation(String),
}

pub(crate) trait Backend {
    /// Drives an input of the top.
    fn set(&mut self, port: SignalId, words: &[u64]);

    /// Prepares to read a set of signals, and returns its number, counting from 0.
    fn watch(&mut self, watch: &Watch) -> Result<usize>;

    /// Reads the settled values of one block of a watch, or more, into a buffer of the watch's
    /// size. Returns the blocks that it has read.
    fn sample(&mut self, watch: usize, block: usize, words: &mut [u64]) -> Range<usize>;

    /// Brings a trace up to the settled values. Unless the engine was built for it, its watch
    /// must be the first, and is read whole.
    fn peek(&mut self, trace: &mut Trace) -> Result<()> {
        let mut words = trace.watch.buffer();
        self.sample(0, 0, &mut words);
        (0..)
            .zip(words)
            .for_each(|(word, value)| trace.set(word, value));
        Ok(())
    }

    /// Ticks, and brings a trace up to the values that the edge saw.
    fn traced_tick(&mut self, trace: &mut Trace) -> Result<(), Stop> {
        self.peek(trace)
            .map_err(|cause| Stop::Evaluation(cause.to_string()))?;
        self.tick()
    }

    /// Checks the properties and gives a rising edge, which happens even if one fails.
    fn tick(&mut self) -> Result<(), Stop>;

    /// The assertions and assumptions that this engine cannot see, with their instances.
    fn unchecked(&self) -> &[String] {
        &[]
    }

    /// Ticks `count` times or until one fails, and counts the edges in `cycle`.
    fn run(&mut self, cycle: &mut u64, count: u64) -> Result<(), Stop> {
        (0..count).try_for_each(|_| {
            *cycle += 1;
            self.tick()
        })
    }
}

/// The assertions and assumptions of a design, for engines that check them from outside.
pub(crate) struct Checks {
    /// Each one's place and index, and the positions of its value and its reset in `watch`.
    checks: Vec<(usize, usize, usize, Option<usize>)>,
    pub watch: Watch,
}

impl Checks {
    pub fn new(design: &Arc<Hierarchy>) -> Self {
        let (mut checks, mut signals) = (Vec::new(), Vec::new());
        for place in 0..design.places.len() {
            let module = design.module(place);
            for (index, property) in module.properties.iter().enumerate() {
                let mut watched = |signal| {
                    signals.push(SignalRef { place, signal });
                    signals.len() - 1
                };
                if property.kind != PropertyKind::Cover {
                    checks.push((
                        place,
                        index,
                        watched(property.holds),
                        module.reset.map(watched),
                    ));
                }
            }
        }
        let watch = Watch::new(signals, design);
        Self { checks, watch }
    }

    pub fn verdict(&self, words: &[u64]) -> Result<(), Stop> {
        let failed = (self.checks.iter()).find(|(_, _, holds, reset)| {
            words[*holds] == 0 && reset.is_none_or(|reset| words[reset] == 0)
        });
        failed.map_or(Ok(()), |&(place, index, ..)| {
            Err(Stop::Property(place, index))
        })
    }
}
