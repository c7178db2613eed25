use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, several};
use uncore_t3d::Leg;

use crate::flit::FIELD;
use crate::geometry::WAYS;
use crate::head::{FeedOut, Head};
use crate::{FLIT_BITS, Geometry, TaggedFlit};

const AXES: usize = 3;
const STEERING_BITS: usize = 2 * FIELD;
const WAY_AT: u64 = FIELD as u64;

/// The node's way in, for one class: leads each packet with a steering flit for every leg of
/// its tag that has hops.
///
/// The first flit waits on the port until they have gone, so the tag needs no register.
///
/// - Latency: 1 cycle from the offer to `want`. A first flit is accepted 2 cycles after it is
///   offered at the earliest, and 1 later for each steering flit.
/// - Reset: between packets.
/// - Assumes: a flit, once offered, stays until it is taken.
#[derive(LogicBlock, Contract, Default)]
pub struct Injector {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub inject: StreamIn<TaggedFlit>,
    pub feed: FeedOut,
    head: Head,
    /// The packet is open, and its steering flits are being made.
    steering: Reg<Bit>,
    /// The legs whose steering flits are still to make.
    legs_left: Reg<Bits<AXES>>,
    made: Reg<Bit>,
    made_flit: DataReg<Bits<STEERING_BITS>>,
    /// The node's own flits pass.
    passing: Reg<Bit>,
    legs: Vec<Signal<Local, Leg>>,
    leg: Signal<Local, Leg>,
    used: Signal<Local, Bits<AXES>>,
    route: Signal<Local, Bits<WAYS>>,
    way: Signal<Local, Bits<FIELD>>,
    /// The way of the first leg left after the one in hand.
    later_way: Signal<Local, Bits<FIELD>>,
    later_legs: Signal<Local, Bits<AXES>>,
    hops: Signal<Local, Bits<FIELD>>,
    then: Signal<Local, Bits<FIELD>>,
    payload_follows_the_steering: Assert,
    a_packet_loops_back: Cover,
    _axes: usize,
    _channels: usize,
}

impl Injector {
    pub fn new(geometry: Geometry) -> Self {
        Self {
            legs: several(AXES),
            _axes: geometry.axes,
            _channels: geometry.channels,
            ..Self::default()
        }
    }
}

impl Logic for Injector {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, head);
        reg_setup!(self, steering, legs_left, made, passing);
        data_setup!(self, made_flit);
        FeedOut::link(&mut self.feed, &mut self.head.feed);

        // From the last axis to the first, so that the first leg has the last word.
        self.legs[0].next = self.inject.data.val().tag.x;
        self.legs[1].next = self.inject.data.val().tag.y;
        self.legs[2].next = self.inject.data.val().tag.z;
        self.used.next = 0.into();
        self.route.next = (1_u64 << (2 * self._axes * self._channels)).into();
        self.later_way.next = (2 * self._axes * self._channels).to_bits();
        self.hops.next = 0.into();
        self.then.next = 0.into();
        for back in 0..self._axes {
            self.leg.next = self.legs[self._axes - 1 - back].val();
            self.way.next = (2 * (self._axes - 1 - back)).to_bits();
            self.way.next = self.way.val().replace_bit(0, self.leg.val().negative);
            if self._channels == 2 {
                self.way.next = (self.way.val() << 1).replace_bit(0, self.leg.val().channel);
            }
            if self.leg.val().hops.any() {
                self.used.next = self.used.val().replace_bit(self._axes - 1 - back, true);
                self.route.next = bits::<WAYS>(1) << self.way.val();
            }
            if self.legs_left.q.val().get_bit(self._axes - 1 - back) {
                self.hops.next = self.leg.val().hops;
                self.then.next = self.later_way.val();
                self.later_way.next = self.way.val();
            }
        }
        self.later_legs.next = self.legs_left.q.val()
            & ((self.legs_left.q.val() << 1) | (self.legs_left.q.val() << 2));
        self.head.opens.next = self.inject.valid.val();
        self.head.route.next = self.route.val();

        if self.head.takes.val() || !self.made.q.val() {
            self.made.d.next = self.legs_left.q.val().any();
            self.made_flit.d.next = bit_cast::<STEERING_BITS, FIELD>(self.hops.val())
                | (bit_cast::<STEERING_BITS, FIELD>(self.then.val()) << WAY_AT);
            self.legs_left.d.next = self.later_legs.val();
            if self.steering.q.val() && !self.legs_left.q.val().any() {
                self.steering.d.next = false;
                self.passing.d.next = true;
            }
        }
        if self.head.between.val() && self.inject.valid.val() {
            self.steering.d.next = true;
            self.legs_left.d.next = self.used.val();
        }

        self.inject.ready.next = self.passing.q.val() && self.head.takes.val();
        self.head.loads.next =
            self.made.q.val() || (self.passing.q.val() && self.inject.valid.val());
        self.head.flit.next = self.inject.data.val().flit;
        if !self.passing.q.val() {
            self.head.flit.next.data = bit_cast::<FLIT_BITS, STEERING_BITS>(self.made_flit.q.val());
            self.head.flit.next.parity = self.made_flit.q.val().xor();
            self.head.flit.next.tail = false;
        }
        if self.inject.ready.val() && self.inject.valid.val() && self.inject.data.val().flit.tail {
            self.passing.d.next = false;
        }

        self.payload_follows_the_steering.holds.next =
            !self.passing.q.val() || !(self.made.q.val() || self.legs_left.q.val().any());
        self.a_packet_loops_back.holds.next = self.steering.q.val() && !self.used.val().any();
    }
}
