use uncore_cells::prelude::*;

use super::{CacheState, Clues, Decision, Event, Grant, MemoryState, Recall, Situation, Who};

/// The rules for a node's own work: its processors' events, and the responses to its requests.
///
/// With `asks`, the node sends the request of the state that it enters or stays in.
#[derive(LogicBlock, Contract, Default)]
pub struct RequesterRules {
    pub situation: Signal<In, Situation>,
    pub clues: Signal<In, Clues>,
    pub given: Signal<In, Decision>,
    pub row: Signal<Out, Decision>,
    pub asks: Signal<Out, Bit>,
    event: Signal<Local, Event>,
    state: Signal<Local, CacheState>,
    /// There is another node to go on to.
    more: Signal<Local, Bit>,
    has_next: Signal<Local, Bit>,
    /// The node has become the only one, with the right to write.
    owns: Signal<Local, Bit>,
}

impl Logic for RequesterRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.event.next = self.situation.val().event;
        self.state.next = self.situation.val().cache;
        self.more.next = self.clues.val().has_argument;
        self.has_next.next = self.clues.val().has_next;
        self.row.next = self.given.val();
        self.asks.next = false;
        self.owns.next = false;

        if self.event.val() == Event::Read
            || self.event.val() == Event::Write
            || self.event.val() == Event::Evict
        {
            if self.event.val() == Event::Evict
                && (self.situation.val().at_home || self.state.val() == CacheState::Invalid)
            {
                self.row.next.grant = Grant::Dismiss;
            } else if self.situation.val().at_home {
                if self.situation.val().memory == MemoryState::Home {
                    self.row.next.grant = Grant::Give;
                } else if self.situation.val().memory == MemoryState::Fresh
                    && self.event.val() == Event::Read
                {
                    self.row.next.grant = Grant::Lend;
                } else if self.state.val() == CacheState::Invalid && self.situation.val().may_ask {
                    // The home queues for its own line like any writer, so it starves nobody.
                    self.row.next.cache = CacheState::JoiningToWrite;
                    self.asks.next = true;
                }
            } else if self.state.val() == CacheState::OnlyDirty && self.event.val() != Event::Evict
            {
                self.row.next.grant = Grant::Give;
            } else if self.event.val() == Event::Read
                && (self.state.val() == CacheState::OnlyFresh
                    || self.state.val() == CacheState::HeadFresh
                    || self.state.val() == CacheState::HeadDirty
                    || self.state.val() == CacheState::Mid
                    || self.state.val() == CacheState::Tail)
            {
                self.row.next.grant = Grant::Lend;
            } else if self.situation.val().may_ask {
                self.asks.next = true;
                if self.event.val() == Event::Read && self.state.val() == CacheState::Invalid {
                    self.row.next.cache = CacheState::JoiningToRead;
                } else if self.state.val() == CacheState::Invalid {
                    self.row.next.cache = CacheState::JoiningToWrite;
                } else if self.event.val() == Event::Write
                    && (self.state.val() == CacheState::OnlyFresh
                        || self.state.val() == CacheState::HeadFresh)
                {
                    self.row.next.cache = CacheState::Upgrading;
                } else if self.event.val() == Event::Write
                    && self.state.val() == CacheState::HeadDirty
                {
                    self.row.next.cache = CacheState::Purging;
                } else {
                    self.row.next.recall = Recall::Invalidate;
                    match self.state.val() {
                        CacheState::OnlyFresh => self.row.next.cache = CacheState::Releasing,
                        CacheState::OnlyDirty => self.row.next.cache = CacheState::Flushing,
                        CacheState::HeadFresh => self.row.next.cache = CacheState::ResigningFresh,
                        CacheState::HeadDirty => self.row.next.cache = CacheState::ResigningDirty,
                        CacheState::Mid => self.row.next.cache = CacheState::Unlinking,
                        CacheState::Tail => self.row.next.cache = CacheState::Bypassing,
                        _ => {
                            self.row.next.recall = Recall::Nothing;
                            self.asks.next = false;
                        }
                    }
                }
            }
        }

        if self.event.val() == Event::Fresh || self.event.val() == Event::Gone {
            self.row.next.stores = self.event.val() == Event::Fresh;
            self.row.next.successor = Who::Argument;
            self.asks.next = true;
            if self.state.val() == CacheState::JoiningToWrite {
                self.row.next.cache = CacheState::AttachingToWrite;
                self.owns.next = self.event.val() == Event::Fresh && !self.more.val();
            } else if self.state.val() != CacheState::JoiningToRead {
                self.row.next.legal = false;
            } else if self.event.val() == Event::Gone {
                self.row.next.cache = CacheState::AttachingDirty;
            } else if self.more.val() {
                self.row.next.cache = CacheState::AttachingFresh;
            } else {
                self.row.next.cache = CacheState::OnlyFresh;
                self.row.next.grant = Grant::Lend;
                self.asks.next = false;
            }
        }

        if self.event.val() == Event::Moved {
            self.row.next.stores = !self.more.val();
            self.row.next.successor = Who::Argument;
            self.asks.next = self.more.val();
            if self.state.val() == CacheState::AttachingDirty
                || self.state.val() == CacheState::AttachingToWrite
            {
                self.owns.next = !self.more.val();
            } else if self.state.val() != CacheState::AttachingFresh {
                self.row.next.legal = false;
            } else if !self.more.val() {
                self.row.next.cache = CacheState::OnlyFresh;
                self.row.next.grant = Grant::Lend;
            }
        }

        if self.event.val() == Event::Done {
            match self.state.val() {
                CacheState::AttachingFresh => {
                    self.row.next.cache = CacheState::HeadFresh;
                    self.row.next.grant = Grant::Lend;
                }
                CacheState::AttachingDirty => {
                    self.row.next.cache = CacheState::HeadDirty;
                    self.row.next.stores = true;
                    self.row.next.grant = Grant::Lend;
                }
                CacheState::AttachingToWrite => {
                    self.row.next.cache = CacheState::Purging;
                    self.row.next.stores = true;
                    self.asks.next = true;
                }
                CacheState::Upgrading => {
                    self.row.next.cache = CacheState::Purging;
                    self.asks.next = true;
                    self.owns.next = !self.has_next.val();
                }
                CacheState::Purging => {
                    self.row.next.successor = Who::Argument;
                    self.asks.next = true;
                    self.owns.next = !self.more.val();
                }
                CacheState::Unlinking => {
                    self.row.next.cache = CacheState::Bypassing;
                    self.asks.next = true;
                }
                CacheState::ResigningFresh => {
                    self.row.next.cache = CacheState::HandingOver;
                    self.asks.next = true;
                }
                CacheState::ResigningDirty => {
                    self.row.next.cache = CacheState::HandingOver;
                    self.asks.next = true;
                }
                _ => {
                    if self.state.val() == CacheState::Bypassing
                        || self.state.val() == CacheState::HandingOver
                        || self.state.val() == CacheState::Releasing
                        || self.state.val() == CacheState::Flushing
                        || self.state.val() == CacheState::Dropped
                    {
                        self.row.next.cache = CacheState::Invalid;
                        self.row.next.predecessor = Who::Nobody;
                        self.row.next.successor = Who::Nobody;
                    } else {
                        self.row.next.legal = false;
                    }
                }
            }
        }

        if self.event.val() == Event::Retry {
            self.asks.next = true;
            if self.state.val() == CacheState::Dropped {
                self.row.next.cache = CacheState::Invalid;
                self.asks.next = false;
            } else if self.state.val() == CacheState::Upgrading {
                // Asking again could shut out the joiner that came first, for ever. The node
                // rolls out instead, and joins behind it.
                self.row.next.recall = Recall::Invalidate;
                self.row.next.cache = CacheState::Releasing;
                if self.has_next.val() {
                    self.row.next.cache = CacheState::ResigningFresh;
                }
            } else if self.state.val() == CacheState::JoiningToRead
                || self.state.val() == CacheState::JoiningToWrite
                || self.state.val() == CacheState::Purging
            {
                self.row.next.legal = false;
            } else if !self.has_next.val() {
                // The tail went first.
                match self.state.val() {
                    CacheState::Unlinking => self.row.next.cache = CacheState::Bypassing,
                    CacheState::ResigningFresh => self.row.next.cache = CacheState::Releasing,
                    CacheState::ResigningDirty => self.row.next.cache = CacheState::Flushing,
                    _ => {}
                }
            }
        }

        // The rule against starvation: the processor is served in the step that wins the line.
        if self.owns.val() {
            self.row.next.grant = Grant::Give;
            self.row.next.cache = CacheState::OnlyDirty;
            self.asks.next = self.situation.val().at_home;
            if self.situation.val().at_home {
                self.row.next.cache = CacheState::Flushing;
            }
        }
    }
}
