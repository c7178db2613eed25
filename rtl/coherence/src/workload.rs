use uncore_cells::prelude::*;
use uncore_prim::{Report, StreamIn, StreamOut, seed_for, several};

use crate::exerciser::Exerciser;
use crate::{QuadShape, Request, Response};

/// An exerciser for every processor of a soak design. Each watches the next one's counters, so
/// the last of a quad watches another node.
///
/// - Latency: an operation is reported 2 cycles after its response.
/// - Reset: every count is zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Workload {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub enable: Signal<In, Bit>,
    pub request: Vec<StreamOut<Request>>,
    pub response: Vec<StreamIn<Response>>,
    pub reports: Vec<Signal<Out, Report>>,
    exercisers: Vec<Exerciser>,
    seeds: Vec<Constant<Bits<32>>>,
    _processors: usize,
}

impl Workload {
    /// It uses only the first 2^12 words of each home.
    pub const USED_BITS: usize = 12;

    /// `load` is the percent chance that an idle processor starts an operation in a cycle. Each
    /// processor takes two of `seed`'s sources, from 0 on.
    ///
    /// # Panics
    /// If `load` is not from 1 to 100.
    pub fn new(shape: QuadShape, processors: usize, seed: u64, load: u64) -> Self {
        let seeds = (0..2 * processors).map(|source| seed_for(seed, source));
        Self {
            request: several(processors),
            response: several(processors),
            reports: several(processors),
            exercisers: (0..processors)
                .map(|_| Exerciser::new(shape, load))
                .collect(),
            seeds: seeds.map(Constant::new).collect(),
            _processors: processors,
            ..Self::default()
        }
    }
}

impl Logic for Workload {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self._processors {
            child_setup!(self, exercisers[i]);
            self.exercisers[i].enable.next = self.enable.val();
            self.exercisers[i].traffic_seed.next = self.seeds[2 * i].val();
            self.exercisers[i].load_seed.next = self.seeds[2 * i + 1].val();
            self.exercisers[i].own.next = i.to_bits();
            self.exercisers[(i + self._processors - 1) % self._processors]
                .partner
                .next = i.to_bits();
            StreamOut::<Request>::link(&mut self.request[i], &mut self.exercisers[i].request);
            StreamIn::<Response>::link(&mut self.response[i], &mut self.exercisers[i].response);
            self.reports[i].next = self.exercisers[i].report.val();
        }
    }
}
