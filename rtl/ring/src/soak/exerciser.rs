use uncore_cells::prelude::*;
use uncore_prim::{LoadGate, RandomSource, StreamIn, StreamOut};

use super::chooser::Chooser;
use super::judge::Judge;
use super::sequence::Sequence;
use crate::message::NODE_BITS;
use crate::{Operation, Request, Response, Shape};
use uncore_prim::Report;

/// Issues random operations of every kind at one node, and checks their results.
///
/// - Latency: 2 cycles from its start to the request, and 2 from the response to the report.
/// - Reset: idle, and it takes its seeds.
#[derive(LogicBlock, Contract)]
pub struct Exerciser {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub cluster: Signal<In, Bits<2>>,
    pub node: Signal<In, Bits<NODE_BITS>>,
    /// The node that it interrupts, in whichever cluster.
    pub partner: Signal<In, Bits<NODE_BITS>>,
    pub traffic_seed: Signal<In, Bits<32>>,
    pub load_seed: Signal<In, Bits<32>>,
    pub request: StreamOut<Request>,
    pub response: StreamIn<Response>,
    pub report: Signal<Out, Report>,
    gate: LoadGate,
    random: RandomSource,
    chooser: Chooser,
    sequence: Sequence,
    judge: Judge,
    idle: Reg<Bit>,
    choosing: Reg<Bit>,
    offering: Reg<Bit>,
    taking: Reg<Bit>,
    address: DataReg<Bits<16>>,
    remembers: Reg<Bit>,
    counts: Reg<Bit>,
    /// The lower half of what it last wrote to its node's state.
    written: Reg<Bits<16>>,
    agrees: Reg<Bit>,
}

impl Exerciser {
    pub fn new(shape: Shape, load: u64) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            cluster: Signal::default(),
            node: Signal::default(),
            partner: Signal::default(),
            traffic_seed: Signal::default(),
            load_seed: Signal::default(),
            request: StreamOut::default(),
            response: StreamIn::default(),
            report: Signal::default(),
            gate: LoadGate::new(load),
            random: RandomSource::default(),
            chooser: Chooser::new(shape),
            sequence: Sequence::default(),
            judge: Judge::default(),
            idle: Reg::new(true),
            choosing: Reg::default(),
            offering: Reg::default(),
            taking: Reg::default(),
            address: DataReg::default(),
            remembers: Reg::default(),
            counts: Reg::default(),
            written: Reg::default(),
            agrees: Reg::default(),
        }
    }
}

impl Logic for Exerciser {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, gate, random, sequence, judge);
        reg_setup!(
            self, idle, choosing, offering, taking, remembers, counts, written, agrees
        );
        data_setup!(self, address);
        self.gate.seed.next = self.load_seed.val();
        self.gate.idle.next = self.idle.q.val();
        self.random.seed.next = self.traffic_seed.val();
        self.random.step.next = self.taking.q.val();
        self.chooser.clock.next = self.clock.val();
        self.chooser.node.next = self.node.val();
        self.chooser.partner.next = self.partner.val();
        self.chooser.random.next = self.random.value.val();

        self.idle.d.next = self.taking.q.val() || (self.idle.q.val() && !self.gate.start.val());
        self.choosing.d.next = self.gate.start.val();
        self.offering.d.next =
            self.choosing.q.val() || (self.offering.q.val() && !self.request.ready.val());
        self.taking.d.next = self.response.valid.val() && !self.taking.q.val();
        self.request.valid.next = self.offering.q.val();
        self.response.ready.next = self.taking.q.val();

        // Seen from a receiver, each sending cluster has a lane of its own.
        self.sequence.lane.next = self.chooser.cluster.val() ^ self.cluster.val();
        self.sequence.step.next = self.counts.q.val();
        self.address.d.next = self.chooser.address.val();
        if self.chooser.operation.val() == Operation::Interrupt {
            self.address.d.next = (bit_cast::<16, 2>(self.sequence.lane.val()) << 6)
                | bit_cast::<16, 6>(self.sequence.number.val());
        }
        self.request.data.next.operation = self.chooser.operation.val();
        self.request.data.next.target = (bit_cast::<7, 2>(self.chooser.cluster.val())
            << NODE_BITS.to_bits::<3>())
            | bit_cast::<7, NODE_BITS>(self.partner.val());
        self.request.data.next.address = self.address.q.val();
        self.request.data.next.data = self.chooser.data.val();

        self.counts.d.next =
            self.request.ready.val() && self.chooser.operation.val() == Operation::Interrupt;
        self.remembers.d.next = self.request.ready.val()
            && self.chooser.is_own.val()
            && self.chooser.operation.val() == Operation::Write;
        if self.remembers.q.val() {
            self.written.d.next = self.chooser.data.val().get_bits::<16>(0);
        }
        self.agrees.d.next =
            self.response.data.val().data.get_bits::<16>(0) == self.written.q.val();
        self.judge.done.next = self.taking.q.val();
        self.judge.word.next = self.response.data.val().data;
        self.judge.amiss.next = self.response.data.val().error != self.chooser.must_fail.val()
            || (self.chooser.is_own.val() && !self.remembers.q.val() && !self.agrees.q.val());
        self.report.next = self.judge.report.val();
    }
}
