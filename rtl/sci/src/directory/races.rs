use uncore_cells::prelude::*;

use crate::protocol::{CacheState, Clues, Event, MemoryState, Situation};

/// A cover point for each race of the protocol that a directory can see.
#[derive(LogicBlock, Contract, Default)]
pub struct Races {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub situation: Signal<In, Situation>,
    pub clues: Signal<In, Clues>,
    event: Signal<Local, Event>,
    state: Signal<Local, CacheState>,
    joins: Signal<Local, Bit>,
    tail_leaves: Signal<Local, Bit>,
    gone: Signal<Local, Bit>,
    a_node_joins_while_the_old_head_joins: Cover,
    a_node_joins_while_the_head_purges: Cover,
    a_node_joins_while_the_head_rolls_out: Cover,
    two_neighbours_roll_out_at_once: Cover,
    the_tail_leaves_during_a_purge: Cover,
    the_tail_leaves_during_a_flush: Cover,
    a_flush_races_a_store: Cover,
    the_only_dirty_copy_is_evicted_as_a_node_joins: Cover,
    the_home_reads_a_gone_line: Cover,
    the_home_writes_a_gone_line: Cover,
}

impl Logic for Races {
    #[hdl_gen]
    fn update(&mut self) {
        self.event.next = Event::Nothing;
        if self.valid.val() {
            self.event.next = self.situation.val().event;
        }
        self.state.next = self.situation.val().cache;
        self.joins.next = self.event.val() == Event::Attach;
        self.tail_leaves.next = self.event.val() == Event::NewNext
            && self.clues.val().from_next
            && !self.clues.val().has_argument;
        self.gone.next =
            self.situation.val().at_home && self.situation.val().memory == MemoryState::Gone;

        self.a_node_joins_while_the_old_head_joins.holds.next = self.joins.val()
            && (self.state.val() == CacheState::AttachingFresh
                || self.state.val() == CacheState::AttachingDirty
                || self.state.val() == CacheState::AttachingToWrite);
        self.a_node_joins_while_the_head_purges.holds.next =
            self.joins.val() && self.state.val() == CacheState::Purging;
        self.a_node_joins_while_the_head_rolls_out.holds.next =
            self.joins.val() && self.state.val() == CacheState::HandingOver;
        self.two_neighbours_roll_out_at_once.holds.next = self.event.val() == Event::NewNext
            && self.clues.val().from_next
            && self.state.val() == CacheState::Unlinking;
        self.the_tail_leaves_during_a_purge.holds.next =
            self.tail_leaves.val() && self.state.val() == CacheState::Purging;
        self.the_tail_leaves_during_a_flush.holds.next =
            self.tail_leaves.val() && self.state.val() == CacheState::ResigningDirty;
        self.a_flush_races_a_store.holds.next =
            self.event.val() == Event::Write && self.state.val() == CacheState::Flushing;
        self.the_only_dirty_copy_is_evicted_as_a_node_joins
            .holds
            .next = self.joins.val()
            && self.state.val() == CacheState::Flushing
            && !self.situation.val().at_home;
        self.the_home_reads_a_gone_line.holds.next =
            self.gone.val() && self.event.val() == Event::Read;
        self.the_home_writes_a_gone_line.holds.next =
            self.gone.val() && self.event.val() == Event::Write;
    }
}
