use uncore_cells::prelude::*;

use crate::protocol::{CacheState, MemoryState};

/// Whether a line's entries are well formed, as they stay after any events at all, legal or not.
#[derive(LogicBlock, Contract, Default)]
pub struct EntryRules {
    pub state: Signal<In, CacheState>,
    pub memory: Signal<In, MemoryState>,
    pub at_home: Signal<In, Bit>,
    pub has_previous: Signal<In, Bit>,
    pub has_next: Signal<In, Bit>,
    pub has_head: Signal<In, Bit>,
    pub hold: Signal<Out, Bit>,
    a_line_without_a_list_has_no_head: Signal<Local, Bit>,
    only_a_follower_has_a_predecessor: Signal<Local, Bit>,
    the_last_node_has_no_successor: Signal<Local, Bit>,
    a_node_before_the_tail_has_a_successor: Signal<Local, Bit>,
    a_home_never_rests_in_its_own_list: Signal<Local, Bit>,
}

impl Logic for EntryRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.a_line_without_a_list_has_no_head.next =
            self.memory.val() != MemoryState::Home || !self.has_head.val();
        self.only_a_follower_has_a_predecessor.next = !self.has_previous.val()
            || self.state.val() == CacheState::Mid
            || self.state.val() == CacheState::Tail
            || self.state.val() == CacheState::Unlinking
            || self.state.val() == CacheState::Bypassing;
        self.the_last_node_has_no_successor.next = !self.has_next.val()
            || !(self.state.val() == CacheState::Invalid
                || self.state.val() == CacheState::OnlyFresh
                || self.state.val() == CacheState::OnlyDirty
                || self.state.val() == CacheState::Tail
                || self.state.val() == CacheState::Releasing
                || self.state.val() == CacheState::Flushing);
        self.a_node_before_the_tail_has_a_successor.next = self.has_next.val()
            || !(self.state.val() == CacheState::HeadFresh
                || self.state.val() == CacheState::HeadDirty
                || self.state.val() == CacheState::Mid
                || self.state.val() == CacheState::Purging);
        self.a_home_never_rests_in_its_own_list.next = !self.at_home.val()
            || self.state.val() == CacheState::Invalid
            || self.state.val() == CacheState::JoiningToWrite
            || self.state.val() == CacheState::AttachingToWrite
            || self.state.val() == CacheState::Purging
            || self.state.val() == CacheState::Flushing
            || self.state.val() == CacheState::Dropped;
        self.hold.next = self.a_line_without_a_list_has_no_head.val()
            && self.only_a_follower_has_a_predecessor.val()
            && self.the_last_node_has_no_successor.val()
            && self.a_node_before_the_tail_has_a_successor.val()
            && self.a_home_never_rests_in_its_own_list.val();
    }
}
