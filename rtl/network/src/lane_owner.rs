use uncore_cells::prelude::*;

use crate::Geometry;
use crate::geometry::WAYS;
use crate::patience_rules::PatienceRules;

/// Gives an outgoing lane to one packet at a time, from its first flit to its tail.
///
/// It serves in rounds: the lowest requester that has not had its turn wins, and a round ends
/// when none such is left. That lets the order be kept a cycle late, off the path from request
/// to grant, which the round-robin `Arbiter` cannot do.
///
/// - Latency: 1 cycle from a request, and 2 from the previous owner's tail.
/// - Reset: free.
/// - Assumes: a request stays until its `ends`, which comes a cycle after the grant or later.
#[derive(LogicBlock, Contract, Default)]
pub struct LaneOwner {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub requests: Signal<In, Bits<WAYS>>,
    /// The ways whose tails cross now.
    pub ends: Signal<In, Bits<WAYS>>,
    pub owner: Signal<Out, Bits<WAYS>>,
    granted: Reg<Bits<WAYS>>,
    served: Reg<Bits<WAYS>>,
    round_goes_on: Reg<Bit>,
    due: Signal<Local, Bits<WAYS>>,
    outranked: Signal<Local, Bits<WAYS>>,
    patience: Vec<PatienceRules>,
    one_packet_owns_the_lane: Assert,
    the_owner_still_wants_it: Assert,
    a_served_way_stands_back: Cover,
    /// The ways that can ask.
    _entries: u64,
}

impl LaneOwner {
    pub fn new(geometry: Geometry, way: usize) -> Self {
        let entries = geometry.entries(way);
        let two_rounds = 2 * u64::from(entries.count_ones());
        Self {
            patience: PatienceRules::if_wanted(geometry.has_patience_rules, two_rounds),
            _entries: entries,
            ..Self::default()
        }
    }
}

impl Logic for LaneOwner {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, granted, served, round_goes_on);
        self.owner.next = self.granted.q.val() & self._entries;
        self.due.next = self.requests.val() & !self.served.q.val() & self._entries;
        self.outranked.next = (self.due.val() << 1) | (self.due.val() << 2);
        self.outranked.next = self.outranked.val() | (self.outranked.val() << 2);
        self.outranked.next = self.outranked.val() | (self.outranked.val() << 4);
        self.outranked.next = self.outranked.val() | (self.outranked.val() << 8);
        self.granted.d.next = self.owner.val() & !self.ends.val();
        if !self.owner.val().any() {
            self.granted.d.next = self.due.val() & !self.outranked.val();
        }

        self.round_goes_on.d.next = (self.due.val() & !self.owner.val()).any();
        self.served.d.next = 0.into();
        if self.round_goes_on.q.val() {
            self.served.d.next = (self.served.q.val() & self._entries) | self.owner.val();
        }

        for i in 0..self.patience.len() {
            child_setup!(self, patience[i]);
            self.patience[i].waiting.next = self.requests.val() & !self.owner.val();
            self.patience[i].chance.next = !self.owner.val().any();
        }
        self.one_packet_owns_the_lane.holds.next =
            !(self.owner.val() & (self.owner.val() - 1)).any();
        self.the_owner_still_wants_it.holds.next = !(self.owner.val() & !self.requests.val()).any();
        self.a_served_way_stands_back.holds.next =
            !self.owner.val().any() && self.requests.val() != self.due.val();
    }
}
