//! The reference model. It has no wires: it counts each group's arrivals, and works out from
//! the group's height the cycle in which all its PEs must be released.

use std::collections::BTreeMap;
use std::ops::Range;

use uncore_barrier::{CIRCUITS, Command};
use uncore_harness::Params;

use super::host::Change;
use crate::pe_model::{PeModel, Status};
use crate::{circuits_in, height, settle_cycles};

struct Group {
    pes: Range<usize>,
    height: u64,
    /// The cycles from a change in a PE's registers to its effect on all of them.
    trip: u64,
    waiting: usize,
    /// The first cycles that show all waiting, one firing, and none settling.
    complete: Option<u64>,
    fired: Option<u64>,
    settled: u64,
}

impl Group {
    /// The cycle that shows the release, if nothing else happens.
    fn release(&self, eureka: bool) -> Option<u64> {
        let all_seen = self.complete?.max(self.settled) + self.trip;
        Some(if eureka {
            self.fired?.max(all_seen) + self.trip
        } else {
            all_seen
        })
    }
}

#[derive(Default)]
struct Circuit {
    eureka: bool,
    /// Whether the host made `groups`. If not, there is one, of all PEs.
    cut: bool,
    /// By their first PE.
    groups: BTreeMap<usize, Group>,
}

/// The promise to a PE that was waiting when the last of its group arrived.
#[derive(Clone, Copy, Default)]
pub struct Bound {
    pub last_arrival: u64,
    pub deadline: u64,
}

pub struct NetworkModel {
    radix: usize,
    settle_cycles: u64,
    pes: Vec<PeModel>,
    bounds: Vec<[Bound; CIRCUITS]>,
    circuits: [Circuit; CIRCUITS],
    /// For a cycle, the circuits and first PEs of the groups that it may release.
    schedule: BTreeMap<u64, Vec<(usize, usize)>>,
    /// The PEs that the next edge changes: their command, its circuits, and those released.
    stirred: BTreeMap<usize, (Command, u16, u16)>,
    /// The host's change of the last cycle, which the PEs carry out on the next edge.
    change: Option<(usize, Change)>,
}

const UNSTIRRED: (Command, u16, u16) = (Command::Idle, 0, 0);

impl NetworkModel {
    pub fn new(params: &Params) -> Self {
        let (pes, settle_cycles) = (params.count("pes"), settle_cycles(params));
        let mut model = Self {
            radix: params.count("radix"),
            settle_cycles,
            pes: vec![PeModel::new(settle_cycles); pes],
            bounds: vec![Default::default(); pes],
            circuits: Default::default(),
            schedule: BTreeMap::new(),
            stirred: BTreeMap::new(),
            change: None,
        };
        (0..CIRCUITS).for_each(|c| model.form_group(c, 0..pes, 0));
        model
    }

    pub fn status(&self, pe: usize) -> Status {
        self.pes[pe].status
    }

    /// The bound on the latest barrier that released `pe` on circuit `c`.
    pub fn bound(&self, pe: usize, c: usize) -> Bound {
        self.bounds[pe][c]
    }

    /// A PE of `pe`'s group on circuit `c` that has neither arrived nor armed.
    pub fn straggler(&self, pe: usize, c: usize) -> Option<usize> {
        let (_, group) = self.circuits[c].groups.range(..=pe).next_back()?;
        (group.pes.clone()).find(|&pe| self.status(pe).waiting() >> c & 1 == 0)
    }

    /// Whether `pes` exist and can share circuit `c` with its groups.
    pub fn admits(&self, c: usize, pes: &Range<usize>) -> bool {
        let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        let subtree = |pes: &Range<usize>| {
            let span = self
                .radix
                .pow(height(pes.start, pes.end - 1, self.radix) as u32);
            pes.start / span * span..(pes.start / span + 1) * span
        };
        // The group with the higher point must keep clear of all that is under the lower one.
        let fits = |other: &Group| match subtree(pes).len() > subtree(&other.pes).len() {
            true => !overlap(pes, &subtree(&other.pes)),
            false => !overlap(&other.pes, &subtree(pes)),
        };
        let circuit = &self.circuits[c];
        !pes.is_empty()
            && pes.end <= self.pes.len()
            && (!circuit.cut || circuit.groups.values().all(fits))
    }

    pub fn offer(&mut self, pe: usize, command: Command, circuits: u16) {
        self.stirred.insert(pe, (command, circuits, 0));
    }

    /// Takes the edge that ends cycle `now`, and lists the PEs that it may have changed.
    pub fn edge(&mut self, now: u64, change: Option<(usize, Change)>, changed: &mut Vec<usize>) {
        let next = now + 1;
        for (c, first) in self.schedule.remove(&next).unwrap_or_default() {
            self.release(c, first, next);
        }
        for (pe, (command, named, released)) in std::mem::take(&mut self.stirred) {
            let before = self.pes[pe].status;
            self.pes[pe].edge(command, named, released);
            let after = self.pes[pe].status;
            let moved = (before.waiting() ^ after.waiting()) | (before.firing ^ after.firing);
            circuits_in(moved).for_each(|c| self.count(pe, c, [before, after], next));
            if !self.pes[pe].is_still() {
                self.stirred.insert(pe, UNSTIRRED);
            }
            changed.push(pe);
        }
        if let Some((c, change)) = std::mem::replace(&mut self.change, change) {
            self.apply(c, change, next + self.settle_cycles);
        }
    }

    fn release(&mut self, c: usize, first: usize, cycle: u64) {
        let Circuit { eureka, groups, .. } = &self.circuits[c];
        let Some(group) = groups
            .get(&first)
            .filter(|it| it.release(*eureka) == Some(cycle))
        else {
            return;
        };
        let last_arrival = group.complete.unwrap_or(0).max(group.settled) - 2;
        let deadline = if *eureka {
            u64::MAX
        } else {
            last_arrival + 2 * group.height + 6
        };
        for pe in group.pes.clone() {
            self.stirred.entry(pe).or_insert(UNSTIRRED).2 |= 1 << c;
            self.bounds[pe][c] = Bound {
                last_arrival,
                deadline,
            };
        }
    }

    /// Notes in its group that `pe` moved between two states, the second of which `cycle` shows.
    fn count(&mut self, pe: usize, c: usize, [before, after]: [Status; 2], cycle: u64) {
        let Circuit { eureka, groups, .. } = &mut self.circuits[c];
        let Some((&first, group)) = groups.range_mut(..=pe).next_back() else {
            return;
        };
        let bit = |word: u16| usize::from(word >> c & 1);
        group.waiting = group.waiting + bit(after.waiting()) - bit(before.waiting());
        let complete = group.waiting == group.pes.len();
        group.complete = complete.then_some(group.complete.unwrap_or(cycle));
        if bit(after.firing) == 1 {
            group.fired.get_or_insert(cycle);
        } else if group.waiting == 0 {
            group.fired = None;
        }
        if let Some(release) = group.release(*eureka).filter(|&release| release > cycle) {
            self.schedule.entry(release).or_default().push((c, first));
        }
    }

    fn apply(&mut self, c: usize, change: Change, settled: u64) {
        let circuit = &mut self.circuits[c];
        let restarted = match change {
            Change::Mode { eureka } => {
                circuit.eureka = eureka;
                circuit
                    .groups
                    .values()
                    .map(|group| group.pes.clone())
                    .collect()
            }
            Change::Group(pes) => {
                if !std::mem::replace(&mut circuit.cut, true) {
                    circuit.groups.clear();
                }
                vec![pes]
            }
            Change::Ungroup => {
                circuit.cut = false;
                circuit.groups.clear();
                Vec::from([Range {
                    start: 0,
                    end: self.pes.len(),
                }])
            }
        };
        restarted
            .into_iter()
            .for_each(|pes| self.form_group(c, pes, settled));
    }

    fn form_group(&mut self, c: usize, pes: Range<usize>, settled: u64) {
        let height = height(pes.start, pes.end - 1, self.radix);
        let circuit = &mut self.circuits[c];
        let group = Group {
            pes: pes.clone(),
            height,
            trip: 2 * height + if circuit.cut { 1 } else { 2 },
            waiting: 0,
            complete: None,
            fired: None,
            settled,
        };
        circuit.groups.insert(pes.start, group);
        for pe in pes {
            self.count(pe, c, [Status::default(), self.status(pe)], settled);
        }
    }
}
