use uncore_cells::prelude::*;
use uncore_prim::{LoadGate, RandomSource};

use super::director::Step;
use crate::{ALL, CIRCUITS, Circuits, Command};

/// Plays one PE: gives random commands to random circuits, also ones that must be refused,
/// and follows the director when the settings change. It joins three circuits in four.
///
/// - Latency: 1 cycle from `step` to a command; `finished` marks the cycle of its effect.
/// - Reset: takes the seeds.
#[derive(LogicBlock, Contract)]
pub struct SoakAgent {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub gate_seed: Signal<In, Bits<32>>,
    pub choice_seed: Signal<In, Bits<32>>,
    pub step: Signal<In, Step>,
    pub eurekas: Signal<In, Circuits>,
    pub silent: Signal<In, Circuits>,
    pub command: Signal<Out, Command>,
    pub circuits: Signal<Out, Circuits>,
    pub finished: Signal<Out, Bit>,
    gate: LoadGate,
    random: RandomSource,
    order: Reg<Command>,
    named: Reg<Circuits>,
    started: Reg<Bits<3>>,
    high: Signal<Local, Circuits>,
    silent_eureka_is_never_fired: Assert,
    fires: Cover,
}

impl SoakAgent {
    pub fn new(load: u64) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            gate_seed: Signal::default(),
            choice_seed: Signal::default(),
            step: Signal::default(),
            eurekas: Signal::default(),
            silent: Signal::default(),
            command: Signal::default(),
            circuits: Signal::default(),
            finished: Signal::default(),
            gate: LoadGate::new(load),
            random: RandomSource::default(),
            order: Reg::default(),
            named: Reg::default(),
            started: Reg::default(),
            high: Signal::default(),
            silent_eureka_is_never_fired: Assert::default(),
            fires: Cover::default(),
        }
    }
}

impl Logic for SoakAgent {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, gate, random);
        reg_setup!(self, order, named, started);
        self.gate.seed.next = self.gate_seed.val();
        self.gate.idle.next = true;
        self.random.seed.next = self.choice_seed.val();
        self.random.step.next = self.gate.start.val();
        self.started.d.next = (self.started.q.val() << 1)
            .replace_bit(0, self.gate.start.val() && self.step.val() == Step::Run);

        self.high.next = self.random.value.val().get_bits::<CIRCUITS>(CIRCUITS);
        self.named.d.next = self.random.value.val().get_bits::<CIRCUITS>(0);
        match self.step.val() {
            Step::Leave => {
                self.order.d.next = Command::Leave;
                self.named.d.next = ALL.into();
            }
            Step::UseEureka => {
                self.order.d.next = Command::UseEureka;
                self.named.d.next = self.eurekas.val();
            }
            Step::UseBarrier => {
                self.order.d.next = Command::UseBarrier;
                self.named.d.next = !self.eurekas.val();
            }
            Step::Join => {
                self.order.d.next = Command::Join;
                self.named.d.next =
                    self.high.val() | self.random.value.val().get_bits::<CIRCUITS>(0);
            }
            Step::Run => {
                match self.high.val().get_bits::<3>(0).index() {
                    0 => self.order.d.next = Command::Arrive,
                    1 => self.order.d.next = Command::Arm,
                    2 => self.order.d.next = Command::Take,
                    3 => self.order.d.next = Command::Enable,
                    4 => self.order.d.next = Command::Disable,
                    // A poll needs no command.
                    5 => self.order.d.next = Command::Idle,
                    _ => {
                        self.order.d.next = Command::Fire;
                        self.named.d.next =
                            self.random.value.val().get_bits::<CIRCUITS>(0) & !self.silent.val();
                    }
                }
                if !self.gate.start.val() {
                    self.order.d.next = Command::Idle;
                }
            }
        }
        self.command.next = self.order.q.val();
        self.circuits.next = self.named.q.val();
        self.finished.next = self.started.q.val().get_bit(2);

        self.fires.holds.next = self.order.q.val() == Command::Fire;
        self.silent_eureka_is_never_fired.holds.next =
            self.order.q.val() != Command::Fire || !(self.named.q.val() & self.silent.val()).any();
    }
}
