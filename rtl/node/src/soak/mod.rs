//! The machine's self-test.

mod agent;
mod chips;
mod loader;
mod programs;
mod rounds;
mod store;

use uncore_barrier::{Command, SoakTally, TALLY_BITS};
use uncore_cells::prelude::*;
use uncore_prim::{EventCounter, Signature, StreamOut, seed_for, several};
use uncore_t3d::{Axis, Leg, Tables};

use crate::blank::Blank;
use crate::{Access, Blueprint, Control, ProcessorCore, T3d};
use agent::SoakAgent;
use chips::SoakChips;
use loader::SoakLoader;
use rounds::SoakRounds;

/// A machine with a random, self-checking agent on every working PE.
///
/// Loaders fill the routing tables through the control ports. The spares and the gateway only
/// forward. `completed` counts operations, `errors` the cycles in which a check fails, and
/// `signature` hashes what the agents read.
///
/// - Latency: the counts lag by a few cycles, and by one more for each PE.
/// - Reset: starts the same sequence again.
#[derive(LogicBlock, Contract)]
pub struct T3dSoak {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub completed: Signal<Out, Bits<32>>,
    pub errors: Signal<Out, Bits<32>>,
    pub signature: Signal<Out, Bits<32>>,
    machine: T3d,
    chips: Vec<SoakChips>,
    loaders: Vec<SoakLoader>,
    agents: Copies<SoakAgent>,
    rounds: Vec<SoakRounds>,
    tallies: Vec<SoakTally>,
    operations: EventCounter<TALLY_BITS>,
    alarms: EventCounter<1>,
    hash: Signature,
    no_control: Blank<Control>,
    no_access: Blank<Access>,
    legs: Vec<Constant<Leg>>,
    seeds: Vec<Constant<Bits<32>>>,
    _pes: usize,
    _legs: usize,
    _seed: u64,
    _load: u64,
}

impl T3dSoak {
    /// # Panics
    /// If `load` is not a percentage from 1 to 100.
    pub fn new(blueprint: &Blueprint, seed: u64, load: u64) -> Self {
        let grid = blueprint.machine.grid();
        let (nodes, pes) = (grid.nodes(), 2 * grid.nodes());
        let tables = Tables::shortest(&blueprint.machine).expect("shortest paths have no cycle");
        let coordinates = Axis::ALL.map(|axis| (0..grid.size(axis)).map(move |at| (axis, at)));
        let coordinates: Vec<_> = coordinates.into_iter().flatten().collect();
        let leg = |from, &(axis, at): &(Axis, usize)| {
            tables.entry(from, at * grid.stride(axis)).tag.along(axis)
        };
        let legs = (0..nodes).flat_map(|from| coordinates.iter().map(move |to| leg(from, to)));
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            completed: Signal::default(),
            errors: Signal::default(),
            signature: Signal::default(),
            machine: T3d::new(blueprint),
            chips: (0..blueprint.sdram_ports(blueprint.nodes()))
                .map(|_| SoakChips::new(blueprint.map.address_bits()))
                .collect(),
            loaders: (0..nodes).map(|_| SoakLoader::new(grid)).collect(),
            agents: Copies::new(pes, move || SoakAgent::new(pes, load)),
            rounds: several(pes),
            tallies: several(pes),
            operations: EventCounter::default(),
            alarms: EventCounter::default(),
            hash: Signature::default(),
            no_control: Blank::default(),
            no_access: Blank::default(),
            legs: legs.map(Constant::new).collect(),
            seeds: (0..2 * pes)
                .map(|source| Constant::new(seed_for(seed, source)))
                .collect(),
            _pes: pes,
            _legs: coordinates.len(),
            _seed: seed,
            _load: load,
        }
    }
}

impl Logic for T3dSoak {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, machine, operations, alarms, hash);
        for n in 0..self.loaders.len() {
            child_setup!(self, loaders[n]);
            self.loaders[n].node.next = n.to_bits();
            for l in 0..self._legs {
                self.loaders[n].legs[l].next = self.legs[n * self._legs + l].val();
            }
            StreamOut::<Control>::join(&mut self.loaders[n].control, &mut self.machine.controls[n]);
        }
        for n in (self.loaders.len())..self.machine.controls.len() {
            self.machine.controls[n].valid.next = false;
            self.machine.controls[n].data.next = self.no_control.value.val();
        }
        for i in (self._pes)..self.machine.processors.len() {
            self.machine.processors[i].valid.next = false;
            self.machine.processors[i].access.next = self.no_access.value.val();
        }
        for i in (self._pes)..self.machine.barriers.len() {
            self.machine.barriers[i].command.next = Command::Leave;
            self.machine.barriers[i].circuits.next = 0xFFFF.into();
        }
        for i in 0..self.chips.len() {
            self.chips[i].clock.next = self.clock.val();
            self.chips[i].command.next = self.machine.sdram[i].command.val();
            self.chips[i].bank.next = self.machine.sdram[i].bank.val();
            self.chips[i].address.next = self.machine.sdram[i].address.val();
            self.chips[i].drive.next = self.machine.sdram[i].drive.val();
            self.chips[i].write_data.next = self.machine.sdram[i].write_data.val();
            self.machine.sdram[i].read_data.next = self.chips[i].read_data.val();
        }
        for p in 0..self.machine.bypasses.len() {
            self.machine.bypasses[p].write.next = false;
            self.machine.bypasses[p].circuits.next = 0.into();
        }

        for i in 0..self._pes {
            child_setup!(self, agents[i], rounds[i], tallies[i]);
            ProcessorCore::join(&mut self.agents[i].core, &mut self.machine.processors[i]);
            self.agents[i].go.next = self.machine.ready.val() && self.loaders[i / 2].done.val();
            self.agents[i].pe.next = i.to_bits();
            if i + 2 < self._pes {
                self.agents[i].partner.next = (i + 2).to_bits();
            } else {
                self.agents[i].partner.next = (i + 2 - self._pes).to_bits();
            }
            self.agents[i].gate_seed.next = self.seeds[2 * i].val();
            self.agents[i].value_seed.next = self.seeds[2 * i + 1].val();
            self.rounds[i].turn.next = self.agents[i].finished.val();
            self.rounds[i].barrier.next = self.machine.barriers[i].barrier.val();
            self.rounds[i].neighbour_arrivals.next =
                self.rounds[(i + 1) % self._pes].arrivals.val();
            self.machine.barriers[i].command.next = self.rounds[i].command.val();
            self.machine.barriers[i].circuits.next = self.rounds[i].circuits.val();
            self.tallies[i].finished.next = self.agents[i].finished.val();
            self.tallies[i].result.next = self.agents[i].result.val();
            self.tallies[i].alarm.next = self.agents[i].alarm.val() || self.rounds[i].alarm.val();
            self.tallies[i].count_in.next = 0.into();
            self.tallies[i].hash_in.next = 0.into();
            self.tallies[i].alarm_in.next = false;
        }
        for i in 1..self._pes {
            self.tallies[i].count_in.next = self.tallies[i - 1].count_out.val();
            self.tallies[i].hash_in.next = self.tallies[i - 1].hash_out.val();
            self.tallies[i].alarm_in.next = self.tallies[i - 1].alarm_out.val();
        }

        self.operations.events.next = self.tallies[self._pes - 1].count_out.val();
        self.alarms.events.next = self.tallies[self._pes - 1].alarm_out.val().into();
        self.hash.valid.next = self.tallies[self._pes - 1].count_out.val().any();
        self.hash.data.next = self.tallies[self._pes - 1].hash_out.val();
        self.completed.next = self.operations.count.val();
        self.errors.next = self.alarms.count.val();
        self.signature.next = self.hash.value.val();
    }
}
