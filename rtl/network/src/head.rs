use uncore_cells::prelude::*;

use crate::flit::{PARITY_AT, TAIL_AT, WORD};
use crate::geometry::WAYS;
use crate::{FLIT_BITS, Flit};

/// What a lane shows the switch.
#[derive(LogicInterface, Default)]
#[join = "FeedIn"]
pub struct FeedOut {
    /// The way that the packet in hand takes, one-hot, until its tail has crossed.
    pub want: Signal<Out, Bits<WAYS>>,
    pub word: Signal<Out, Bits<WORD>>,
    /// `word` crosses the switch now.
    pub moves: Signal<Out, Bit>,
    /// The switch will be set for this lane in the next cycle.
    pub called: Signal<In, Bit>,
}

/// The switch's end of a [`FeedOut`].
#[derive(LogicInterface, Default)]
#[join = "FeedOut"]
pub struct FeedIn {
    pub want: Signal<In, Bits<WAYS>>,
    pub word: Signal<In, Bits<WORD>>,
    pub moves: Signal<In, Bit>,
    pub called: Signal<Out, Bit>,
}

/// The flit of a lane that is next to cross the switch, and the way that its packet wants.
///
/// - Latency: 1 cycle from `opens` to `want`, and from `called` to `moves`.
/// - Reset: no packet.
#[derive(LogicBlock, Contract, Default)]
pub struct Head {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// No packet is in hand, or its tail is crossing: `opens` and `route` are read.
    pub between: Signal<Out, Bit>,
    pub opens: Signal<In, Bit>,
    pub route: Signal<In, Bits<WAYS>>,
    /// No flit is in hand, or it is crossing: `loads` and `flit` are read.
    pub takes: Signal<Out, Bit>,
    pub loads: Signal<In, Bit>,
    pub flit: Signal<In, Flit>,
    pub feed: FeedOut,
    open: Reg<Bit>,
    want: Reg<Bits<WAYS>>,
    full: Reg<Bit>,
    held: DataReg<Flit>,
    connected: Reg<Bit>,
    ends: Signal<Local, Bit>,
    a_packet_wants_one_way: Assert,
    flits_belong_to_a_packet: Assert,
    packets_follow_without_a_gap: Cover,
}

impl Logic for Head {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, open, want, full, connected);
        data_setup!(self, held);
        self.feed.want.next = self.want.q.val();
        self.feed.word.next = bit_cast::<WORD, FLIT_BITS>(self.held.q.val().data)
            .replace_bit(PARITY_AT, self.held.q.val().parity)
            .replace_bit(TAIL_AT, self.held.q.val().tail);
        self.feed.moves.next = self.connected.q.val() && self.full.q.val();
        self.ends.next = self.feed.moves.val() && self.held.q.val().tail;
        self.connected.d.next = self.feed.called.val() && !self.ends.val();

        self.takes.next = self.connected.q.val() || !self.full.q.val();
        if self.takes.val() {
            self.full.d.next = self.loads.val();
            self.held.d.next = self.flit.val();
        }
        self.between.next = self.ends.val() || !self.open.q.val();
        if self.between.val() {
            self.open.d.next = self.opens.val();
            self.want.d.next = 0.into();
            if self.opens.val() {
                self.want.d.next = self.route.val();
            }
        }

        self.a_packet_wants_one_way.holds.next = self.want.q.val().any() == self.open.q.val()
            && !(self.want.q.val() & (self.want.q.val() - 1)).any();
        self.flits_belong_to_a_packet.holds.next =
            self.open.q.val() || !(self.full.q.val() || self.connected.q.val());
        self.packets_follow_without_a_gap.holds.next = self.ends.val() && self.opens.val();
    }
}
