use uncore_cells::prelude::*;
use uncore_prim::{LoadGate, RandomSource, Report, StreamIn, StreamOut, several};

use crate::{ADDRESS, Address, OFFSET, Operation, QuadShape, Request, Response};

const PLACES: usize = 4;
/// Words from one place to the next, which is a multiple of a small cache's size.
const STRIDE: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
enum Phase {
    Idle,
    Choosing,
    Offering,
    Waiting,
    Judging,
}

/// Plays a processor in a soak design, and checks what it reads.
///
/// The processors' counters lie side by side in each of four places, so they share lines. A word
/// holds its count twice. A processor must find its own as it left it, and its partner's no lower
/// than before.
///
/// - Latency: an operation is reported 2 cycles after its response.
/// - Reset: every count is zero.
#[derive(LogicBlock, Contract)]
pub struct Exerciser {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub enable: Signal<In, Bit>,
    pub traffic_seed: Signal<In, Bits<32>>,
    pub load_seed: Signal<In, Bits<32>>,
    pub own: Signal<In, Bits<8>>,
    pub partner: Signal<In, Bits<8>>,
    pub request: StreamOut<Request>,
    pub response: StreamIn<Response>,
    pub report: Signal<Out, Report>,
    gate: LoadGate,
    random: RandomSource,
    places: Vec<Constant<Address>>,
    /// The processor's own count in each place, and then its partner's.
    counts: Vec<Reg<Bits<16>>>,
    phase: Reg<Phase>,
    choice: Reg<Bits<3>>,
    count: Reg<Bits<16>>,
    current: Reg<Request>,
    answer: Reg<Response>,
    reported: Reg<Report>,
    following: Signal<Local, Bits<16>>,
    found: Signal<Local, Bits<16>>,
    operation: Signal<Local, Operation>,
    spies: Signal<Local, Bit>,
}

impl Exerciser {
    /// `load` is the percent chance that it starts an operation in an idle cycle.
    pub fn new(shape: QuadShape, load: u64) -> Self {
        let place = |place| (shape.first_home + place % shape.homes) << OFFSET | (place * STRIDE);
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            enable: Signal::default(),
            traffic_seed: Signal::default(),
            load_seed: Signal::default(),
            own: Signal::default(),
            partner: Signal::default(),
            request: StreamOut::default(),
            response: StreamIn::default(),
            report: Signal::default(),
            gate: LoadGate::new(load),
            random: RandomSource::default(),
            places: (0..PLACES)
                .map(|i| Constant::new(place(i).to_bits()))
                .collect(),
            counts: several(2 * PLACES),
            phase: Reg::default(),
            choice: Reg::default(),
            count: Reg::default(),
            current: Reg::default(),
            answer: Reg::default(),
            reported: Reg::default(),
            following: Signal::default(),
            found: Signal::default(),
            operation: Signal::default(),
            spies: Signal::default(),
        }
    }
}

impl Logic for Exerciser {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, gate, random);
        reg_setup!(self, phase, choice, count, current, answer, reported);
        self.gate.seed.next = self.load_seed.val();
        self.gate.idle.next = self.enable.val() && self.phase.q.val() == Phase::Idle;
        self.random.seed.next = self.traffic_seed.val();
        self.random.step.next = self.phase.q.val() == Phase::Choosing;
        self.request.valid.next = self.phase.q.val() == Phase::Offering;
        self.request.data.next = self.current.q.val();
        self.response.ready.next = self.phase.q.val() == Phase::Waiting;
        self.report.next = self.reported.q.val();
        self.reported.d.next.valid = false;
        self.reported.d.next.wrong = false;
        self.following.next = self.count.q.val() + 1;
        self.found.next = self.answer.q.val().data.get_bits::<16>(0);
        self.operation.next = self.current.q.val().operation;
        self.spies.next = self.choice.q.val().get_bit(2);

        for i in 0..self.counts.len() {
            reg_setup!(self, counts[i]);
            if self.gate.start.val() && self.random.value.val().get_bits::<3>(0).index() == i {
                self.count.d.next = self.counts[i].q.val();
                self.current.d.next.address = self.places[i % PLACES].val();
            }
            if self.phase.q.val() == Phase::Judging && self.choice.q.val().index() == i {
                if self.operation.val() == Operation::Read {
                    self.counts[i].d.next = self.found.val();
                } else if self.operation.val() == Operation::Write
                    || self.operation.val() == Operation::Swap
                {
                    self.counts[i].d.next = self.current.q.val().data.get_bits::<16>(0);
                }
            }
        }
        match self.phase.q.val() {
            Phase::Idle => {
                if self.gate.start.val() {
                    self.phase.d.next = Phase::Choosing;
                    self.choice.d.next = self.random.value.val().get_bits::<3>(0);
                }
            }
            Phase::Choosing => {
                self.phase.d.next = Phase::Offering;
                self.current.d.next.data = (bit_cast::<32, 16>(self.following.val()) << 16)
                    | bit_cast::<32, 16>(self.following.val());
                self.current.d.next.address =
                    self.current.q.val().address | bit_cast::<ADDRESS, 8>(self.own.val());
                match self.random.value.val().get_bits::<3>(3).index() {
                    0 => self.current.d.next.operation = Operation::Fence,
                    1 => self.current.d.next.operation = Operation::Evict,
                    2 => self.current.d.next.operation = Operation::Swap,
                    3 => self.current.d.next.operation = Operation::Read,
                    4 => self.current.d.next.operation = Operation::Read,
                    _ => self.current.d.next.operation = Operation::Write,
                }
                if self.spies.val() {
                    self.current.d.next.operation = Operation::Read;
                    self.current.d.next.address =
                        self.current.q.val().address | bit_cast::<ADDRESS, 8>(self.partner.val());
                }
            }
            Phase::Offering => {
                if self.request.ready.val() {
                    self.phase.d.next = Phase::Waiting;
                }
            }
            Phase::Waiting => {
                if self.response.valid.val() {
                    self.phase.d.next = Phase::Judging;
                    self.answer.d.next = self.response.data.val();
                }
            }
            Phase::Judging => {
                self.phase.d.next = Phase::Idle;
                self.reported.d.next.valid = true;
                self.reported.d.next.result = self.answer.q.val().data;
                self.reported.d.next.wrong = self.answer.q.val().error
                    || self.answer.q.val().data.get_bits::<16>(16) != self.found.val()
                    || (self.spies.val() && (self.found.val() - self.count.q.val()).get_bit(15))
                    || (!self.spies.val()
                        && (self.operation.val() == Operation::Read
                            || self.operation.val() == Operation::Swap)
                        && self.found.val() != self.count.q.val());
            }
        }
    }
}
