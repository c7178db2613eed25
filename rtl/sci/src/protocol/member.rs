use uncore_cells::prelude::*;

use super::{CacheState, Clues, Decision, Event, Recall, Situation, Who};

/// The rules for requests from one cache to another. A request that finds its assumption false
/// changes nothing, and is answered with `Retry`.
#[derive(LogicBlock, Contract, Default)]
pub struct MemberRules {
    pub situation: Signal<In, Situation>,
    pub clues: Signal<In, Clues>,
    pub given: Signal<In, Decision>,
    pub row: Signal<Out, Decision>,
    event: Signal<Local, Event>,
    state: Signal<Local, CacheState>,
    follows: Signal<Local, Bit>,
}

impl Logic for MemberRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.event.next = self.situation.val().event;
        self.state.next = self.situation.val().cache;
        self.follows.next =
            self.state.val() == CacheState::Mid || self.state.val() == CacheState::Tail;
        self.row.next = self.given.val();

        if self.event.val() == Event::Attach {
            self.row.next.send = Event::Retry;
            if self.state.val() == CacheState::OnlyFresh
                || self.state.val() == CacheState::OnlyDirty
                || self.state.val() == CacheState::HeadFresh
                || self.state.val() == CacheState::HeadDirty
            {
                self.row.next.send = Event::Done;
                self.row.next.predecessor = Who::Sender;
                self.row.next.cache = CacheState::Mid;
                match self.state.val() {
                    CacheState::OnlyFresh => self.row.next.cache = CacheState::Tail,
                    CacheState::OnlyDirty => {
                        self.row.next.cache = CacheState::Tail;
                        self.row.next.recall = Recall::Share;
                        self.row.next.carries = true;
                    }
                    CacheState::HeadDirty => self.row.next.carries = true,
                    _ => {}
                }
            } else if self.state.val() == CacheState::HandingOver
                || self.state.val() == CacheState::Releasing
                || self.state.val() == CacheState::Flushing
            {
                // Memory names the joiner, so it will never accept this node's request.
                self.row.next.send = Event::Moved;
                self.row.next.argument = Who::Next;
                self.row.next.cache = CacheState::Dropped;
                self.row.next.successor = Who::Nobody;
                if self.state.val() == CacheState::Flushing {
                    self.row.next.recall = Recall::Invalidate;
                    self.row.next.carries = true;
                }
            } else if self.follows.val() || self.state.val() == CacheState::Invalid {
                self.row.next.legal = false;
            }
        }

        if self.event.val() == Event::Purge {
            self.row.next.send = Event::Done;
            self.row.next.argument = Who::Next;
            self.row.next.predecessor = Who::Nobody;
            self.row.next.successor = Who::Nobody;
            if self.follows.val() {
                self.row.next.cache = CacheState::Invalid;
                self.row.next.recall = Recall::Invalidate;
            } else if self.state.val() == CacheState::Unlinking
                || self.state.val() == CacheState::Bypassing
            {
                self.row.next.cache = CacheState::Dropped;
            } else {
                self.row.next.legal = false;
            }
        }

        // A node that is itself rolling out refuses these, so the one nearer the tail goes first.
        if self.event.val() == Event::NewPrevious
            || self.event.val() == Event::BeFreshHead
            || self.event.val() == Event::BeDirtyHead
        {
            self.row.next.send = Event::Retry;
            if self.follows.val() && self.clues.val().from_previous {
                self.row.next.send = Event::Done;
                self.row.next.predecessor = Who::Argument;
                if self.event.val() == Event::BeFreshHead {
                    self.row.next.cache = CacheState::HeadFresh;
                    if self.state.val() == CacheState::Tail {
                        self.row.next.cache = CacheState::OnlyFresh;
                    }
                } else if self.event.val() == Event::BeDirtyHead {
                    self.row.next.cache = CacheState::HeadDirty;
                    if self.state.val() == CacheState::Tail {
                        self.row.next.cache = CacheState::OnlyDirty;
                    }
                }
            }
        }

        // A purging head refuses, since its purge may already be on the way to the sender.
        if self.event.val() == Event::NewNext {
            self.row.next.send = Event::Retry;
            if self.clues.val().from_next
                && (self.state.val() == CacheState::HeadFresh
                    || self.state.val() == CacheState::HeadDirty
                    || self.state.val() == CacheState::Mid
                    || self.state.val() == CacheState::Upgrading
                    || self.state.val() == CacheState::Unlinking
                    || self.state.val() == CacheState::ResigningFresh
                    || self.state.val() == CacheState::ResigningDirty)
            {
                self.row.next.send = Event::Done;
                self.row.next.successor = Who::Argument;
                if !self.clues.val().has_argument {
                    match self.state.val() {
                        CacheState::HeadFresh => self.row.next.cache = CacheState::OnlyFresh,
                        CacheState::HeadDirty => self.row.next.cache = CacheState::OnlyDirty,
                        CacheState::Mid => self.row.next.cache = CacheState::Tail,
                        _ => {}
                    }
                }
            }
        }
    }
}
