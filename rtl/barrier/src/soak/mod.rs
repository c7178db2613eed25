//! The network's self-test.

mod agent;
mod checker;
mod director;
mod tally;

use uncore_cells::prelude::*;
use uncore_prim::{EventCounter, Signature, seed_for, several};

use crate::{ALL, BarrierNetwork, Circuits, TreeShape};
use agent::SoakAgent;
use checker::SoakChecker;
use director::SoakDirector;
pub use tally::{SoakTally, TALLY_BITS};

/// The barrier network with a random agent and a checker on every PE.
///
/// A director gives all 16 circuits new modes, groups and masks at fixed intervals.
/// `completed` counts the agents' operations, `errors` the cycles in which a checker objects,
/// and `signature` hashes what the agents read back.
///
/// - Latency: the counts lag by a few cycles, and by one more for each PE.
/// - Reset: starts the same sequence again.
#[derive(LogicBlock, Contract)]
pub struct BarrierSoak {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub completed: Signal<Out, Bits<32>>,
    pub errors: Signal<Out, Bits<32>>,
    pub signature: Signal<Out, Bits<32>>,
    network: BarrierNetwork,
    /// Resets all but the network, a cycle late: one wire cannot reach both halves in time.
    running: DataReg<Bit>,
    director: SoakDirector,
    agents: Vec<SoakAgent>,
    checkers: Vec<SoakChecker>,
    tallies: Vec<SoakTally>,
    operations: EventCounter<TALLY_BITS>,
    alarms: EventCounter<1>,
    hash: Signature,
    /// The hash's inputs, a cycle late: testing the count and enabling 32 bits is too slow.
    hashing: Reg<Bit>,
    hashed: DataReg<Bits<32>>,
    /// Two for each agent, then the director's.
    seeds: Vec<Constant<Bits<32>>>,
    level_of_point: Vec<Constant<Bits<4>>>,
    /// The level of the lowest point above each PE and the one before it.
    level_of_pair: Vec<Constant<Bits<4>>>,
    refused: Signal<Local, Circuits>,
    barrier: Signal<Local, Circuits>,
    _pes: usize,
    _seed: u64,
    _load: u64,
}

impl BarrierSoak {
    /// # Panics
    /// If `load` is not a percentage from 1 to 100.
    pub fn new(shape: TreeShape, seed: u64, load: u64) -> Self {
        let pes = shape.pes();
        let level = |point: crate::Point| Constant::new(point.level.to_bits());
        let pairs = (0..pes).map(|pe| shape.lowest_point(pe.saturating_sub(1), pe));
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            completed: Signal::default(),
            errors: Signal::default(),
            signature: Signal::default(),
            network: BarrierNetwork::without_group_rules(shape),
            agents: (0..pes).map(|_| SoakAgent::new(load)).collect(),
            director: SoakDirector::new(shape, load),
            running: DataReg::default(),
            checkers: several(pes),
            tallies: several(pes),
            operations: EventCounter::default(),
            alarms: EventCounter::default(),
            hash: Signature::default(),
            hashing: Reg::default(),
            hashed: DataReg::default(),
            seeds: (0..=2 * pes)
                .map(|source| Constant::new(seed_for(seed, source)))
                .collect(),
            level_of_point: shape.points().map(level).collect(),
            level_of_pair: pairs.map(level).collect(),
            refused: Signal::default(),
            barrier: Signal::default(),
            _pes: pes,
            _seed: seed,
            _load: load,
        }
    }
}

impl Logic for BarrierSoak {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, network, director, operations, alarms, hash);
        data_setup!(self, running, hashed);
        reg_setup!(self, hashing);
        self.running.d.next = !self.reset.val();
        self.director.reset.next = !self.running.q.val();
        self.operations.reset.next = !self.running.q.val();
        self.alarms.reset.next = !self.running.q.val();
        self.hash.reset.next = !self.running.q.val();
        self.hashing.reset.next = !self.running.q.val();
        self.director.seed.next = self.seeds[2 * self._pes].val();
        for i in 0..self._pes {
            child_setup!(self, agents[i], checkers[i], tallies[i]);
            self.agents[i].reset.next = !self.running.q.val();
            self.checkers[i].reset.next = !self.running.q.val();
            self.tallies[i].reset.next = !self.running.q.val();
            self.agents[i].gate_seed.next = self.seeds[2 * i].val();
            self.agents[i].choice_seed.next = self.seeds[2 * i + 1].val();
            self.agents[i].step.next = self.director.step.val();
            self.agents[i].eurekas.next = self.director.eurekas.val();
            self.agents[i].silent.next = self.director.silent.val();
            self.network.pes[i].command.next = self.agents[i].command.val();
            self.network.pes[i].circuits.next = self.agents[i].circuits.val();

            self.checkers[i].leaving.next = self.director.leaving.val();
            self.checkers[i].joining.next = self.director.write.val();
            self.checkers[i].silent.next = self.director.silent.val();
            self.checkers[i].barrier.next = self.network.pes[i].barrier.val();
            self.checkers[i].firing.next = self.network.pes[i].firing.val();
            self.checkers[i].pending.next = self.network.pes[i].pending.val();
            self.checkers[i].mask.next = self.network.pes[i].mask.val();
            self.checkers[i].interrupt.next = self.network.pes[i].interrupt.val();
            self.checkers[i].neighbour_released.next = 0.into();
            self.checkers[i].neighbour_mask.next = ALL.into();
            self.checkers[i].cut.next = 0.into();

            self.tallies[i].finished.next = self.agents[i].finished.val();
            self.refused.next = self.network.pes[i].refused.val();
            self.barrier.next = self.network.pes[i].barrier.val();
            self.tallies[i].result.next = (bit_cast::<32, 16>(self.refused.val()) << 16)
                | bit_cast::<32, 16>(self.barrier.val());
            self.tallies[i].alarm.next = self.checkers[i].alarm.val();
            self.tallies[i].count_in.next = 0.into();
            self.tallies[i].hash_in.next = 0.into();
            self.tallies[i].alarm_in.next = false;
        }
        for i in 1..self._pes {
            self.checkers[i].neighbour_released.next = self.checkers[i - 1].released.val();
            self.checkers[i].neighbour_mask.next = self.network.pes[i - 1].mask.val();
            for l in 1..self.director.bypasses.len() {
                if self.level_of_pair[i].val().index() == l + 1 {
                    self.checkers[i].cut.next = self.director.bypasses[l - 1].val();
                }
            }
            self.tallies[i].count_in.next = self.tallies[i - 1].count_out.val();
            self.tallies[i].hash_in.next = self.tallies[i - 1].hash_out.val();
            self.tallies[i].alarm_in.next = self.tallies[i - 1].alarm_out.val();
        }
        for p in 0..self.level_of_point.len() {
            self.network.points[p].write.next = self.director.write.val();
            for l in 0..self.director.bypasses.len() {
                if self.level_of_point[p].val().index() == l + 1 {
                    self.network.points[p].circuits.next = self.director.bypasses[l].val();
                }
            }
        }

        self.operations.events.next = self.tallies[self._pes - 1].count_out.val();
        self.alarms.events.next = self.tallies[self._pes - 1].alarm_out.val().into();
        self.hashing.d.next = self.tallies[self._pes - 1].count_out.val().any();
        self.hashed.d.next = self.tallies[self._pes - 1].hash_out.val();
        self.hash.valid.next = self.hashing.q.val();
        self.hash.data.next = self.hashed.q.val();
        self.completed.next = self.operations.count.val();
        self.errors.next = self.alarms.count.val();
        self.signature.next = self.hash.value.val();
    }
}
