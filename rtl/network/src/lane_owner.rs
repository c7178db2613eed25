use uncore_cells::prelude::*;

use crate::Geometry;
use crate::geometry::RIVALS;
use crate::rounds::Rounds;

/// Gives an outgoing lane, or a funnel, to one packet at a time, from its first flit to its tail.
///
/// - Latency: 1 cycle from a request, and 2 from the previous owner's tail.
/// - Reset: free.
/// - Assumes: a request stays until its `ends`.
#[derive(LogicBlock, Contract, Default)]
pub struct LaneOwner {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub requests: Signal<In, Bits<RIVALS>>,
    /// Those whose tails cross now.
    pub ends: Signal<In, Bits<RIVALS>>,
    pub owner: Signal<Out, Bits<RIVALS>>,
    granted: Reg<Bits<RIVALS>>,
    rounds: Rounds,
    one_packet_owns_the_lane: Assert,
    the_owner_still_wants_it: Assert,
    /// A one for each that can ask.
    _rivals: u64,
}

impl LaneOwner {
    pub fn new(geometry: Geometry, rivals: usize) -> Self {
        Self {
            rounds: Rounds::new(geometry, 2 * RIVALS),
            _rivals: (1 << rivals) - 1,
            ..Self::default()
        }
    }
}

impl Logic for LaneOwner {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, rounds);
        reg_setup!(self, granted);
        self.owner.next = self.granted.q.val() & self._rivals;
        self.rounds.requests.next = self.requests.val();
        self.rounds.holder.next = self.owner.val();
        self.rounds.chance.next = !self.owner.val().any();
        self.granted.d.next = self.owner.val() & !self.ends.val();
        if !self.owner.val().any() {
            self.granted.d.next = self.rounds.first.val();
        }

        self.one_packet_owns_the_lane.holds.next =
            !(self.owner.val() & (self.owner.val() - 1)).any();
        self.the_owner_still_wants_it.holds.next = !(self.owner.val() & !self.requests.val()).any();
    }
}
