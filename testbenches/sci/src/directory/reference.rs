//! What a node should do with an event, worked out from its place in the list. It shares no
//! logic with the protocol's table, and deals in node numbers where the table names roles.

use uncore_sci::protocol::CacheState::{self, *};
use uncore_sci::protocol::{Event, Grant, MemoryState, Recall};

/// One node's entries for one line. Away from the home, `memory` and `head` stay as they start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entries {
    pub cache: CacheState,
    pub previous: u64,
    pub next: u64,
    pub memory: MemoryState,
    pub head: u64,
}

#[derive(Clone, Copy)]
pub struct Arrival {
    pub event: Event,
    pub home: u64,
    pub at_home: bool,
    pub sender: u64,
    pub argument: u64,
    pub may_ask: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reaction {
    pub entries: Entries,
    pub recall: Recall,
    pub stores: bool,
    pub grant: Grant,
    /// The command, the target and the argument.
    pub packet: Option<(Event, u64, u64)>,
    pub carries: bool,
}

/// Nothing, if the event cannot happen to these entries.
pub fn react(entries: Entries, arrival: Arrival) -> Option<Reaction> {
    let out = Reaction {
        entries,
        ..Reaction::default()
    };
    let mut node = Node { arrival, out };
    match arrival.event {
        Event::Nothing | Event::BlockRead | Event::BlockWrite | Event::BlockDone => {}
        Event::Read | Event::Write | Event::Evict => node.miss(),
        Event::JoinRead | Event::JoinWrite => node.admit()?,
        Event::Upgrade | Event::SetHead | Event::Release | Event::Flush => node.obey_head()?,
        Event::Attach => node.meet_joiner()?,
        Event::Purge => node.be_purged()?,
        Event::NewPrevious | Event::BeFreshHead | Event::BeDirtyHead => node.lose_previous(),
        Event::NewNext => node.lose_next(),
        Event::Fresh | Event::Gone | Event::Moved => node.learn_old_head()?,
        Event::Done => node.go_on()?,
        Event::Retry => node.try_again()?,
    }
    Some(node.out)
}

struct Node {
    arrival: Arrival,
    out: Reaction,
}

impl Node {
    fn state(&self) -> CacheState {
        self.out.entries.cache
    }

    fn answer(&mut self, event: Event, argument: u64) {
        self.out.packet = Some((event, self.arrival.sender, argument));
    }

    /// Enters a pending state, and sends its request.
    fn ask(&mut self, state: CacheState) {
        let (Entries { previous, next, .. }, home) = (self.out.entries, self.arrival.home);
        self.out.entries.cache = state;
        self.out.carries = state == Flushing && !self.arrival.at_home;
        self.out.packet = Some(match state {
            JoiningToRead => (Event::JoinRead, home, 0),
            JoiningToWrite => (Event::JoinWrite, home, 0),
            Upgrading => (Event::Upgrade, home, 0),
            Purging => (Event::Purge, next, 0),
            Unlinking => (Event::NewPrevious, next, previous),
            ResigningFresh => (Event::BeFreshHead, next, 0),
            ResigningDirty => (Event::BeDirtyHead, next, 0),
            Bypassing => (Event::NewNext, previous, next),
            HandingOver => (Event::SetHead, home, next),
            Flushing if self.out.carries => (Event::Flush, home, 0),
            Flushing | Releasing => (Event::Release, home, 0),
            _ => (Event::Attach, next, 0),
        });
    }

    /// For a line at rest, whether the node is the head, and if so whether the line is dirty.
    fn role(&self) -> Option<Option<bool>> {
        match self.state() {
            OnlyFresh | HeadFresh => Some(Some(false)),
            OnlyDirty | HeadDirty => Some(Some(true)),
            Mid | Tail => Some(None),
            _ => None,
        }
    }

    fn rest(&mut self, dirty_head: Option<bool>) {
        let pair = match dirty_head {
            Some(false) => [HeadFresh, OnlyFresh],
            Some(true) => [HeadDirty, OnlyDirty],
            None => [Mid, Tail],
        };
        self.out.entries.cache = pair[usize::from(self.out.entries.next == 0)];
    }

    fn roll_out(&mut self, dirty_head: Option<bool>) {
        let pair = match dirty_head {
            Some(false) => [ResigningFresh, Releasing],
            Some(true) => [ResigningDirty, Flushing],
            None => [Unlinking, Bypassing],
        };
        self.ask(pair[usize::from(self.out.entries.next == 0)]);
    }

    fn leave(&mut self, state: CacheState) {
        let entries = &mut self.out.entries;
        (entries.cache, entries.previous, entries.next) = (state, 0, 0);
    }

    /// Purges the next node, or with none left serves the writer.
    fn purge(&mut self) {
        if self.out.entries.next != 0 {
            return self.ask(Purging);
        }
        self.out.grant = Grant::Give;
        match self.arrival.at_home {
            true => self.ask(Flushing),
            false => self.rest(Some(true)),
        }
    }

    fn miss(&mut self) {
        let (event, at_home) = (self.arrival.event, self.arrival.at_home);
        let (writable, readable) = match (at_home, self.out.entries.memory) {
            (true, memory) => (memory == MemoryState::Home, memory != MemoryState::Gone),
            (false, _) => (self.state() == OnlyDirty, self.role().is_some()),
        };
        match (event, self.role()) {
            (Event::Evict, _) if at_home || self.state() == Invalid => {
                self.out.grant = Grant::Dismiss;
            }
            (Event::Read | Event::Write, _) if writable => self.out.grant = Grant::Give,
            (Event::Read, _) if readable => self.out.grant = Grant::Lend,
            _ if !self.arrival.may_ask => {}
            (_, None) if self.state() != Invalid => {}
            (Event::Read, None) if !at_home => self.ask(JoiningToRead),
            (_, None) => self.ask(JoiningToWrite),
            (Event::Write, Some(Some(false))) => self.ask(Upgrading),
            (Event::Write, Some(Some(true))) => self.purge(),
            (_, Some(role)) => {
                self.out.recall = Recall::Invalidate;
                self.roll_out(role);
            }
        }
    }

    /// The home's own processors lose what memory loses.
    fn set_memory(&mut self, memory: MemoryState) {
        let before = std::mem::replace(&mut self.out.entries.memory, memory);
        self.out.recall = match memory {
            MemoryState::Gone if before != memory => Recall::Invalidate,
            MemoryState::Fresh if before != memory => Recall::Share,
            _ => Recall::Nothing,
        };
    }

    fn admit(&mut self) -> Option<()> {
        let stale = self.out.entries.memory == MemoryState::Gone;
        let old_head = std::mem::replace(&mut self.out.entries.head, self.arrival.sender);
        self.answer(if stale { Event::Gone } else { Event::Fresh }, old_head);
        self.out.carries = !stale;
        self.set_memory(match stale || self.arrival.event == Event::JoinWrite {
            true => MemoryState::Gone,
            false => MemoryState::Fresh,
        });
        self.arrival.at_home.then_some(())
    }

    fn obey_head(&mut self) -> Option<()> {
        self.answer(Event::Retry, 0);
        if self.arrival.sender == self.out.entries.head {
            self.answer(Event::Done, 0);
            match (self.arrival.event, self.out.entries.memory) {
                (_, MemoryState::Home) => return None,
                (Event::Upgrade, MemoryState::Fresh) => self.set_memory(MemoryState::Gone),
                (Event::SetHead, _) => self.out.entries.head = self.arrival.argument,
                (Event::Release, _) | (Event::Flush, MemoryState::Gone) => {
                    self.out.stores = self.arrival.event == Event::Flush;
                    self.out.entries.head = 0;
                    self.set_memory(MemoryState::Home);
                }
                _ => return None,
            }
        }
        self.arrival.at_home.then_some(())
    }

    fn meet_joiner(&mut self) -> Option<()> {
        match (self.state(), self.role()) {
            (Invalid, _) | (_, Some(None)) => return None,
            (state, Some(Some(dirty))) => {
                if state == OnlyDirty {
                    self.out.recall = Recall::Share;
                }
                (self.out.entries.previous, self.out.carries) = (self.arrival.sender, dirty);
                self.answer(Event::Done, 0);
                self.rest(None);
            }
            (state @ (HandingOver | Releasing | Flushing), _) => {
                if state == Flushing {
                    (self.out.recall, self.out.carries) = (Recall::Invalidate, true);
                }
                self.answer(Event::Moved, self.out.entries.next);
                self.leave(Dropped);
            }
            _ => self.answer(Event::Retry, 0),
        }
        Some(())
    }

    fn be_purged(&mut self) -> Option<()> {
        self.answer(Event::Done, self.out.entries.next);
        match self.state() {
            Mid | Tail => {
                self.out.recall = Recall::Invalidate;
                self.leave(Invalid);
            }
            Unlinking | Bypassing => self.leave(Dropped),
            _ => return None,
        }
        Some(())
    }

    fn lose_previous(&mut self) {
        if self.role() != Some(None) || self.arrival.sender != self.out.entries.previous {
            return self.answer(Event::Retry, 0);
        }
        self.answer(Event::Done, 0);
        if self.arrival.event == Event::NewPrevious {
            self.out.entries.previous = self.arrival.argument;
        } else {
            self.out.entries.previous = 0;
            self.rest(Some(self.arrival.event == Event::BeDirtyHead));
        }
    }

    fn lose_next(&mut self) {
        let pending = [Upgrading, Unlinking, ResigningFresh, ResigningDirty];
        let leads = self.role().is_some() && self.out.entries.next != 0;
        if self.arrival.sender != self.out.entries.next
            || !(leads || pending.contains(&self.state()))
        {
            return self.answer(Event::Retry, 0);
        }
        self.answer(Event::Done, 0);
        self.out.entries.next = self.arrival.argument;
        if let Some(role) = self.role() {
            self.rest(role);
        }
    }

    fn learn_old_head(&mut self) -> Option<()> {
        let (event, alone) = (self.arrival.event, self.arrival.argument == 0);
        let attaching = match (self.state(), event) {
            (_, Event::Gone) if alone => return None,
            (JoiningToRead, Event::Fresh) => AttachingFresh,
            (JoiningToRead, Event::Gone) => AttachingDirty,
            (JoiningToWrite, Event::Fresh | Event::Gone) => AttachingToWrite,
            (state @ (AttachingFresh | AttachingDirty | AttachingToWrite), Event::Moved) => state,
            _ => return None,
        };
        self.out.entries.next = self.arrival.argument;
        self.out.stores = alone || event == Event::Fresh;
        if !alone {
            self.ask(attaching);
        } else if attaching == AttachingFresh {
            self.out.grant = Grant::Lend;
            self.rest(Some(false));
        } else {
            self.purge();
        }
        Some(())
    }

    fn go_on(&mut self) -> Option<()> {
        self.out.stores = matches!(self.state(), AttachingDirty | AttachingToWrite);
        match self.state() {
            state @ (AttachingFresh | AttachingDirty) => {
                self.out.grant = Grant::Lend;
                self.rest(Some(state == AttachingDirty));
            }
            AttachingToWrite | Upgrading => self.purge(),
            Purging => {
                self.out.entries.next = self.arrival.argument;
                self.purge();
            }
            Unlinking => self.ask(Bypassing),
            ResigningFresh | ResigningDirty => self.ask(HandingOver),
            Bypassing | HandingOver | Releasing | Flushing | Dropped => self.leave(Invalid),
            _ => return None,
        }
        Some(())
    }

    fn try_again(&mut self) -> Option<()> {
        match self.state() {
            Upgrading => {
                self.out.recall = Recall::Invalidate;
                self.roll_out(Some(false));
            }
            Unlinking => self.roll_out(None),
            ResigningFresh | Releasing => self.roll_out(Some(false)),
            ResigningDirty | Flushing => self.roll_out(Some(true)),
            state @ (AttachingFresh | AttachingDirty | AttachingToWrite | Bypassing
            | HandingOver) => self.ask(state),
            Dropped => self.leave(Invalid),
            _ => return None,
        }
        Some(())
    }
}
