use uncore_cells::prelude::*;

use super::{Clues, Decision, Event, MemoryState, Recall, Situation, Who};

/// The rules for requests to a line's home. Memory has no pending state, and refuses no joiner.
#[derive(LogicBlock, Contract, Default)]
pub struct MemoryRules {
    pub situation: Signal<In, Situation>,
    pub clues: Signal<In, Clues>,
    pub given: Signal<In, Decision>,
    pub row: Signal<Out, Decision>,
    event: Signal<Local, Event>,
    state: Signal<Local, MemoryState>,
    possible: Signal<Local, Bit>,
}

impl Logic for MemoryRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.event.next = self.situation.val().event;
        self.state.next = self.situation.val().memory;
        self.possible.next = self.given.val().legal && self.situation.val().at_home;
        self.row.next = self.given.val();

        if self.event.val() == Event::JoinRead || self.event.val() == Event::JoinWrite {
            self.row.next.legal = self.possible.val();
            self.row.next.head = Who::Sender;
            self.row.next.argument = Who::Head;
            self.row.next.send = Event::Gone;
            if self.state.val() != MemoryState::Gone {
                self.row.next.send = Event::Fresh;
                self.row.next.carries = true;
                if self.event.val() == Event::JoinWrite {
                    self.row.next.memory = MemoryState::Gone;
                    self.row.next.recall = Recall::Invalidate;
                } else if self.state.val() == MemoryState::Home {
                    self.row.next.memory = MemoryState::Fresh;
                    self.row.next.recall = Recall::Share;
                }
            }
        }

        if self.event.val() == Event::Upgrade
            || self.event.val() == Event::SetHead
            || self.event.val() == Event::Release
            || self.event.val() == Event::Flush
        {
            self.row.next.legal = self.possible.val();
            self.row.next.send = Event::Retry;
            if self.clues.val().from_head {
                self.row.next.send = Event::Done;
                self.row.next.legal = self.possible.val() && self.state.val() != MemoryState::Home;
                if self.event.val() == Event::Upgrade {
                    self.row.next.legal =
                        self.possible.val() && self.state.val() == MemoryState::Fresh;
                    self.row.next.memory = MemoryState::Gone;
                    self.row.next.recall = Recall::Invalidate;
                } else if self.event.val() == Event::SetHead {
                    self.row.next.head = Who::Argument;
                } else {
                    self.row.next.memory = MemoryState::Home;
                    self.row.next.head = Who::Nobody;
                }
                if self.event.val() == Event::Flush {
                    self.row.next.legal =
                        self.possible.val() && self.state.val() == MemoryState::Gone;
                    self.row.next.stores = true;
                }
            }
        }
    }
}
