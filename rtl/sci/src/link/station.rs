use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use super::echoer::Echoer;
use super::pump::Pump;
use super::stripper::Stripper;
use super::symbol::Stage;
use super::{LinkShape, Symbol};
use crate::NODE;

/// From the latest: the idle symbol after a packet, and the 8 symbols of the shortest one.
const ANSWERED: u64 = 0b1_1111_1110;

/// The part of a link that the ring runs through: it takes the node's packets off, passes the
/// others on, and puts the node's own packets and echoes in between.
///
/// Any symbols at all may arrive. What leaves is still framed, and neither FIFO overflows.
///
/// - Latency: 4 cycles for a passing symbol, when the link is free.
/// - Reset: sends idle symbols.
/// - Assumes: `answer` comes 3 cycles after a taken packet, and `own` gives whole packets.
#[derive(LogicBlock, Contract, Default)]
pub struct Station {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Bits<NODE>>,
    pub link_in: Signal<In, Symbol>,
    pub link_out: Signal<Out, Symbol>,
    pub taken: Signal<Out, Stage>,
    /// Echo the packet with this command and source.
    pub answer: Signal<In, Bit>,
    pub busy: Signal<In, Bit>,
    pub command: Signal<In, Bits<16>>,
    pub source: Signal<In, Bits<NODE>>,
    pub own: StreamIn<Symbol>,
    pub may_send: Signal<In, Bit>,
    /// The counts in the idle symbols that arrive, and in those that leave.
    pub hops_in: Signal<Out, Bits<NODE>>,
    pub hops_out: Signal<In, Bits<NODE>>,
    stripper: Stripper,
    echoer: Echoer,
    pump: Pump,
    /// Whether a symbol was taken, for each of the latest cycles.
    history: Reg<Bits<10>>,
    promised: Reg<Bit>,
    given: Reg<Bits<8>>,
    an_answer_follows_a_whole_packet: Assume,
    an_own_packet_has_no_gaps_and_fits_a_slot: Assume,
    _most: u64,
}

impl Station {
    pub fn new(shape: LinkShape) -> Self {
        Self {
            stripper: Stripper::new(shape.built),
            echoer: Echoer::new(shape.echo_depth()),
            pump: Pump::new(shape.bypass_depth()),
            _most: shape.longest() as u64,
            ..Self::default()
        }
    }
}

impl Logic for Station {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, stripper, echoer, pump);
        self.stripper.id.next = self.id.val();
        self.stripper.arriving.next = self.link_in.val();
        self.taken.next = self.stripper.taken.val();
        self.hops_in.next = self.stripper.hops.val();
        self.echoer.id.next = self.id.val();
        self.echoer.answer.next = self.answer.val();
        self.echoer.busy.next = self.busy.val();
        self.echoer.command.next = self.command.val();
        self.echoer.source.next = self.source.val();
        self.pump.passing.next = self.stripper.passing.val();
        StreamOut::<Symbol>::join(&mut self.echoer.pop, &mut self.pump.echo);
        StreamIn::<Symbol>::link(&mut self.own, &mut self.pump.own);
        self.pump.may_send.next = self.may_send.val();
        self.pump.hops.next = self.hops_out.val();
        self.link_out.next = self.pump.leaving.val();

        reg_setup!(self, history, promised, given);
        self.history.d.next = (self.history.q.val() << 1).replace_bit(0, self.taken.val().valid);
        self.an_answer_follows_a_whole_packet.holds.next =
            !self.answer.val() || self.history.q.val() >> 1 == ANSWERED;
        self.promised.d.next =
            self.own.valid.val() && (self.own.data.val().flag || !self.own.ready.val());
        self.given.d.next = 0.into();
        if self.own.ready.val() {
            self.given.d.next = self.given.q.val() + 1;
        }
        self.an_own_packet_has_no_gaps_and_fits_a_slot.holds.next = (self.own.valid.val()
            || !self.promised.q.val())
            && (!self.own.ready.val() || self.given.q.val() < self._most);
    }
}
