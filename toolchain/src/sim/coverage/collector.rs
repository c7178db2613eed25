//! Counts coverage from the changes in a trace, so that what holds still costs nothing.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Coverage;
use super::transitions::transitions;
use crate::engine::Changes;
use crate::netlist::{Driver, Hierarchy, Module, PropertyKind, Role, SignalId, SignalRef, Type};

#[derive(Default)]
pub struct Collector {
    /// The signals to trace. One that only copies another is left out.
    sources: Vec<SignalRef>,
    words: Vec<Word>,
    /// The hardware's ports and registers, with their first words.
    toggling: Vec<(SignalRef, usize)>,
    counters: Vec<Counter>,
    /// For each word, the counters that depend on it.
    listeners: Vec<Vec<usize>>,
    cycles: u64,
}

#[derive(Clone, Copy, Default)]
struct Word {
    last: u64,
    /// The bits that have risen, and that have fallen.
    toggled: [u64; 2],
    has_listeners: bool,
}

/// A state register, or a cover point with its two states.
struct Counter {
    at: SignalRef,
    word: usize,
    reset: Option<usize>,
    /// The present state, unless in reset, and the cycle in which it began.
    state: Option<usize>,
    since: u64,
    /// The cycles spent in each state before that.
    stays: Vec<u64>,
    /// How often each state followed each other: `from * stays.len() + to`.
    moves: Vec<u64>,
}

impl Counter {
    fn update(&mut self, cycle: u64, words: &[u64]) {
        let new = words[self.word] as usize;
        // Its value and its reset may both have changed.
        if let Some(old) = self.state.filter(|_| cycle > self.since) {
            self.stays[old] += cycle - self.since;
            self.moves[old * self.stays.len() + new] += 1;
        }
        let running = self.reset.is_none_or(|reset| words[reset] == 0);
        (self.state, self.since) = (running.then_some(new), cycle);
    }

    fn cycles_in(&self, state: usize, now: u64) -> u64 {
        self.stays[state]
            + if self.state == Some(state) {
                now - self.since
            } else {
                0
            }
    }
}

impl Collector {
    pub fn new(design: &Hierarchy) -> Self {
        let synthesized = design.netlist.synthesized();
        let mut collector = Self::default();
        let mut first_words: FxHashMap<SignalRef, usize> = FxHashMap::default();
        let mut trace = |collector: &mut Self, at: SignalRef| {
            *first_words
                .entry(design.source(at))
                .or_insert_with_key(|&source| {
                    let first = collector.words.len();
                    collector.sources.push(source);
                    collector.words.resize(
                        first + design.signal(at).width().div_ceil(64),
                        Word::default(),
                    );
                    first
                })
        };
        for (place, details) in design.places.iter().enumerate() {
            let module = design.module(place);
            for (at, signal) in design.own_signals(place) {
                let is_state = matches!(signal.driver, Driver::Register(_));
                let toggles = (is_state || signal.role != Role::Internal)
                    && signal.ty != Type::Clock
                    && synthesized[details.module].signals[at.signal];
                if toggles {
                    let word = trace(&mut collector, at);
                    collector.toggling.push((at, word));
                }
                if (toggles && is_state && matches!(signal.ty, Type::Enum(_)))
                    || is_cover(module, at.signal)
                {
                    let codes = 1 << signal.width();
                    let counter = Counter {
                        at,
                        word: trace(&mut collector, at),
                        reset: module
                            .reset
                            .map(|signal| trace(&mut collector, SignalRef { place, signal })),
                        state: None,
                        since: 0,
                        stays: vec![0; codes],
                        moves: vec![0; codes * codes],
                    };
                    collector.counters.push(counter);
                }
            }
        }
        collector.listeners = vec![Vec::new(); collector.words.len()];
        for (index, counter) in collector.counters.iter().enumerate() {
            for word in counter.reset.into_iter().chain([counter.word]) {
                collector.listeners[word].push(index);
                collector.words[word].has_listeners = true;
            }
        }
        collector
    }

    pub fn signals(&self) -> Vec<SignalRef> {
        self.sources.clone()
    }

    /// Counts a cycle, from the changes of [`Self::signals`].
    pub fn observe(&mut self, changes: Changes) {
        let words = changes.words;
        match self.cycles {
            0 => (0..words.len()).for_each(|index| self.change(index, words)),
            _ => changes.places().for_each(|index| self.change(index, words)),
        }
        self.cycles += 1;
    }

    #[inline]
    fn change(&mut self, index: usize, words: &[u64]) {
        let (word, new) = (&mut self.words[index], words[index]);
        if self.cycles > 0 {
            word.toggled[0] |= !word.last & new;
            word.toggled[1] |= word.last & !new;
        }
        word.last = new;
        if word.has_listeners {
            for &counter in &self.listeners[index] {
                self.counters[counter].update(self.cycles, words);
            }
        }
    }

    pub fn report(&self, design: &Hierarchy) -> Coverage {
        let mut coverage = Coverage::default();
        let mut written: FxHashMap<(usize, SignalId), BTreeSet<(usize, usize)>> =
            FxHashMap::default();
        for counter in &self.counters {
            let (at, name) = (counter.at, title(design, counter.at));
            let Type::Enum(states) = &design.signal(at).ty else {
                let name = name.trim_end_matches(".holds").to_owned();
                *coverage.covers.entry(name).or_default() += counter.cycles_in(1, self.cycles);
                continue;
            };
            let variants = &states.variants;
            let written = (written.entry((design.places[at.place].module, at.signal)))
                .or_insert_with(|| transitions(design.module(at.place), at.signal, variants.len()));
            for (from, state) in variants.iter().enumerate() {
                *coverage
                    .states
                    .entry(format!("{name}: {state}"))
                    .or_default() += counter.cycles_in(from, self.cycles);
                let row = &counter.moves[from * counter.stays.len()..][..variants.len()];
                for (to, &hits) in row.iter().enumerate() {
                    if from != to && (hits > 0 || written.contains(&(from, to))) {
                        let point = format!("{name}: {state} -> {}", variants[to]);
                        *coverage.transitions.entry(point).or_default() += hits;
                    }
                }
            }
        }
        coverage.toggles = self.toggles(design);
        coverage
    }

    fn toggles(&self, design: &Hierarchy) -> BTreeMap<String, u64> {
        // Count by name first: a name is made once, not for each instance.
        let mut signals: BTreeMap<(&str, &str), Vec<[u64; 2]>> = BTreeMap::new();
        for &(at, first) in &self.toggling {
            let signal = design.signal(at);
            let counts = signals
                .entry((&design.module(at.place).block, &signal.source))
                .or_default();
            counts.resize(counts.len().max(signal.width()), [0; 2]);
            for (bit, counts) in counts[..signal.width()].iter_mut().enumerate() {
                for (count, bits) in counts.iter_mut().zip(self.words[first + bit / 64].toggled) {
                    *count += (bits >> (bit % 64)) & 1;
                }
            }
        }
        let mut toggles = Vec::new();
        for ((block, signal), counts) in signals {
            for (bit, [rises, falls]) in counts.into_iter().enumerate() {
                let name = format!("{block}.{signal}[{bit}]");
                toggles.extend([
                    ([&name, " falls"].concat(), falls),
                    (name + " rises", rises),
                ]);
            }
        }
        BTreeMap::from_iter(toggles)
    }
}

fn title(design: &Hierarchy, at: SignalRef) -> String {
    format!(
        "{}.{}",
        design.module(at.place).block,
        design.signal(at).source
    )
}

fn is_cover(module: &Module, signal: SignalId) -> bool {
    (module.properties.iter())
        .any(|property| property.holds == signal && property.kind == PropertyKind::Cover)
}
