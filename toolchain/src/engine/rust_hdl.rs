//! The engine that calls the blocks' own `update` functions.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rust_hdl::prelude::{Atom, Block, Clock, In, Probe, Signal};
use rustc_hash::FxHashMap;

use super::{Backend, Checks, Stop, WORDS_PER_BLOCK, Watch};
use crate::Result;
use crate::elaborate::literal;
use crate::netlist::{Hierarchy, SignalId};

pub type ClockPin<B> = fn(&mut B) -> &mut Signal<In, Clock>;
pub type Drive<B> = Box<dyn Fn(&mut B, &[u64])>;

/// The typed ways into a block, which `rust_hdl` offers no untyped ones for.
pub struct Pins<B> {
    pub clock: Option<ClockPin<B>>,
    pub inputs: FxHashMap<SignalId, Drive<B>>,
}

pub struct Direct<B> {
    block: Box<B>,
    pins: Pins<B>,
    design: Arc<Hierarchy>,
    checks: Checks,
    /// Each watch's atoms in visiting order, with their words. The checks' come first.
    watches: Vec<Vec<(usize, Range<usize>)>>,
    settled: bool,
    /// A value crosses at least one signal in every pass, so no design needs more than this.
    most_passes: usize,
    failure: Option<String>,
}

impl<B: Block> Direct<B> {
    pub fn new(block: Box<B>, pins: Pins<B>, design: Arc<Hierarchy>) -> Self {
        let signals = (0..design.places.len()).map(|place| design.module(place).signals.len());
        let mut engine = Self {
            block,
            pins,
            checks: Checks::new(&design),
            most_passes: 4 * signals.sum::<usize>() + 16,
            design,
            watches: Vec::new(),
            settled: false,
            failure: None,
        };
        engine.watches.push(engine.atoms(&engine.checks.watch));
        engine
    }

    fn atoms(&self, watch: &Watch) -> Vec<(usize, Range<usize>)> {
        let atom = |(index, &at)| (self.design.atom(at), watch.words(index));
        let mut atoms: Vec<_> = watch.signals.iter().enumerate().map(atom).collect();
        atoms.sort_by_key(|(atom, _)| *atom);
        atoms
    }

    fn settle(&mut self) {
        if std::mem::replace(&mut self.settled, true) || self.failure.is_some() {
            return;
        }
        let quiet = catch_unwind(AssertUnwindSafe(|| {
            (0..self.most_passes).any(|_| {
                self.block.update_all();
                !self.block.has_changed()
            })
        }));
        self.failure = match quiet {
            Ok(true) => None,
            Ok(false) => Some("the signals never settle".to_owned()),
            Err(panic) => Some(match panic.downcast::<String>() {
                Ok(message) => *message,
                Err(panic) => panic
                    .downcast_ref::<&str>()
                    .unwrap_or(&"a block panicked")
                    .to_string(),
            }),
        };
    }

    fn set_clock(&mut self, level: bool) {
        if let Some(clock) = self.pins.clock {
            clock(&mut self.block).next = level.into();
            self.settled = false;
        }
    }

    fn read(&mut self, watch: usize, words: &mut [u64]) {
        self.settle();
        let wanted = &self.watches[watch];
        if !wanted.is_empty() {
            self.block.accept(
                "",
                &mut Reader {
                    wanted,
                    words,
                    atom: 0,
                },
            );
        }
    }
}

impl<B: Block> Backend for Direct<B> {
    fn set(&mut self, port: SignalId, words: &[u64]) {
        self.pins.inputs[&port](&mut self.block, words);
        self.settled = false;
    }

    fn watch(&mut self, watch: &Watch) -> Result<usize> {
        self.watches.push(self.atoms(watch));
        Ok(self.watches.len() - 2)
    }

    fn sample(&mut self, watch: usize, _block: usize, words: &mut [u64]) -> Range<usize> {
        self.read(watch + 1, words);
        0..words.len().div_ceil(WORDS_PER_BLOCK)
    }

    fn tick(&mut self) -> Result<(), Stop> {
        let mut words = self.checks.watch.buffer();
        self.read(0, &mut words);
        self.set_clock(true);
        self.settle();
        self.set_clock(false);
        match &self.failure {
            Some(reason) => Err(Stop::Evaluation(reason.clone())),
            None => self.checks.verdict(&words),
        }
    }
}

struct Reader<'a> {
    wanted: &'a [(usize, Range<usize>)],
    words: &'a mut [u64],
    atom: usize,
}

impl Probe for Reader<'_> {
    fn visit_atom(&mut self, _name: &str, atom: &dyn Atom) {
        while let Some(((_, range), rest)) = self
            .wanted
            .split_first()
            .filter(|(next, _)| next.0 == self.atom)
        {
            let words = &mut self.words[range.clone()];
            words.fill(0);
            if atom.bits() == 1 && atom.vcd() == true.into() {
                words[0] = 1;
            } else if atom.bits() > 1 || atom.vcd() != false.into() {
                let (value, _) = literal(&atom.verilog());
                words
                    .iter_mut()
                    .zip(value.iter_u64_digits())
                    .for_each(|(word, digit)| *word = digit);
            }
            self.wanted = rest;
        }
        self.atom += 1;
    }
}
