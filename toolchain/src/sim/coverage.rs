//! What a run has exercised, named by block so that instances and runs merge.

use std::collections::{BTreeMap, BTreeSet};

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::engine::Watch;
use crate::netlist::walk::{self, Step};
use crate::netlist::{
    Driver, ExprId, Exprs, Hierarchy, Module, Node, PropertyKind, Role, SignalId, SignalRef, Type,
};

/// Each point, with how often it was hit: zero if never. Cycles in reset do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// `Block.property`, in cycles.
    pub covers: BTreeMap<String, u64>,
    /// `Block.register: State`, in cycles.
    pub states: BTreeMap<String, u64>,
    /// `Block.register: From -> To`, for the changes that the register's logic spells out.
    pub transitions: BTreeMap<String, u64>,
    /// `Block.signal[bit] rises` and `falls`, for ports and registers, in instances and runs.
    pub toggles: BTreeMap<String, u64>,
}

impl Coverage {
    pub fn merge(&mut self, other: &Self) {
        let all = [
            &mut self.covers,
            &mut self.states,
            &mut self.transitions,
            &mut self.toggles,
        ];
        for (own, (_, others)) in all.into_iter().zip(other.kinds()) {
            for (point, hits) in others {
                *own.entry(point.clone()).or_default() += hits;
            }
        }
    }

    /// The four kinds of point, by name.
    pub fn kinds(&self) -> [(&'static str, &BTreeMap<String, u64>); 4] {
        [
            ("covers", &self.covers),
            ("states", &self.states),
            ("transitions", &self.transitions),
            ("toggles", &self.toggles),
        ]
    }
}

pub struct Collector {
    watch: Watch,
    last: Option<Vec<u64>>,
    /// The bits that have risen, and that have fallen.
    toggled: [Vec<u64>; 2],
    covers: Vec<Counted<u64>>,
    /// How often each state followed each other: `from * variants + to`.
    machines: Vec<(Counted<Vec<u64>>, usize)>,
}

struct Counted<T> {
    at: SignalRef,
    word: usize,
    reset: Option<usize>,
    hits: T,
}

impl Collector {
    /// Cover points, resets, and the hardware's ports and registers.
    pub fn signals(design: &Hierarchy) -> Vec<SignalRef> {
        let synthesized = design.netlist.synthesized();
        let mut signals = Vec::new();
        for (place, details) in design.places.iter().enumerate() {
            let module = design.module(place);
            let wanted = design.own_signals(place).filter(|(at, signal)| {
                let is_state = matches!(signal.driver, Driver::Register(_));
                let toggles =
                    (is_state || signal.role != Role::Internal) && signal.ty != Type::Clock;
                (toggles && synthesized[details.module].signals[at.signal])
                    || module.reset == Some(at.signal)
                    || cover_name(module, at.signal).is_some()
            });
            signals.extend(wanted.map(|(at, _)| at));
        }
        signals
    }

    pub fn new(design: &Hierarchy, watch: &Watch) -> Self {
        let words: FxHashMap<SignalRef, usize> = (watch.signals.iter().copied())
            .zip(watch.starts.iter().copied())
            .collect();
        let (mut covers, mut machines) = (Vec::new(), Vec::new());
        for &at in &watch.signals {
            let (module, signal, word) = (design.module(at.place), design.signal(at), words[&at]);
            let reset = module
                .reset
                .map(|signal| words[&SignalRef { signal, ..at }]);
            if cover_name(module, at.signal).is_some() {
                covers.push(Counted {
                    at,
                    word,
                    reset,
                    hits: 0,
                });
            } else if let (Driver::Register(_), Type::Enum(_)) = (&signal.driver, &signal.ty) {
                let codes = 1 << signal.width();
                machines.push((
                    Counted {
                        at,
                        word,
                        reset,
                        hits: vec![0; codes * codes],
                    },
                    codes,
                ));
            }
        }
        Self {
            last: None,
            toggled: [watch.buffer(), watch.buffer()],
            watch: watch.clone(),
            covers,
            machines,
        }
    }

    pub fn observe(&mut self, words: &[u64]) {
        let running =
            |sample: &[u64], reset: Option<usize>| reset.is_none_or(|reset| sample[reset] == 0);
        for cover in self
            .covers
            .iter_mut()
            .filter(|cover| running(words, cover.reset))
        {
            cover.hits += words[cover.word];
        }
        let Some(last) = &mut self.last else {
            self.last = Some(words.to_vec());
            return;
        };
        for (machine, codes) in self
            .machines
            .iter_mut()
            .filter(|(machine, _)| running(last, machine.reset))
        {
            machine.hits[last[machine.word] as usize * *codes + words[machine.word] as usize] += 1;
        }
        let [rose, fell] = &mut self.toggled;
        for (((old, new), rose), fell) in last.iter_mut().zip(words).zip(rose).zip(fell) {
            *rose |= !*old & new;
            *fell |= *old & !new;
            *old = *new;
        }
    }

    pub fn report(&self, design: &Hierarchy) -> Coverage {
        let mut coverage = Coverage::default();
        let title = |at: SignalRef| {
            format!(
                "{}.{}",
                design.module(at.place).block,
                design.signal(at).source
            )
        };
        for cover in &self.covers {
            let name = title(cover.at).trim_end_matches(".holds").to_owned();
            *coverage.covers.entry(name).or_default() += cover.hits;
        }
        let mut written: FxHashMap<(usize, SignalId), BTreeSet<(usize, usize)>> =
            FxHashMap::default();
        for (machine, codes) in &self.machines {
            let Type::Enum(states) = &design.signal(machine.at).ty else {
                continue;
            };
            let (name, variants) = (title(machine.at), &states.variants);
            let written = (written
                .entry((design.places[machine.at.place].module, machine.at.signal)))
            .or_insert_with(|| {
                transitions(
                    design.module(machine.at.place),
                    machine.at.signal,
                    variants.len(),
                )
            });
            for (from, state) in variants.iter().enumerate() {
                let row = &machine.hits[from * codes..][..variants.len()];
                *coverage
                    .states
                    .entry(format!("{name}: {state}"))
                    .or_default() += row.iter().sum::<u64>();
                for (to, &hits) in row.iter().enumerate() {
                    if from != to && (hits > 0 || written.contains(&(from, to))) {
                        let point = format!("{name}: {state} -> {}", variants[to]);
                        *coverage.transitions.entry(point).or_default() += hits;
                    }
                }
            }
        }
        // Count by module first: names are made once, not for each instance.
        let mut toggles: BTreeMap<_, (SignalRef, Vec<[u64; 2]>)> = BTreeMap::new();
        for (&at, &start) in self.watch.signals.iter().zip(&self.watch.starts) {
            if cover_name(design.module(at.place), at.signal).is_none() {
                let (_, counts) = (toggles.entry((design.places[at.place].module, at.signal)))
                    .or_insert_with(|| (at, vec![[0; 2]; design.signal(at).width()]));
                for (bit, counts) in counts.iter_mut().enumerate() {
                    for (count, bits) in counts.iter_mut().zip(&self.toggled) {
                        *count += (bits[start + bit / 64] >> (bit % 64)) & 1;
                    }
                }
            }
        }
        for (at, counts) in toggles.into_values() {
            let name = title(at);
            for (bit, counts) in counts.into_iter().enumerate() {
                for (edge, count) in ["rises", "falls"].into_iter().zip(counts) {
                    *coverage
                        .toggles
                        .entry(format!("{name}[{bit}] {edge}"))
                        .or_default() += count;
                }
            }
        }
        coverage
    }
}

fn cover_name(module: &Module, signal: SignalId) -> Option<&str> {
    (module.properties.iter())
        .find(|property| property.holds == signal && property.kind == PropertyKind::Cover)
        .map(|property| property.name.as_str())
}

/// The pairs of states between which a register's logic can choose, out of reset: with the
/// register fixed at each state in turn, the constants left in its next value.
fn transitions(module: &Module, register: SignalId, states: usize) -> BTreeSet<(usize, usize)> {
    let Driver::Register(cell) = &module.signals[register].driver else {
        return BTreeSet::new();
    };
    let mut pairs = BTreeSet::new();
    for from in 0..states {
        let mut exprs = Exprs::default();
        let mut done: FxHashMap<ExprId, ExprId> = FxHashMap::default();
        let step = |id: ExprId, done: &FxHashMap<ExprId, ExprId>| {
            let (node, width) = (module.exprs.node(id), module.exprs.width(id));
            match *node {
                Node::Signal(signal) if signal == register => {
                    Step::Done(exprs.constant(from, width))
                }
                Node::Signal(signal) if module.reset == Some(signal) => Step::Done(exprs.zero(1)),
                Node::Signal(signal)
                    if let Driver::Logic(value) = module.signals[signal].driver =>
                {
                    walk::missing(done, [value]).unwrap_or_else(|| Step::Done(done[&value]))
                }
                _ => walk::missing(done, node.operands()).unwrap_or_else(|| {
                    Step::Done(exprs.add(node.map(|operand| done[&operand]), width))
                }),
            }
        };
        walk::evaluate(cell.next, &mut done, step).expect("loops are refused");
        let mut chosen = vec![false; exprs.ids().len()];
        chosen[done[&cell.next]] = true;
        for id in exprs.ids().rev() {
            match exprs.node(id) {
                _ if !chosen[id] => {}
                &Node::Mux(_, a, b) => (chosen[a], chosen[b]) = (true, true),
                Node::Const(to, _) => pairs.extend(to.to_usize().map(|to| (from, to))),
                _ => {}
            }
        }
    }
    pairs
}
