//! Gives each group and each call a bit that makes it run, and works out which of those bits
//! a change of each value must set.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{CHUNK, ModuleLayout};
use super::schedule::uses;
use super::share;
use super::tabulate::tabulate;
use super::unit::Units;
use super::work::{Call, Group, TapTable, Update, Work};
use crate::netlist::{ExprId, Exprs, Node};

/// Drives from one source are split by the exact values that they read past this number.
const LARGEST_DRIVE_GROUP: usize = 8;

/// A unit with more groups and calls than this is large.
const MOST_BITS_STRAIGHT: usize = 256;

/// Bits to set in the frame, by the offset of their word.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wakes(pub BTreeMap<usize, u64>);

/// What to set when the value at an offset changes.
pub type WakeTable = Arc<FxHashMap<usize, Wakes>>;

impl Wakes {
    /// Adds bit `bit` of the words that start at `offset`.
    pub fn add(&mut self, offset: usize, bit: usize) {
        *self.0.entry(offset + bit / 64 * 8).or_default() |= 1 << (bit % 64);
    }

    pub fn merge(&mut self, other: &Self, moved_by: usize) {
        (other.0.iter())
            .for_each(|(word, bits)| *self.0.entry(word + moved_by).or_default() |= bits);
    }

    pub fn without(&self, others: &Self) -> Self {
        let left = |(word, bits): (&usize, &u64)| (*word, bits & !others.0.get(word).unwrap_or(&0));
        Self(
            self.0
                .iter()
                .map(left)
                .filter(|(_, bits)| *bits != 0)
                .collect(),
        )
    }
}

/// What a unit's parent needs to know of it.
pub struct Interface {
    /// The offset of the address of the function that this instance runs.
    pub function: usize,
    /// The offset of the bits that say what runs in the coming cycle: the groups, then the calls.
    pub now: usize,
    /// The offset of the bits that collect the same for the cycle after. They follow `now`.
    pub pending: usize,
    /// The offset of a bit for each of `visible`, set when it changes. They follow `pending`.
    pub changes: usize,
    /// The offset of the bits that say what ran when the unit was last called.
    pub ran: usize,
    /// The offset of a bit for each tap, set when it changes.
    pub changed_taps: usize,
    pub visible: Vec<usize>,
    pub wakes: WakeTable,
    pub frame_size: usize,
    inputs: std::ops::Range<usize>,
}

pub struct Program {
    pub exprs: Exprs,
    /// In the order in which they must run.
    pub groups: Vec<Group>,
    /// How many of the first groups fill caches.
    pub caches: usize,
    /// Whether straight code for it would crowd the processor's caches.
    pub is_large: bool,
    pub calls: Vec<Call>,
    pub reset: Option<usize>,
    /// The distance from a register to its next value.
    pub next: usize,
    pub taps: TapTable,
    pub interface: Interface,
}

impl Program {
    /// How many groups and calls there are.
    pub fn bits(&self) -> usize {
        self.groups.len() + self.calls.len()
    }

    pub fn call(&self, bit: usize) -> Option<&Call> {
        self.calls.get(bit.checked_sub(self.groups.len())?)
    }
}

pub fn plan(mut work: Work, layout: &ModuleLayout, units: &Units) -> Program {
    let (inputs, mut free) = (layout.input_bytes(), work.taps.offset(work.taps.count));
    let first_cache = free;
    tabulate(&mut work);
    let caches = share::cache(&mut work, &mut free);
    let mut groups: Vec<Group> = caches
        .into_iter()
        .map(|cache| Group::of(vec![cache]))
        .collect();
    let caches = groups.len();
    groups.append(&mut work.groups);
    groups.extend(group_drives(&mut work));
    let is_large = groups.len() + work.calls.len() > MOST_BITS_STRAIGHT;
    if is_large {
        // Those that are likely to share a loop then share words of bits.
        groups[caches..].sort_by_cached_key(|group| {
            let operations = uses(&work.exprs, group.roots().collect());
            (group.updates.len(), operations.len())
        });
    }

    let bytes = |bits: usize| bits.div_ceil(64) * 8;
    let (function, now) = (free, free + 8);
    let pending = now + bytes(groups.len() + work.calls.len());
    let changes = 2 * pending - now;
    let ran = changes + bytes(work.visible.len());
    let changed_taps = ran + pending - now;
    let mut wakes: FxHashMap<usize, Wakes> = FxHashMap::default();
    for tap in 0..work.taps.count {
        let offset = work.taps.offset(tap);
        wakes.entry(offset).or_default().add(changed_taps, tap);
    }
    let frame_size = (changed_taps + bytes(work.taps.count)).next_multiple_of(CHUNK);
    for (bit, group) in groups.iter().enumerate() {
        for offset in reads(group, &work.exprs) {
            // Registers change at the end of a cycle; inputs and caches within it.
            let at_once = inputs.contains(&offset) || offset >= first_cache;
            wakes
                .entry(offset)
                .or_default()
                .add(if at_once { now } else { pending }, bit);
        }
    }
    for (bit, &offset) in work.visible.iter().enumerate() {
        wakes.entry(offset).or_default().add(changes, bit);
    }
    for (index, call) in work.calls.iter().enumerate() {
        for (offset, inner) in units[call.module].program.interface.inputs() {
            let outer = wakes.entry(call.frame + offset).or_default();
            outer.merge(inner, call.frame);
            outer.add(now, groups.len() + index);
        }
    }
    Program {
        exprs: work.exprs,
        groups,
        caches,
        is_large,
        calls: work.calls,
        reset: work.reset,
        taps: work.taps,
        next: layout.state_size(),
        interface: Interface {
            function,
            ran,
            now,
            pending,
            changes,
            changed_taps,
            frame_size,
            visible: work.visible,
            wakes: Arc::new(wakes),
            inputs,
        },
    }
}

impl Interface {
    /// The inputs that anything in the unit reads, and what they wake.
    fn inputs(&self) -> impl Iterator<Item = (usize, &Wakes)> {
        self.inputs
            .clone()
            .filter_map(|offset| Some((offset, self.wakes.get(&offset)?)))
    }
}

/// Puts together the drives that are likely to change together.
fn group_drives(work: &mut Work) -> Vec<Group> {
    type ByReads = BTreeMap<BTreeSet<usize>, Vec<Update>>;
    let mut by_holders: BTreeMap<BTreeSet<Option<usize>>, ByReads> = BTreeMap::new();
    for drive in work.drives.drain(..) {
        let read = leaves(vec![drive.value], &work.exprs);
        let holders = read
            .iter()
            .map(|offset| work.holders.get(offset).copied())
            .collect();
        by_holders
            .entry(holders)
            .or_default()
            .entry(read)
            .or_default()
            .push(drive);
    }
    let groups = |by_reads: ByReads| match by_reads.len() {
        n if n <= LARGEST_DRIVE_GROUP => vec![by_reads.into_values().flatten().collect()],
        _ => by_reads.into_values().collect::<Vec<_>>(),
    };
    by_holders
        .into_values()
        .flat_map(groups)
        .map(Group::of)
        .collect()
}

/// The offsets that a group reads. A register that only holds its value is not read.
fn reads(group: &Group, exprs: &Exprs) -> BTreeSet<usize> {
    let mut roots: Vec<ExprId> = group.roots().skip(group.updates.len()).collect();
    for update in &group.updates {
        let (mut pending, mut seen) = (vec![update.value], FxHashSet::default());
        while let Some(id) = pending.pop() {
            match *exprs.node(id) {
                _ if Some(id) == update.idle || !seen.insert(id) => {}
                Node::Mux(test, a, b) => {
                    roots.push(test);
                    pending.extend([a, b]);
                }
                _ => roots.push(id),
            }
        }
    }
    leaves(roots, exprs)
}

fn leaves(roots: Vec<ExprId>, exprs: &Exprs) -> BTreeSet<usize> {
    let offset = |id| match exprs.node(id) {
        Node::Signal(offset) => Some(*offset),
        _ => None,
    };
    uses(exprs, roots).into_keys().filter_map(offset).collect()
}
