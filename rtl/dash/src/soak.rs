use uncore_cells::prelude::*;
use uncore_coherence::{Request, Response, Workload};
use uncore_prim::{Scoreboard, StreamOut};

use crate::{Dash, LINE_BITS, Shape};

/// A DASH with an exerciser at every processor port.
///
/// `completed` counts their operations, `errors` those with a wrong result, and `signature`
/// hashes the results. Reset clears only the lines that the traffic uses.
///
/// - Latency: a result reaches the outputs within a cycle for each processor, and 4 more.
/// - Reset: the counts are zero, and the traffic starts again after the sweep.
#[derive(LogicBlock, Contract, Default)]
pub struct DashSoak {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub completed: Signal<Out, Bits<32>>,
    pub errors: Signal<Out, Bits<32>>,
    pub signature: Signal<Out, Bits<32>>,
    machine: Dash,
    workload: Workload,
    scoreboard: Scoreboard,
    _processors: usize,
}

impl DashSoak {
    /// `load` is the percent chance that an idle processor starts an operation in a cycle.
    ///
    /// # Panics
    /// If `load` is not from 1 to 100.
    pub fn new(mut shape: Shape, seed: u64, load: u64) -> Self {
        shape.directory.swept_bits = Workload::USED_BITS - LINE_BITS;
        let processors = shape.nodes * shape.cpus;
        Self {
            machine: Dash::new(shape),
            workload: Workload::new(shape.quad(), processors, seed, load),
            scoreboard: Scoreboard::new(processors),
            _processors: processors,
            ..Self::default()
        }
    }
}

impl Logic for DashSoak {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, machine, workload, scoreboard);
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
        self.completed.next = self.scoreboard.completed.val();
        self.errors.next = self.scoreboard.errors.val();
        self.signature.next = self.scoreboard.signature.val();
    }
}
