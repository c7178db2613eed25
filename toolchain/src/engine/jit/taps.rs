//! Follows many signals through every cycle, at a cost in proportion to what happens.
//!
//! A *tap* is a word in a unit's frame, in which a group leaves a signal's value whenever it
//! runs, and sets a bit if that is new.

use rustc_hash::FxHashMap;

use super::flatten::Site;
use super::frame::Frame;
use super::unit::Units;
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

/// Ends a list of words.
const END: u32 = u32::MAX;

#[derive(Default)]
pub struct Taps {
    /// For each instance of a unit, by its module and the start of its frame: the first word of
    /// the trace that each tap fills.
    first: FxHashMap<(ModuleId, usize), Vec<u32>>,
    /// For each word of the trace, the next that has the same tap.
    next: Vec<u32>,
}

impl Taps {
    pub fn new(design: &Hierarchy, watch: &Watch, units: &Units, sites: &[Site]) -> Self {
        let mut taps = Self::default();
        if watch.signals.is_empty() {
            return taps;
        }
        // Each place's unit, and how many of that unit's places come before it.
        let mut homes: Vec<(usize, usize)> = Vec::new();
        let mut counts = vec![0; sites.len()];
        for (place, details) in design.places.iter().enumerate() {
            let inlined_in = details.parent.filter(|_| sites[place].frame.is_none());
            let unit = inlined_in.map_or(place, |(above, _)| homes[above].0);
            homes.push((unit, counts[unit]));
            counts[unit] += 1;
        }
        for at in &watch.signals {
            let (unit, ordinal) = homes[at.place];
            let Site { module, frame, .. } = sites[unit];
            let table = &units[module].program.taps;
            let first = (taps.first.entry((module, frame.expect("it is a unit"))))
                .or_insert_with(|| vec![END; table.count]);
            for &tap in &table.of_signal[&(ordinal, at.signal)] {
                let word = taps.next.len() as u32;
                taps.next.push(std::mem::replace(&mut first[tap], word));
            }
        }
        taps
    }

    pub fn read_all(&self, units: &Units, frame: &mut Frame, trace: &mut Trace) {
        for (&(module, start), first) in &self.first {
            for (tap, &word) in first.iter().enumerate() {
                let offset = start + units[module].program.taps.offset(tap);
                self.fill(word, frame.word(offset), trace);
            }
        }
    }

    /// Reads those that changed in the last cycle.
    pub fn read_latest(&self, units: &Units, frame: &mut Frame, trace: &mut Trace) {
        frame.each_awake(units, (units.top_id(), 0), &mut |frame, module, start| {
            let Some(first) = self.first.get(&(module, start)) else {
                return;
            };
            let program = &units[module].program;
            let changed = start + program.interface.changed_taps;
            frame.each_bit(changed, 0..first.len(), |frame, tap| {
                let value = frame.word(start + program.taps.offset(tap));
                self.fill(first[tap], value, trace);
            });
            frame.bytes()[changed..][..first.len().div_ceil(8)].fill(0);
        });
    }

    #[inline]
    fn fill(&self, mut word: u32, value: u64, trace: &mut Trace) {
        while word != END {
            trace.set(word as usize, value);
            word = self.next[word as usize];
        }
    }
}
