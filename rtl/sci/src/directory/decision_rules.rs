use uncore_cells::prelude::*;

use crate::protocol::{CacheState, Decision, Event, Grant, MemoryState, Recall, Situation};

/// What holds of every decision.
#[derive(LogicBlock, Contract, Default)]
pub struct DecisionRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub situation: Signal<In, Situation>,
    pub decision: Signal<In, Decision>,
    skip: Signal<Local, Bit>,
    after: Signal<Local, CacheState>,
    only_a_home_changes_memory: Assert,
    only_the_sole_holder_may_write: Assert,
    /// So the order of those three makes no difference.
    a_recall_comes_with_no_store_or_grant: Assert,
    an_illegal_event_changes_nothing: Assert,
}

impl Logic for DecisionRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.skip.next = !self.valid.val();
        self.after.next = self.decision.val().cache;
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
            || (self.after.val() == self.situation.val().cache
                && self.decision.val().memory == self.situation.val().memory
                && self.decision.val().send == Event::Nothing
                && self.decision.val().grant == Grant::Nothing
                && !self.decision.val().stores);
    }
}
