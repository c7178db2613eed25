use uncore_cells::prelude::*;
use uncore_prim::StreamIn;

use crate::compass::Compass;
use crate::feed::Feed;
use crate::flit::{HOPS_BITS, LEFT_OUT, PARITY_AT, TAG_BITS, WORD};
use crate::funnel::OfferOut;
use crate::launcher::Launcher;
use crate::{FLIT_BITS, Geometry, TaggedFlit};

const X_HOPS: u64 = (1 << HOPS_BITS) - 1;

/// The node's way in, for one class: leads each packet with a header made of its tag.
///
/// A packet without hops gets no header, and is offered straight back to the node.
///
/// - Latency: 1 cycle from the offer to `want`. The first flit is accepted as the header leaves.
/// - Reset: between packets.
/// - Assumes: a flit, once offered, stays until it is taken.
#[derive(LogicBlock, Contract, Default)]
pub struct Injector {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub inject: StreamIn<TaggedFlit>,
    pub feed: Signal<Out, Feed>,
    /// A switch will be set for it in the next cycle.
    pub called: Signal<In, Bit>,
    pub home: OfferOut<WORD>,
    compass: Compass,
    launcher: Launcher,
    tag: Signal<Local, Bits<TAG_BITS>>,
    header: Signal<Local, Bits<FLIT_BITS>>,
    a_packet_loops_back: Vec<Cover>,
    packets_follow_without_a_gap: Vec<Cover>,
    _node: usize,
}

impl Injector {
    pub fn new(geometry: Geometry) -> Self {
        Self {
            compass: Compass::new(geometry, 0),
            launcher: Launcher::new(geometry),
            _node: geometry.node(),
            a_packet_loops_back: geometry.if_ruled(Cover::default),
            packets_follow_without_a_gap: geometry.if_ruled(Cover::default),
            ..Self::default()
        }
    }
}

impl Logic for Injector {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, launcher);
        self.tag.next = self.inject.data.val().tag.into();
        self.compass.tag.next = self.tag.val();
        self.header.next = (self.tag.val().get_bits::<FLIT_BITS>(0) & X_HOPS)
            | (self.tag.val().get_bits::<FLIT_BITS>(LEFT_OUT) & !bits::<FLIT_BITS>(X_HOPS));
        self.launcher.valid.next = self.inject.valid.val();
        self.launcher.way.next = self.compass.way.val();
        self.launcher.drops.next = self.compass.way.val().get_bit(self._node);
        self.launcher.word.next = self.inject.data.val().flit.into();
        if !self.launcher.inside.val() {
            self.launcher.word.next = bit_cast::<WORD, FLIT_BITS>(self.header.val())
                .replace_bit(PARITY_AT, self.header.val().xor());
        }
        self.inject.ready.next = self.launcher.ready.val() && self.launcher.inside.val();

        self.feed.next = self.launcher.feed.val();
        self.launcher.called.next = self.called.val();
        self.home.asks.next = self.feed.val().want.get_bit(self._node);
        self.home.valid.next = self.launcher.holds.val();
        self.home.word.next = self.feed.val().word;
        self.launcher.taken.next = self.home.ready.val();

        for i in 0..self.a_packet_loops_back.len() {
            self.a_packet_loops_back[i].holds.next = self.home.ready.val();
        }
        for i in 0..self.packets_follow_without_a_gap.len() {
            self.packets_follow_without_a_gap[i].holds.next =
                self.feed.val().moves && !self.launcher.inside.val() && self.inject.valid.val();
        }
    }
}
