use uncore_cells::prelude::*;

use crate::protocol::{CacheState, Decision, Event, Grant, MemoryState, Recall, Situation};

/// What holds of a directory's entries and decisions after any events at all, legal or not.
#[derive(LogicBlock, Contract, Default)]
pub struct EntryRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// `situation` and the three flags are those of the entries as they were read.
    pub valid: Signal<In, Bit>,
    pub situation: Signal<In, Situation>,
    pub has_previous: Signal<In, Bit>,
    pub has_next: Signal<In, Bit>,
    pub has_head: Signal<In, Bit>,
    pub decision: Signal<In, Decision>,
    state: Signal<Local, CacheState>,
    after: Signal<Local, CacheState>,
    skip: Signal<Local, Bit>,
    a_line_without_a_list_has_no_head: Assert,
    only_a_follower_has_a_predecessor: Assert,
    the_last_node_has_no_successor: Assert,
    a_node_before_the_tail_has_a_successor: Assert,
    a_home_never_rests_in_its_own_list: Assert,
    only_a_home_changes_memory: Assert,
    only_the_sole_holder_may_write: Assert,
    /// So the order of those three makes no difference.
    a_recall_comes_with_no_store_or_grant: Assert,
    an_illegal_event_changes_nothing: Assert,
}

impl Logic for EntryRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.skip.next = !self.valid.val();
        self.state.next = self.situation.val().cache;
        self.after.next = self.decision.val().cache;
        self.a_line_without_a_list_has_no_head.holds.next = self.skip.val()
            || self.situation.val().memory != MemoryState::Home
            || !self.has_head.val();
        self.only_a_follower_has_a_predecessor.holds.next = self.skip.val()
            || !self.has_previous.val()
            || self.state.val() == CacheState::Mid
            || self.state.val() == CacheState::Tail
            || self.state.val() == CacheState::Unlinking
            || self.state.val() == CacheState::Bypassing;
        self.the_last_node_has_no_successor.holds.next = self.skip.val()
            || !self.has_next.val()
            || !(self.state.val() == CacheState::Invalid
                || self.state.val() == CacheState::OnlyFresh
                || self.state.val() == CacheState::OnlyDirty
                || self.state.val() == CacheState::Tail
                || self.state.val() == CacheState::Releasing
                || self.state.val() == CacheState::Flushing);
        self.a_node_before_the_tail_has_a_successor.holds.next = self.skip.val()
            || self.has_next.val()
            || !(self.state.val() == CacheState::HeadFresh
                || self.state.val() == CacheState::HeadDirty
                || self.state.val() == CacheState::Mid
                || self.state.val() == CacheState::Purging);
        self.a_home_never_rests_in_its_own_list.holds.next = self.skip.val()
            || !self.situation.val().at_home
            || self.state.val() == CacheState::Invalid
            || self.state.val() == CacheState::JoiningToWrite
            || self.state.val() == CacheState::AttachingToWrite
            || self.state.val() == CacheState::Purging
            || self.state.val() == CacheState::Flushing
            || self.state.val() == CacheState::Dropped;

        self.only_a_home_changes_memory.holds.next = self.skip.val()
            || self.situation.val().at_home
            || self.decision.val().memory == self.situation.val().memory;
        self.only_the_sole_holder_may_write.holds.next = self.skip.val()
            || self.decision.val().grant != Grant::Give
            || self.after.val() == CacheState::OnlyDirty
            || (self.situation.val().at_home
                && (self.after.val() == CacheState::Flushing
                    || self.situation.val().memory == MemoryState::Home));
        self.a_recall_comes_with_no_store_or_grant.holds.next = self.skip.val()
            || self.decision.val().recall == Recall::Nothing
            || (self.decision.val().grant == Grant::Nothing && !self.decision.val().stores);
        self.an_illegal_event_changes_nothing.holds.next = self.skip.val()
            || self.decision.val().legal
            || (self.after.val() == self.state.val()
                && self.decision.val().memory == self.situation.val().memory
                && self.decision.val().send == Event::Nothing
                && self.decision.val().grant == Grant::Nothing
                && !self.decision.val().stores);
    }
}
