use uncore_cells::prelude::*;

use crate::backlog::Backlog;
use crate::flit::{FIELD, PARITY_AT};
use crate::geometry::WAYS;
use crate::head::{FeedOut, Head};
use crate::{FLIT_BITS, Flit, Geometry};

const STEERING_BITS: usize = 2 * FIELD;

/// One lane of an incoming link: buffers its flits, and reads each packet's steering flit.
///
/// While the leg has links left, the packet goes straight on with one fewer. Otherwise the
/// steering flit is dropped, and the packet takes the way that it names. Any flit at all
/// has a way: one that is not allowed means this node, as does a packet of one flit.
/// If the dropped flit had bad parity, the next flit's is inverted, so the damage stays seen.
///
/// - Latency: 1 cycle from a steering flit to `want`.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct InputLane {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub push: Signal<In, Bit>,
    pub flit: Signal<In, Flit>,
    pub stop: Signal<Out, Bit>,
    pub feed: FeedOut,
    backlog: Backlog,
    head: Head,
    /// The head's register holds a steering flit that goes no further.
    dropped: Reg<Bit>,
    /// Such a flit had bad parity, and the next has not come yet.
    damaged: Reg<Bit>,
    links_left: Signal<Local, Bits<FIELD>>,
    /// The bits of `links_left` that change when it counts down. A carry chain would be slower.
    borrows: Signal<Local, Bits<FIELD>>,
    leg_ends: Signal<Local, Bit>,
    turn: Signal<Local, Bits<WAYS>>,
    spoils: Signal<Local, Bit>,
    onward: Signal<Local, Flit>,
    a_leg_ends: Cover,
    _straight: u64,
    _turns: u64,
    _node: u64,
}

impl InputLane {
    pub fn new(geometry: Geometry, way: usize) -> Self {
        let (straight, node) = (1 << way, 1 << geometry.node());
        Self {
            _straight: straight,
            _turns: geometry.exits(way) - straight - node,
            _node: node,
            ..Self::default()
        }
    }
}

impl Logic for InputLane {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, backlog, head);
        reg_setup!(self, dropped, damaged);
        self.backlog.push.next = self.push.val();
        self.backlog.flit.next = self.flit.val();
        self.backlog.take.next = self.head.takes.val();
        self.stop.next = self.backlog.stop.val();
        FeedOut::link(&mut self.feed, &mut self.head.feed);

        self.onward.next = self.backlog.oldest.val();
        self.links_left.next = self.onward.val().data.get_bits::<FIELD>(0);
        self.leg_ends.next = self.links_left.val() == 1 && !self.onward.val().tail;
        self.turn.next =
            (bits::<WAYS>(1) << self.onward.val().data.get_bits::<FIELD>(FIELD)) & self._turns;
        self.head.opens.next = self.backlog.offers.val();
        if self.leg_ends.val() && self.turn.val().any() {
            self.head.route.next = self.turn.val();
        } else if self.leg_ends.val() || self.onward.val().tail {
            self.head.route.next = self._node.into();
        } else {
            self.head.route.next = self._straight.into();
        }
        self.dropped.d.next =
            self.head.between.val() && self.backlog.offers.val() && self.leg_ends.val();
        self.head.loads.next =
            self.backlog.offers.val() && !(self.head.between.val() && self.leg_ends.val());

        self.borrows.next = !((self.links_left.val() << 1)
            | (self.links_left.val() << 2)
            | (self.links_left.val() << 3));
        if self.head.between.val() {
            self.onward.next.data =
                self.onward.val().data ^ bit_cast::<FLIT_BITS, FIELD>(self.borrows.val());
            self.onward.next.parity = self.onward.val().parity ^ self.borrows.val().xor();
        }
        self.spoils.next = self.damaged.q.val()
            || (self.dropped.q.val()
                && self.head.feed.word.val().get_bits::<STEERING_BITS>(0).xor()
                    != self.head.feed.word.val().get_bit(PARITY_AT));
        self.damaged.d.next = self.spoils.val() && !self.backlog.offers.val();
        self.onward.next.parity = self.onward.val().parity ^ self.spoils.val();
        self.head.flit.next = self.onward.val();

        self.a_leg_ends.holds.next = self.dropped.q.val();
    }
}
