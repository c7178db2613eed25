use uncore_cells::prelude::*;

use crate::Geometry;
use crate::feed::Feed;
use crate::flit::{TAIL_AT, WORD};
use crate::geometry::WAYS;

/// Holds the word that is next to leave, and the way that its packet wants.
///
/// It takes a packet's header as the last one's tail leaves, so the new way is wanted at once.
///
/// - Latency: 1 cycle from a header to `feed.want`, and from `called` to `feed.moves`.
/// - Reset: between packets.
#[derive(LogicBlock, Contract, Default)]
pub struct Launcher {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub word: Signal<In, Bits<WORD>>,
    /// These two are read with a header: its way, one-hot, and whether to leave it out.
    pub way: Signal<In, Bits<WAYS>>,
    pub drops: Signal<In, Bit>,
    /// A header has been taken, and its tail has not.
    pub inside: Signal<Out, Bit>,
    pub feed: Signal<Out, Feed>,
    /// A switch will be set for it in the next cycle.
    pub called: Signal<In, Bit>,
    /// `feed.word` is a word, and something other than a switch takes it.
    pub holds: Signal<Out, Bit>,
    pub taken: Signal<In, Bit>,
    want: Reg<Bits<WAYS>>,
    passing: Reg<Bit>,
    full: Reg<Bit>,
    /// Its opposite. So the wide enable of `held` gets a LUT of its own, and does not delay `ready`.
    vacant: Reg<Bit>,
    held: DataReg<Bits<WORD>>,
    connected: Reg<Bit>,
    loads: Signal<Local, Bit>,
    fills: Signal<Local, Bit>,
    a_packet_wants_one_way: Assert,
    only_a_tail_outlasts_its_packet: Vec<Assert>,
}

impl Launcher {
    pub fn new(geometry: Geometry) -> Self {
        Self {
            vacant: Reg::new(true),
            only_a_tail_outlasts_its_packet: geometry.if_ruled(Assert::default),
            ..Self::default()
        }
    }
}

impl Logic for Launcher {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, want, passing, full, vacant, connected);
        data_setup!(self, held);
        self.feed.next.want = self.want.q.val();
        self.feed.next.word = self.held.q.val();
        self.feed.next.moves = self.connected.q.val() && self.full.q.val();
        self.holds.next = self.full.q.val();
        self.inside.next = self.passing.q.val();
        self.connected.d.next = self.called.val()
            && !(self.connected.q.val() && self.full.q.val() && self.held.q.val().get_bit(TAIL_AT));

        self.ready.next = self.connected.q.val() || self.taken.val() || !self.full.q.val();
        self.fills.next = self.valid.val() && (self.passing.q.val() || !self.drops.val());
        self.loads.next = self.connected.q.val() || self.taken.val() || self.vacant.q.val();
        self.vacant.d.next = self.loads.val() && !self.fills.val();
        if self.loads.val() {
            self.held.d.next = self.word.val();
        }
        if self.ready.val() {
            self.full.d.next = self.fills.val();
            if self.passing.q.val() {
                self.passing.d.next = !(self.valid.val() && self.word.val().get_bit(TAIL_AT));
            } else {
                self.passing.d.next = self.valid.val();
                self.want.d.next = 0.into();
                if self.valid.val() {
                    self.want.d.next = self.way.val();
                }
            }
        }

        self.a_packet_wants_one_way.holds.next = self.want.q.val().any()
            == (self.passing.q.val() || self.full.q.val())
            && !(self.want.q.val() & (self.want.q.val() - 1)).any();
        for i in 0..self.only_a_tail_outlasts_its_packet.len() {
            self.only_a_tail_outlasts_its_packet[i].holds.next =
                !self.full.q.val() || self.held.q.val().get_bit(TAIL_AT) != self.passing.q.val();
        }
    }
}
