//! Follows many signals through every cycle, at a cost in proportion to what happens.
//!
//! A *tap* is a word in a unit's frame, in which a group leaves a signal's value whenever it
//! runs. After a cycle, only the taps of the groups that ran can have changed.

use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::program::Program;
use super::unit::Units;
use super::work::Target;
use crate::engine::{Trace, Watch};
use crate::netlist::{Hierarchy, ModuleId, SignalId};

/// For each module, its signals that are traced in any instance, in ascending order.
pub fn tapped(design: &Hierarchy, watch: &Watch) -> Vec<Vec<SignalId>> {
    let modules = design.netlist.modules.iter();
    let mut marks: Vec<Vec<bool>> = modules
        .map(|module| vec![false; module.signals.len()])
        .collect();
    for at in &watch.signals {
        marks[design.places[at.place].module][at.signal] = true;
    }
    let marked = |marks: Vec<bool>| (0..marks.len()).filter(|&signal| marks[signal]).collect();
    marks.into_iter().map(marked).collect()
}

/// An instance of a unit: its module, and the start of its frame.
type Owner = (ModuleId, usize);

#[derive(Default)]
pub struct Taps(FxHashMap<Owner, Instance>);

struct Instance {
    /// Each tap's offset in the whole frame and its word in the trace, sorted by group.
    taps: Vec<(u32, u32)>,
    /// Where each group's taps start, and lastly their total.
    starts: Vec<u32>,
}

/// The group that fills each tap.
fn fillers(program: &Program) -> FxHashMap<usize, usize> {
    let mut fillers = FxHashMap::default();
    for (bit, group) in program.groups.iter().enumerate() {
        for update in &group.updates {
            if let Target::Tap(offset) = update.target {
                fillers.insert(offset, bit);
            }
        }
    }
    fillers
}

impl Taps {
    /// `frames` has, for each place that is a unit, the start of its frame.
    pub fn new(design: &Hierarchy, watch: &Watch, units: &Units, frames: &[Option<usize>]) -> Self {
        // Each place's unit, and how many of that unit's places come before it.
        let mut homes: Vec<(usize, usize)> = Vec::new();
        let mut counts = vec![0; frames.len()];
        for (place, details) in design.places.iter().enumerate() {
            let inlined_in = details.parent.filter(|_| frames[place].is_none());
            let unit = inlined_in.map_or(place, |(above, _)| homes[above].0);
            homes.push((unit, counts[unit]));
            counts[unit] += 1;
        }
        let fillers: FxHashMap<_, _> = units
            .iter()
            .map(|(id, unit)| (id, fillers(&unit.program)))
            .collect();
        let mut found: FxHashMap<Owner, Vec<(usize, u32, u32)>> = FxHashMap::default();
        for (index, at) in watch.signals.iter().enumerate() {
            let (unit, ordinal) = homes[at.place];
            let (module, start) = (
                design.places[unit].module,
                frames[unit].expect("it is a unit"),
            );
            let offsets = &units[module].program.taps[&(ordinal, at.signal)];
            let tap = |(offset, word): (&usize, usize)| {
                (
                    fillers[&module][offset],
                    (start + offset) as u32,
                    word as u32,
                )
            };
            let taps = offsets.iter().zip(watch.words(index)).map(tap);
            found.entry((module, start)).or_default().extend(taps);
        }
        let instance = |(key, mut taps): (Owner, Vec<(usize, u32, u32)>)| {
            taps.sort_unstable();
            let first_of = |bit| taps.partition_point(|(other, ..)| *other < bit) as u32;
            let starts = (0..=units[key.0].program.bits()).map(first_of).collect();
            let taps = taps
                .into_iter()
                .map(|(_, offset, word)| (offset, word))
                .collect();
            (key, Instance { taps, starts })
        };
        Self(found.into_iter().map(instance).collect())
    }

    pub fn read_all(&self, frame: &mut Frame, trace: &mut Trace) {
        for instance in self.0.values() {
            read(&instance.taps, frame, trace);
        }
    }

    /// Reads those of the groups that ran in the last cycle.
    pub fn read_latest(&self, units: &Units, frame: &mut Frame, trace: &mut Trace) {
        let mut latest = ((usize::MAX, 0), None);
        frame.each_run(
            units,
            (units.top_id(), 0),
            &mut |frame, module, start, bit| {
                if latest.0 != (module, start) {
                    latest = ((module, start), self.0.get(&(module, start)));
                }
                if let Some(Instance { taps, starts }) = latest.1 {
                    read(
                        &taps[starts[bit] as usize..starts[bit + 1] as usize],
                        frame,
                        trace,
                    );
                }
            },
        );
    }
}

#[inline]
fn read(taps: &[(u32, u32)], frame: &mut Frame, trace: &mut Trace) {
    for &(offset, word) in taps {
        trace.set(word as usize, frame.word(offset as usize));
    }
}
