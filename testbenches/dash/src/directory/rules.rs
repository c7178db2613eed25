//! The protocol once more, event by event, as the manual tells it.

use uncore_coherence::Action;
use uncore_dash::protocol::{
    CopyState, Decision, Event, Favour, LineState, Pending, Presence, Situation, Turn, Want,
};

struct Ruling {
    now: Situation,
    then: Decision,
}

/// Nothing if the event cannot happen.
pub fn rule(now: Situation) -> Option<Decision> {
    use Event::*;
    let then = Decision {
        state: now.state,
        copy: now.copy,
        pending: now.pending,
        ..Decision::default()
    };
    let mut ruling = Ruling { now, then };
    let visitor = now.at_home && !now.for_home;
    match now.event {
        Nothing => {}
        Read | Write if now.at_home => ruling.miss_at_home(),
        Read | Write => ruling.miss_abroad(),
        Evict => ruling.evict(),
        Fetch | Acquire | Upgrade if visitor => ruling.request(now.event == Fetch),
        ForwardedFetch | ForwardedAcquire if !now.at_home => ruling.forwarded(),
        Invalidate if !now.at_home => ruling.invalidate()?,
        SharingWriteBack | Transfer | WriteBack if now.state == LineState::Modified => {
            ruling.notice()?;
        }
        _ => ruling.answer()?,
    }
    Some(ruling.then)
}

impl Ruling {
    fn order(&mut self, action: Action) {
        (self.then.orders, self.then.action) = (true, action);
    }

    fn record(&mut self, state: LineState, presence: Presence) {
        (self.then.state, self.then.presence, self.then.turn) = (state, presence, Turn::End);
    }

    fn serve(&mut self, action: Action) {
        self.order(action);
        if self.now.may_ask {
            self.then.want = Want::Done;
            if self.now.at_home && action != Action::Dismiss {
                self.then.turn = Turn::End;
            }
        }
    }

    fn ask(&mut self) {
        self.then.want = Want::Take;
        self.then.pending = match self.now.event {
            Event::Read => Pending::Reading,
            _ => Pending::Writing,
        };
    }

    fn drop_copy(&mut self) {
        self.order(Action::Invalidate);
        self.then.copy = CopyState::Invalid;
    }

    fn write_back(&mut self) {
        self.drop_copy();
        (self.then.notice, self.then.carries) = (Event::WriteBack, true);
        (self.then.pending, self.then.want) = (Pending::Closing, Want::Take);
    }

    fn miss_at_home(&mut self) {
        let reads = self.now.event == Event::Read;
        match self.now.state {
            LineState::Uncached if self.now.pending == Pending::Idle => self.serve(Action::Give),
            LineState::Shared if reads => self.serve(Action::Lend),
            _ if self.now.may_ask => {
                self.ask();
                self.request(reads);
            }
            _ => {}
        }
    }

    fn miss_abroad(&mut self) {
        let (now, reads) = (self.now, self.now.event == Event::Read);
        match (now.copy, now.victim) {
            (CopyState::Dirty, false) => self.serve(Action::Give),
            (CopyState::Shared, false) if reads => self.serve(Action::Lend),
            _ if !now.may_ask => {}
            (CopyState::Dirty, true) => self.write_back(),
            (CopyState::Shared, false) => {
                self.ask();
                self.then.request = Event::Upgrade;
            }
            _ => {
                if now.victim {
                    self.drop_copy();
                }
                self.ask();
                self.then.request = if reads { Event::Fetch } else { Event::Acquire };
            }
        }
    }

    fn evict(&mut self) {
        match (self.now.pending, self.now.copy) {
            (Pending::Idle, CopyState::Dirty) if self.now.may_ask => self.write_back(),
            (Pending::Idle, CopyState::Invalid | CopyState::Shared) => {
                self.serve(Action::Dismiss);
                self.then.copy = CopyState::Invalid;
            }
            _ => {}
        }
    }

    fn request(&mut self, reads: bool) {
        let now = self.now;
        let collecting = now.pending == Pending::Collecting;
        let waits = match now.favour {
            Favour::Requester => false,
            Favour::Nobody => now.repeated,
            Favour::Another => {
                now.repeated || !reads || collecting || now.state == LineState::Modified
            }
        };
        match now.state {
            _ if waits => self.then.turn = Turn::Wait,
            _ if collecting => self.then.reply = Event::Nak,
            LineState::Modified if !now.can_forward => self.then.reply = Event::Nak,
            LineState::Modified if reads => self.then.forward = Event::ForwardedFetch,
            LineState::Modified => self.then.forward = Event::ForwardedAcquire,
            _ if reads => {
                if now.state == LineState::Uncached {
                    self.order(Action::Share);
                }
                self.record(LineState::Shared, Presence::AddRequester);
                (self.then.reply, self.then.carries) = (Event::SharedData, true);
            }
            LineState::Shared if !now.can_invalidate => self.then.reply = Event::Nak,
            _ if now.for_home => {
                self.record(LineState::Uncached, Presence::Clear);
                (self.then.invalidates, self.then.pending) = (true, Pending::Collecting);
            }
            _ => {
                self.order(Action::Invalidate);
                self.record(LineState::Modified, Presence::OnlyRequester);
                self.then.invalidates = now.state == LineState::Shared;
                (self.then.reply, self.then.carries) = match now.event {
                    Event::Upgrade if now.listed => (Event::Permit, false),
                    _ => (Event::ExclusiveData, true),
                };
            }
        }
    }

    fn forwarded(&mut self) {
        if (self.now.copy, self.now.pending) != (CopyState::Dirty, Pending::Idle) {
            self.then.reply = Event::Nak;
            return;
        }
        let reads = self.now.event == Event::ForwardedFetch;
        self.drop_copy();
        if reads {
            (self.then.action, self.then.copy) = (Action::Share, CopyState::Shared);
        }
        self.then.carries = true;
        (self.then.reply, self.then.notice) = match (reads, self.now.for_home) {
            (true, false) => (Event::SharedData, Event::SharingWriteBack),
            (true, true) => (Event::Nothing, Event::SharingWriteBack),
            (false, false) => (Event::OwnerData, Event::Transfer),
            (false, true) => (Event::Nothing, Event::WriteBack),
        };
    }

    fn invalidate(&mut self) -> Option<()> {
        match self.now.copy {
            CopyState::Dirty => return None,
            CopyState::Shared => self.drop_copy(),
            CopyState::Invalid => {}
        }
        (self.then.pending, self.then.acknowledges) = match self.now.pending {
            Pending::Collecting | Pending::Postponing => return None,
            Pending::Reading if self.now.called => (Pending::Postponing, false),
            Pending::Reading => (Pending::Overtaken, true),
            other => (other, true),
        };
        Some(())
    }

    fn notice(&mut self) -> Option<()> {
        let event = self.now.event;
        match event {
            Event::SharingWriteBack => self.record(LineState::Shared, Presence::AddRequester),
            Event::Transfer => self.record(LineState::Modified, Presence::OnlyRequester),
            _ => self.record(LineState::Uncached, Presence::Clear),
        }
        self.then.stores = event != Event::Transfer;
        match (event, self.now.pending) {
            _ if !self.now.for_home => self.then.acknowledges = true,
            (Event::SharingWriteBack, Pending::Reading) => self.end(Action::Lend, true),
            (Event::WriteBack, Pending::Writing) => self.end(Action::Give, true),
            _ => return None,
        }
        Some(())
    }

    fn end(&mut self, action: Action, settled: bool) {
        self.order(action);
        self.then.want = Want::Done;
        self.then.pending = if settled {
            Pending::Idle
        } else {
            Pending::Closing
        };
        if !self.now.at_home {
            self.then.copy = match action {
                Action::Give => CopyState::Dirty,
                _ => CopyState::Shared,
            };
        }
    }

    fn answer(&mut self) -> Option<()> {
        use Event::{Ack, Call, ExclusiveData, Nak, OwnerData, Permit, SharedData};
        use Pending::{Closing, Collecting, Idle, Overtaken, Postponing, Reading, Writing};
        let now = self.now;
        self.then.stores = matches!(now.event, SharedData | ExclusiveData | OwnerData);
        self.then.counts = now.event == Ack;
        self.then.acknowledges = now.pending == Postponing && now.event != Ack;
        if (self.then.stores && (now.at_home || now.copy != CopyState::Invalid))
            || (now.event == Permit && now.copy != CopyState::Shared)
        {
            return None;
        }
        match (now.event, now.pending) {
            (Nak, Reading | Overtaken | Postponing | Writing) => {
                (self.then.pending, self.then.want) = (Idle, Want::Refused);
            }
            (Call, Reading | Overtaken | Writing) => {
                (self.then.pending, self.then.want) = (Idle, Want::Called);
            }
            (SharedData, Reading) => self.end(Action::Lend, now.settled),
            (SharedData, Postponing) => {
                self.end(Action::Lend, now.settled);
                (self.then.drops, self.then.copy) = (true, CopyState::Invalid);
            }
            (SharedData, Overtaken) => {
                self.then.pending = if now.settled { Idle } else { Closing };
                self.then.want = Want::Refused;
            }
            (OwnerData, Writing) => self.end(Action::Give, now.settled),
            (ExclusiveData | Permit, Writing) | (Ack, Collecting) if now.settled => {
                self.end(Action::Give, true);
            }
            (ExclusiveData | Permit, Writing) => self.then.pending = Collecting,
            (Ack, Closing) => self.then.pending = Idle,
            (Ack, pending) if pending != Idle => {}
            _ => return None,
        }
        Some(())
    }
}
