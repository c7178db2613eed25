use uncore_cells::prelude::*;
use uncore_prim::{LoadGate, StreamIn};

use super::judge::Judge;
use super::sequence::Sequence;
use crate::Interrupt;
use uncore_prim::Report;

/// The percent chance of taking an interrupt in a cycle: slow enough that some are refused.
const EAGERNESS: u64 = 2;

/// Takes a processor's interrupts after a while, and checks their data and their order.
///
/// A vector is 2 bits of lane, each of which has one sender, above 6 of sequence.
///
/// - Latency: 2 cycles or more from an interrupt to its `ready`.
/// - Reset: expects number 0 on every lane.
#[derive(LogicBlock, Contract)]
pub struct Taker {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub seed: Signal<In, Bits<32>>,
    pub interrupt: StreamIn<Interrupt>,
    pub report: Signal<Out, Report>,
    gate: LoadGate,
    sequence: Sequence,
    judge: Judge,
    waiting: Reg<Bit>,
    taking: Reg<Bit>,
    in_order: Reg<Bit>,
}

impl Default for Taker {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            seed: Signal::default(),
            interrupt: StreamIn::default(),
            report: Signal::default(),
            gate: LoadGate::new(EAGERNESS),
            sequence: Sequence::default(),
            judge: Judge::default(),
            waiting: Reg::default(),
            taking: Reg::default(),
            in_order: Reg::default(),
        }
    }
}

impl Logic for Taker {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, gate, sequence, judge);
        reg_setup!(self, waiting, taking, in_order);
        self.gate.seed.next = self.seed.val();
        self.gate.idle.next = self.waiting.q.val();
        self.waiting.d.next =
            self.interrupt.valid.val() && !self.gate.start.val() && !self.taking.q.val();
        self.taking.d.next = self.gate.start.val();
        self.interrupt.ready.next = self.taking.q.val();

        self.sequence.lane.next = self.interrupt.data.val().vector.get_bits::<2>(6);
        self.sequence.step.next = self.taking.q.val();
        self.in_order.d.next =
            self.interrupt.data.val().vector.get_bits::<6>(0) == self.sequence.number.val();
        self.judge.done.next = self.taking.q.val();
        self.judge.word.next = self.interrupt.data.val().data;
        self.judge.amiss.next = !self.in_order.q.val();
        self.report.next = self.judge.report.val();
    }
}
