use uncore_cells::prelude::*;

use super::{CacheState, Decision, Event, Who};

/// The request that belongs to each pending state.
#[derive(LogicBlock, Contract, Default)]
pub struct Asking {
    pub at_home: Signal<In, Bit>,
    pub asks: Signal<In, Bit>,
    pub given: Signal<In, Decision>,
    pub row: Signal<Out, Decision>,
}

impl Logic for Asking {
    #[hdl_gen]
    fn update(&mut self) {
        self.row.next = self.given.val();
        if self.asks.val() {
            self.row.next.target = self.given.val().successor;
            match self.given.val().cache {
                CacheState::JoiningToRead => {
                    self.row.next.send = Event::JoinRead;
                    self.row.next.target = Who::Home;
                }
                CacheState::JoiningToWrite => {
                    self.row.next.send = Event::JoinWrite;
                    self.row.next.target = Who::Home;
                }
                CacheState::AttachingFresh => self.row.next.send = Event::Attach,
                CacheState::AttachingDirty => self.row.next.send = Event::Attach,
                CacheState::AttachingToWrite => self.row.next.send = Event::Attach,
                CacheState::Upgrading => {
                    self.row.next.send = Event::Upgrade;
                    self.row.next.target = Who::Home;
                }
                CacheState::Purging => self.row.next.send = Event::Purge,
                CacheState::Unlinking => {
                    self.row.next.send = Event::NewPrevious;
                    self.row.next.argument = Who::Previous;
                }
                CacheState::ResigningFresh => self.row.next.send = Event::BeFreshHead,
                CacheState::ResigningDirty => self.row.next.send = Event::BeDirtyHead,
                CacheState::Bypassing => {
                    self.row.next.send = Event::NewNext;
                    self.row.next.target = Who::Previous;
                    self.row.next.argument = Who::Next;
                }
                CacheState::HandingOver => {
                    self.row.next.send = Event::SetHead;
                    self.row.next.target = Who::Home;
                    self.row.next.argument = Who::Next;
                }
                CacheState::Releasing => {
                    self.row.next.send = Event::Release;
                    self.row.next.target = Who::Home;
                }
                CacheState::Flushing => {
                    // A home's copy is its memory, so there is nothing to carry.
                    self.row.next.send = Event::Release;
                    self.row.next.target = Who::Home;
                    if !self.at_home.val() {
                        self.row.next.send = Event::Flush;
                        self.row.next.carries = true;
                    }
                }
                _ => self.row.next.legal = false,
            }
        }
    }
}
