use uncore_cells::prelude::*;

use crate::protocol::{CopyState, Event, Favour, LineState, Pending, Situation};

/// A cover point for each race of the protocol.
#[derive(LogicBlock, Contract, Default)]
pub struct Races {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub now: Signal<In, Situation>,
    event: Signal<Local, Event>,
    pending: Signal<Local, Pending>,
    forwarded: Signal<Local, Bit>,
    /// A request that is not made to wait for a turn.
    admitted: Signal<Local, Bit>,
    /// It has no copy, and wants none.
    gone: Signal<Local, Bit>,
    a_forwarded_request_reaches_a_former_owner: Cover,
    an_invalidation_overtakes_a_read_reply: Cover,
    a_new_owner_evicts_before_the_home_knows: Cover,
    a_request_reaches_an_owner_that_is_collecting: Cover,
    a_request_reaches_a_home_that_is_collecting: Cover,
    an_acknowledgement_comes_before_its_count: Cover,
    two_sharers_upgrade_at_once: Cover,
    a_dropped_copy_is_invalidated: Cover,
    the_request_mesh_is_full_where_a_request_must_be_forwarded: Cover,
    the_entry_for_invalidations_is_in_use: Cover,
    a_refused_request_is_called: Cover,
    a_called_read_postpones_an_invalidation: Cover,
}

impl Logic for Races {
    #[hdl_gen]
    fn update(&mut self) {
        self.event.next = Event::Nothing;
        if self.valid.val() {
            self.event.next = self.now.val().event;
        }
        self.pending.next = self.now.val().pending;
        self.forwarded.next = self.event.val() == Event::ForwardedFetch
            || self.event.val() == Event::ForwardedAcquire;
        self.admitted.next = (self.event.val() == Event::Fetch
            || self.event.val() == Event::Acquire
            || self.event.val() == Event::Upgrade)
            && self.now.val().favour == Favour::Nobody
            && !self.now.val().repeated;
        self.gone.next =
            self.now.val().copy == CopyState::Invalid && self.pending.val() == Pending::Idle;

        self.a_forwarded_request_reaches_a_former_owner.holds.next =
            self.forwarded.val() && self.gone.val();
        self.an_invalidation_overtakes_a_read_reply.holds.next =
            self.event.val() == Event::SharedData && self.pending.val() == Pending::Overtaken;
        self.a_new_owner_evicts_before_the_home_knows.holds.next = self.event.val() == Event::Evict
            && self.now.val().copy == CopyState::Dirty
            && self.pending.val() == Pending::Closing;
        self.a_request_reaches_an_owner_that_is_collecting
            .holds
            .next = self.forwarded.val() && self.pending.val() == Pending::Collecting;
        self.a_request_reaches_a_home_that_is_collecting.holds.next =
            self.admitted.val() && self.pending.val() == Pending::Collecting;
        self.an_acknowledgement_comes_before_its_count.holds.next =
            self.event.val() == Event::Ack && self.pending.val() == Pending::Writing;
        self.two_sharers_upgrade_at_once.holds.next =
            self.event.val() == Event::Upgrade && !self.now.val().listed;
        self.a_dropped_copy_is_invalidated.holds.next =
            self.event.val() == Event::Invalidate && self.gone.val();
        self.the_request_mesh_is_full_where_a_request_must_be_forwarded
            .holds
            .next = self.admitted.val()
            && self.now.val().state == LineState::Modified
            && !self.now.val().can_forward;
        self.the_entry_for_invalidations_is_in_use.holds.next = self.admitted.val()
            && self.event.val() != Event::Fetch
            && self.now.val().state == LineState::Shared
            && !self.now.val().can_invalidate;
        self.a_refused_request_is_called.holds.next = self.event.val() == Event::Call;
        self.a_called_read_postpones_an_invalidation.holds.next =
            self.event.val() == Event::SharedData && self.pending.val() == Pending::Postponing;
    }
}
