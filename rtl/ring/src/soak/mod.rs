//! The ring with on-chip traffic and checkers.

mod chooser;
mod exerciser;
mod judge;
mod sequence;
mod taker;

use uncore_cells::prelude::*;
use uncore_prim::{EventCounter, Signature, StreamOut, seed_for, several};

use self::exerciser::Exerciser;
use self::taker::Taker;
use crate::{Interrupt, Request, Response, Ring, Shape};
use uncore_prim::{Recorder, Tallies};

/// A ring with a traffic generator at every node and a taker at every processor.
///
/// `completed` counts operations and taken interrupts, `errors` those with a wrong result, and
/// `signature` hashes the results. A lone cluster's link is looped back to itself.
///
/// - Latency: a result reaches the outputs within a cycle for each agent, and 3 more.
/// - Reset: the counts are zero, and the traffic starts again.
#[derive(LogicBlock, Contract, Default)]
pub struct RingSoak {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub completed: Signal<Out, Bits<32>>,
    pub errors: Signal<Out, Bits<32>>,
    pub signature: Signal<Out, Bits<32>>,
    ring: Ring,
    exercisers: Vec<Exerciser>,
    takers: Vec<Taker>,
    /// A chain with a link for each exerciser, and then for each taker.
    recorders: Vec<Recorder>,
    completions: EventCounter<8>,
    mistakes: EventCounter<8>,
    hash: Signature,
    seeds: Vec<Constant<Bits<32>>>,
    partners: Vec<Constant<Bits<5>>>,
    tallies: Signal<Local, Tallies>,
    _clusters: usize,
    _cpus: usize,
    _nodes: usize,
}

impl RingSoak {
    /// `load` is the percent chance that an idle node starts an operation in a cycle.
    ///
    /// # Panics
    /// If `load` is not from 1 to 100.
    pub fn new(shape: Shape, seed: u64, load: u64) -> Self {
        let nodes = shape.clusters() * shape.nodes();
        let cpus = shape.clusters() * shape.cpus();
        // A processor interrupts the next one. A switch tries itself, which must fail.
        let partner = |node| match node < shape.cpus() {
            true => (node + 1) % shape.cpus(),
            false => node,
        };
        let partners = (0..shape.nodes()).map(|node| Constant::new(partner(node).to_bits()));
        let seeds = (0..2 * nodes + cpus).map(|source| Constant::new(seed_for(seed, source)));
        Self {
            ring: Ring::new(shape),
            exercisers: (0..nodes).map(|_| Exerciser::new(shape, load)).collect(),
            takers: several(cpus),
            recorders: several(nodes + cpus),
            seeds: seeds.collect(),
            partners: partners.collect(),
            _clusters: shape.clusters(),
            _cpus: shape.cpus(),
            _nodes: shape.nodes(),
            ..Self::default()
        }
    }
}

impl Logic for RingSoak {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, ring, completions, mistakes, hash);
        for c in 0..self._clusters {
            for i in 0..self._nodes {
                self.exercisers[c * self._nodes + i].cluster.next = c.to_bits();
                self.exercisers[c * self._nodes + i].node.next = i.to_bits();
                self.exercisers[c * self._nodes + i].partner.next = self.partners[i].val();
            }
        }
        for i in 0..self.exercisers.len() {
            child_setup!(self, exercisers[i]);
            self.exercisers[i].traffic_seed.next = self.seeds[2 * i].val();
            self.exercisers[i].load_seed.next = self.seeds[2 * i + 1].val();
            StreamOut::<Request>::join(&mut self.exercisers[i].request, &mut self.ring.request[i]);
            StreamOut::<Response>::join(
                &mut self.ring.response[i],
                &mut self.exercisers[i].response,
            );
            self.recorders[i].report.next = self.exercisers[i].report.val();
        }
        for i in 0..self.takers.len() {
            child_setup!(self, takers[i]);
            self.takers[i].seed.next = self.seeds[2 * self.exercisers.len() + i].val();
            StreamOut::<Interrupt>::join(
                &mut self.ring.interrupt[i],
                &mut self.takers[i].interrupt,
            );
            self.recorders[self.exercisers.len() + i].report.next = self.takers[i].report.val();
        }
        for i in 0..self.ring.link_in.len() {
            self.ring.link_in[i].valid.next = self.ring.link_out[i].valid.val();
            self.ring.link_in[i].data.next = self.ring.link_out[i].data.val();
            self.ring.link_out[i].ready.next = self.ring.link_in[i].ready.val();
        }

        child_setup!(self, recorders[0]);
        self.recorders[0].before.next.valid = false;
        self.recorders[0].before.next.completed = 0.into();
        self.recorders[0].before.next.errors = 0.into();
        self.recorders[0].before.next.results = 0.into();
        for i in 1..self.recorders.len() {
            child_setup!(self, recorders[i]);
            self.recorders[i].before.next = self.recorders[i - 1].after.val();
        }
        self.tallies.next = self.recorders[self.recorders.len() - 1].after.val();
        self.completions.events.next = self.tallies.val().completed;
        self.mistakes.events.next = self.tallies.val().errors;
        self.hash.valid.next = self.tallies.val().valid;
        self.hash.data.next = self.tallies.val().results;
        self.completed.next = self.completions.count.val();
        self.errors.next = self.mistakes.count.val();
        self.signature.next = self.hash.value.val();
    }
}
