use uncore_cells::prelude::*;
use uncore_prim::{RandomSource, several};

use crate::{CIRCUITS, Circuits, TreeShape};

/// An agent's operations between two changes of the settings, on average. Enough that a
/// healthy circuit ends no round in that time with a chance below 10^-20.
const OPERATIONS: u64 = 1024;
/// Bits of the timer, which counts down until its top bit is set.
const TIMER: usize = 18;

/// What every agent does in this cycle.
#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
pub enum Step {
    Leave,
    UseEureka,
    UseBarrier,
    Join,
    Run,
}

/// Plays the host: draws new modes and bypasses at fixed intervals, and has the agents apply
/// them together.
///
/// - Latency: a change takes four steps, and one follows reset.
/// - Reset: takes `seed`.
#[derive(LogicBlock, Contract, Default)]
pub struct SoakDirector {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub seed: Signal<In, Bits<32>>,
    pub step: Signal<Out, Step>,
    pub eurekas: Signal<Out, Circuits>,
    /// The eurekas that nobody fires, and that must therefore never be delivered.
    pub silent: Signal<Out, Circuits>,
    /// The word for all points of each level. It includes the word of the level below.
    pub bypasses: Vec<Signal<Out, Circuits>>,
    /// High in `Step::Leave`.
    pub leaving: Signal<Out, Bit>,
    /// High in `Step::Join`.
    pub write: Signal<Out, Bit>,
    random: RandomSource,
    state: Reg<Step>,
    /// Two of the states, decoded a cycle early, since they reach every PE.
    has_left: Reg<Bit>,
    joins: Reg<Bit>,
    timer: Reg<Bits<TIMER>>,
    modes: Reg<Circuits>,
    unfired: Reg<Circuits>,
    levels: Vec<Reg<Circuits>>,
    expired: Signal<Local, Bit>,
    even: Signal<Local, Circuits>,
    sparse: Signal<Local, Circuits>,
    only_eurekas_are_silent: Assert,
    _interval: u64,
}

impl SoakDirector {
    pub fn new(shape: TreeShape, load: u64) -> Self {
        Self {
            bypasses: several(shape.levels()),
            levels: several(shape.levels()),
            _interval: OPERATIONS * 100 / load,
            ..Self::default()
        }
    }
}

impl Logic for SoakDirector {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, random);
        reg_setup!(self, state, has_left, joins, timer, modes, unfired);
        self.random.seed.next = self.seed.val();
        self.random.step.next = self.state.q.val() != Step::Run;
        self.even.next = self.random.value.val().get_bits::<CIRCUITS>(0);
        self.sparse.next = self.even.val() & self.random.value.val().get_bits::<CIRCUITS>(CIRCUITS);
        for l in 0..self.levels.len() {
            reg_setup!(self, levels[l]);
            self.bypasses[l].next = self.levels[l].q.val();
        }
        self.expired.next = self.timer.q.val().get_bit(TIMER - 1);
        self.timer.d.next = self.timer.q.val() - 1;
        if self.expired.val() {
            self.timer.d.next = self._interval.to_bits();
        }
        match self.state.q.val() {
            Step::Leave => {
                self.modes.d.next = self.even.val();
                self.state.d.next = Step::UseEureka;
            }
            Step::UseEureka => self.state.d.next = Step::UseBarrier,
            // By now the agents have left, and the checkers have seen the last old release.
            Step::UseBarrier => {
                self.unfired.d.next = self.modes.q.val() & self.even.val() & !self.sparse.val();
                self.levels[0].d.next = self.sparse.val();
                for l in 1..self.levels.len() {
                    self.levels[l].d.next = self.levels[l - 1].q.val() | self.sparse.val();
                }
                self.state.d.next = Step::Join;
            }
            Step::Join => self.state.d.next = Step::Run,
            Step::Run => {
                if self.expired.val() {
                    self.state.d.next = Step::Leave;
                }
            }
        }
        self.step.next = self.state.q.val();
        self.eurekas.next = self.modes.q.val();
        self.silent.next = self.unfired.q.val();
        self.has_left.d.next = self.state.d.val() != Step::Leave;
        self.joins.d.next = self.state.q.val() == Step::UseBarrier;
        self.leaving.next = !self.has_left.q.val();
        self.write.next = self.joins.q.val();

        self.only_eurekas_are_silent.holds.next =
            self.state.q.val() != Step::Run || !(self.unfired.q.val() & !self.modes.q.val()).any();
    }
}
