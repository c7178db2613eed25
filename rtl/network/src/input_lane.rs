use uncore_cells::prelude::*;

use crate::backlog::{Backlog, STORED};
use crate::feed::AheadOut;
use crate::flit::{ARRIVED_AT, HOPS_BITS, MARKED_WORD, PARITY_AT, TAIL_AT, WORD, hops_at};
use crate::funnel::OfferOut;
use crate::{Flit, Geometry};

/// Marks a header whose leg is over.
const TURNS_AT: usize = MARKED_WORD;

/// One lane of an incoming link: counts each header's hops down, and buffers the flits.
///
/// A packet goes straight on while its leg has hops left, unless this is the lane's terminus.
/// Otherwise it leaves the axis. A header is never a tail, whatever its `tail` says.
///
/// - Latency: 2 cycles for a flit. A header that finds the lane empty asks its way after 1.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct InputLane {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub push: Signal<In, Bit>,
    pub flit: Signal<In, Flit>,
    pub terminus: Signal<In, Bit>,
    pub stop: Signal<Out, Bit>,
    pub ahead: AheadOut,
    pub aside: OfferOut<MARKED_WORD>,
    backlog: Backlog,
    /// A header has come in, and its tail has not.
    inside: Reg<Bit>,
    /// The two ways of the oldest packet, until its tail has gone.
    keeps_on: Reg<Bit>,
    turns: Reg<Bit>,
    /// Follows `keeps_on`, but falls a cycle later.
    eager: Reg<Bit>,
    connected: Reg<Bit>,
    incoming: Signal<Local, Bits<WORD>>,
    stored: Signal<Local, Bits<STORED>>,
    hops: Signal<Local, Bits<HOPS_BITS>>,
    /// The bits of `hops` that change when it counts down. A carry chain would be slower.
    borrows: Signal<Local, Bits<HOPS_BITS>>,
    leg_ends: Signal<Local, Bit>,
    oldest: Signal<Local, Bits<STORED>>,
    at_the_tail: Signal<Local, Bit>,
    leads: Signal<Local, Bit>,
    a_packet_wants_one_way: Vec<Assert>,
    a_leg_is_cut_short: Vec<Cover>,
    _hops_at: usize,
    _hops_shift: u64,
    /// The bits of a header that count hops along later axes.
    _later_hops: u64,
}

impl InputLane {
    pub fn new(geometry: Geometry, axis: usize) -> Self {
        let hops = |later| ((1 << HOPS_BITS) - 1) << hops_at(later);
        Self {
            backlog: Backlog::new(geometry),
            _hops_at: hops_at(axis),
            _hops_shift: hops_at(axis) as u64,
            _later_hops: (axis + 1..geometry.axes).map(hops).sum::<u64>(),
            a_leg_is_cut_short: geometry.if_ruled(Cover::default),
            a_packet_wants_one_way: geometry.if_ruled(Assert::default),
            ..Self::default()
        }
    }
}

impl Logic for InputLane {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, backlog);
        reg_setup!(self, inside, keeps_on, turns, eager, connected);
        self.incoming.next = self.flit.val().into();
        self.stored.next = bit_cast::<STORED, WORD>(self.incoming.val());
        self.hops.next = self.incoming.val().get_bits::<HOPS_BITS>(self._hops_at);
        self.borrows.next =
            !((self.hops.val() << 1) | (self.hops.val() << 2) | (self.hops.val() << 3));
        self.leg_ends.next = self.hops.val() == 1 || self.terminus.val();
        if !self.inside.q.val() {
            self.stored.next = (self.stored.val()
                ^ (bit_cast::<STORED, HOPS_BITS>(self.borrows.val()) << self._hops_shift))
                .replace_bit(
                    PARITY_AT,
                    self.flit.val().parity != self.borrows.val().xor(),
                )
                .replace_bit(TAIL_AT, false)
                .replace_bit(TURNS_AT, self.leg_ends.val())
                .replace_bit(ARRIVED_AT, !(self.incoming.val() & self._later_hops).any());
        }
        if self.push.val() {
            self.inside.d.next = !self.inside.q.val() || !self.flit.val().tail;
        }
        self.backlog.push.next = self.push.val();
        self.backlog.word.next = self.stored.val();
        self.backlog.take.next = self.connected.q.val() || self.aside.ready.val();
        self.stop.next = self.backlog.stop.val();

        self.oldest.next = self.backlog.oldest.val();
        self.ahead.asks.next = self.keeps_on.q.val()
            || (self.backlog.offers.val()
                && !self.turns.q.val()
                && !self.oldest.val().get_bit(TURNS_AT));
        self.ahead.eager.next = self.eager.q.val();
        self.ahead.word.next = self.oldest.val().get_bits::<WORD>(0);
        self.ahead.moves.next = self.connected.q.val() && self.backlog.offers.val();
        self.aside.asks.next = self.turns.q.val()
            || (self.backlog.offers.val() && self.oldest.val().get_bit(TURNS_AT));
        self.aside.valid.next = self.backlog.offers.val();
        self.aside.word.next = self.oldest.val().get_bits::<MARKED_WORD>(0);

        self.at_the_tail.next = self.backlog.offers.val() && self.oldest.val().get_bit(TAIL_AT);
        self.connected.d.next =
            self.ahead.called.val() && !(self.at_the_tail.val() && self.connected.q.val());
        self.leads.next = self.push.val() && !self.inside.q.val() && self.backlog.empty.val();
        self.keeps_on.d.next = (self.leads.val() && !self.leg_ends.val())
            || (self.ahead.asks.val() && !(self.at_the_tail.val() && self.connected.q.val()));
        self.eager.d.next = (self.leads.val() && !self.leg_ends.val()) || self.ahead.asks.val();
        self.turns.d.next = (self.leads.val() && self.leg_ends.val())
            || (self.aside.asks.val() && !(self.at_the_tail.val() && self.aside.ready.val()));

        for i in 0..self.a_packet_wants_one_way.len() {
            self.a_packet_wants_one_way[i].holds.next =
                !(self.ahead.asks.val() && self.aside.asks.val());
        }
        for i in 0..self.a_leg_is_cut_short.len() {
            self.a_leg_is_cut_short[i].holds.next =
                self.leads.val() && self.terminus.val() && self.hops.val() != 1;
        }
    }
}
