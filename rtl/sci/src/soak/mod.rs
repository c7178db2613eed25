//! The machine with on-chip traffic and checkers.

mod jammer;
mod shipper;

use uncore_cells::prelude::*;
use uncore_coherence::{Request, Response, Workload};
use uncore_prim::{Scoreboard, StreamOut, seed_for};

use self::jammer::Jammer;
use self::shipper::Shipper;
use crate::link::Symbol;
use crate::{NODE, Numaq, Shape};

/// A shipper reads only what it has written, so its blocks need no more.
const USED_LINE_BITS: usize = Workload::USED_BITS - crate::LINE_BITS;

/// A NUMA-Q with an exerciser at every processor port, a shipper at every block port, and a
/// jammer on the link that leaves node 1.
///
/// `completed` counts their operations, `errors` those with a wrong result, and `signature`
/// hashes the results. Reset clears only the lines that the traffic uses.
///
/// - Latency: a result reaches the outputs within a cycle for each agent, and 4 more.
/// - Reset: the counts are zero, and the traffic starts again after the sweep.
#[derive(LogicBlock, Contract, Default)]
pub struct NumaqSoak {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub completed: Signal<Out, Bits<32>>,
    pub errors: Signal<Out, Bits<32>>,
    pub signature: Signal<Out, Bits<32>>,
    machine: Numaq,
    workload: Workload,
    shippers: Vec<Shipper>,
    jammer: Jammer,
    scoreboard: Scoreboard,
    seeds: Vec<Constant<Bits<32>>>,
    neighbours: Vec<Constant<Bits<NODE>>>,
    silence: Signal<Local, Symbol>,
    _processors: usize,
}

impl NumaqSoak {
    /// `load` is the percent chance that an idle agent starts an operation in a cycle.
    ///
    /// # Panics
    /// If `load` is not from 1 to 100.
    pub fn new(mut shape: Shape, seed: u64, load: u64) -> Self {
        shape.directory.swept_bits = USED_LINE_BITS;
        let (nodes, processors) = (shape.nodes(), shape.nodes() * shape.cpus);
        let seeds = (0..2 * nodes).map(|source| seed_for(seed, 2 * processors + source));
        let neighbours = (1..=nodes).map(|node| (node % nodes + 1).to_bits());
        Self {
            machine: Numaq::new(shape),
            workload: Workload::new(shape.quad(), processors, seed, load),
            shippers: (0..nodes).map(|_| Shipper::new(load)).collect(),
            scoreboard: Scoreboard::new(processors + nodes),
            seeds: seeds.map(Constant::new).collect(),
            neighbours: neighbours.map(Constant::new).collect(),
            _processors: processors,
            ..Self::default()
        }
    }
}

impl Logic for NumaqSoak {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, machine, workload, jammer, scoreboard);
        self.silence.next.data = 0.into();
        self.silence.next.flag = false;
        self.machine.inspect.next = false;
        self.machine.inspected.next = 0.into();
        self.workload.enable.next = self.machine.ready.val();
        for i in 0..self._processors {
            StreamOut::<Request>::join(&mut self.workload.request[i], &mut self.machine.request[i]);
            StreamOut::<Response>::join(
                &mut self.machine.response[i],
                &mut self.workload.response[i],
            );
            self.scoreboard.reports[i].next = self.workload.reports[i].val();
        }
        for i in 0..self.shippers.len() {
            child_setup!(self, shippers[i]);
            self.machine.noise[i].next = self.silence.val();
            self.shippers[i].enable.next = self.machine.ready.val();
            self.shippers[i].traffic_seed.next = self.seeds[2 * i].val();
            self.shippers[i].load_seed.next = self.seeds[2 * i + 1].val();
            self.shippers[i].partner.next = self.neighbours[i].val();
            self.machine.block[i].valid.next = self.shippers[i].transfer.valid.val();
            self.machine.block[i].transfer.next = self.shippers[i].transfer.data.val();
            self.machine.block[i].outgoing.next = self.shippers[i].outgoing.val();
            self.shippers[i].transfer.ready.next = self.machine.block[i].ready.val();
            self.shippers[i].moves.next =
                self.machine.block[i].fetch.val() || self.machine.block[i].deliver.val();
            self.shippers[i].incoming.next = self.machine.block[i].incoming.val();
            self.shippers[i].done.next = self.machine.block[i].done.val();
            self.scoreboard.reports[self._processors + i].next = self.shippers[i].report.val();
        }
        self.jammer.enable.next = self.machine.ready.val();
        self.machine.noise[0].next = self.jammer.noise.val();
        self.completed.next = self.scoreboard.completed.val();
        self.errors.next = self.scoreboard.errors.val();
        self.signature.next = self.scoreboard.signature.val();
    }
}
