use uncore_cells::prelude::*;
use uncore_coherence::Action;

use super::{CopyState, Decision, Event, LineState, Pending, Presence, Rows, Turn, Want};

/// The right half of the protocol's table: for each part of the decision, the rows that set it.
#[derive(LogicBlock, Contract, Default)]
pub struct Actions {
    pub rows: Signal<In, Rows>,
    pub then: Signal<Out, Decision>,
    /// The home has a request to answer.
    asked: Signal<Local, Bit>,
    notice: Signal<Local, Bit>,
    /// The notice answers the home's own request.
    recalled: Signal<Local, Bit>,
    answered: Signal<Local, Bit>,
    reads: Signal<Local, Bit>,
    writes: Signal<Local, Bit>,
    lends: Signal<Local, Bit>,
    gives: Signal<Local, Bit>,
    drops: Signal<Local, Bit>,
}

impl Logic for Actions {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.asked.next = self.rows.val().request || self.rows.val().home_reads || self.rows.val().home_writes;
        self.notice.next = self.rows.val().shared_by_owner || self.rows.val().written_back || self.rows.val().transferred;
        self.recalled.next = self.rows.val().for_home && (self.rows.val().shared_by_owner || self.rows.val().written_back);
        self.answered.next = self.rows.val().read_ends || self.rows.val().read_is_stale || self.rows.val().win;
        self.reads.next = self.rows.val().fetch || self.rows.val().home_reads;
        self.writes.next = self.rows.val().acquire || self.rows.val().upgrade || self.rows.val().home_writes;

        // The directory's entry. It has no pending state: a forwarded request leaves it alone.
        self.then.next.state = self.rows.val().state;
        self.then.next.presence = Presence::Keep;
        if self.rows.val().share || self.rows.val().shared_by_owner {
            self.then.next.state = LineState::Shared;
            self.then.next.presence = Presence::AddRequester;
        } else if self.rows.val().hand_over || self.rows.val().transferred {
            self.then.next.state = LineState::Modified;
            self.then.next.presence = Presence::OnlyRequester;
        } else if self.rows.val().take_back || self.rows.val().written_back {
            self.then.next.state = LineState::Uncached;
            self.then.next.presence = Presence::Clear;
        }
        self.then.next.turn = Turn::Keep;
        if self.rows.val().share || self.rows.val().hand_over || self.rows.val().take_back || self.notice.val()
            || (self.rows.val().at_home && self.rows.val().may_ask && (self.rows.val().lend || self.rows.val().give))
        {
            self.then.next.turn = Turn::End;
        } else if self.asked.val() && self.rows.val().queue {
            self.then.next.turn = Turn::Wait;
        }

        // The remote access cache's entry, and the cluster's request.
        self.drops.next = self.rows.val().displace || self.rows.val().write_back || self.rows.val().owner_yields;
        self.then.next.copy = self.rows.val().copy;
        if self.drops.val() || self.rows.val().dismiss || self.rows.val().invalidate {
            self.then.next.copy = CopyState::Invalid;
        } else if self.rows.val().owner_shares || (self.rows.val().read_ends && !self.rows.val().settle_debt) {
            self.then.next.copy = CopyState::Shared;
        } else if self.rows.val().win && !self.rows.val().at_home {
            self.then.next.copy = CopyState::Dirty;
        }
        self.then.next.pending = self.rows.val().pending;
        if self.rows.val().refused || self.rows.val().called || self.rows.val().close || self.recalled.val()
            || (self.answered.val() && self.rows.val().settled)
        {
            self.then.next.pending = Pending::Idle;
        } else if self.answered.val() || self.rows.val().write_back {
            self.then.next.pending = Pending::Closing;
        } else if self.rows.val().collect || self.rows.val().take_back {
            self.then.next.pending = Pending::Collecting;
        } else if self.writes.val() {
            self.then.next.pending = Pending::Writing;
        } else if self.reads.val() {
            self.then.next.pending = Pending::Reading;
        } else if self.rows.val().overtake {
            self.then.next.pending = Pending::Overtaken;
        } else if self.rows.val().postpone {
            self.then.next.pending = Pending::Postponing;
        }
        self.then.next.want = Want::Keep;
        if self.rows.val().read_ends || self.rows.val().win || self.recalled.val()
            || (self.rows.val().may_ask && (self.rows.val().lend || self.rows.val().give || self.rows.val().dismiss))
        {
            self.then.next.want = Want::Done;
        } else if self.rows.val().called {
            self.then.next.want = Want::Called;
        } else if self.rows.val().refused || self.rows.val().read_is_stale {
            self.then.next.want = Want::Refused;
        } else if self.reads.val() || self.writes.val() || self.rows.val().write_back {
            self.then.next.want = Want::Take;
        }
        self.then.next.counts = self.rows.val().count;

        // The store and the bus.
        self.then.next.stores = self.rows.val().line_arrives || self.rows.val().shared_by_owner || self.rows.val().written_back;
        self.lends.next = self.rows.val().lend || self.rows.val().read_ends || self.rows.val().shared_by_owner;
        self.gives.next = self.rows.val().give || self.rows.val().win || self.rows.val().written_back;
        self.then.next.orders = self.rows.val().lend || self.rows.val().give || self.rows.val().dismiss
            || self.rows.val().read_ends || self.rows.val().win || self.recalled.val()
            || self.drops.val() || self.rows.val().owner_shares || self.rows.val().hand_over
            || (self.rows.val().share && self.rows.val().state != LineState::Shared)
            || (self.rows.val().invalidate && self.rows.val().copy == CopyState::Shared);
        self.then.next.action = Action::Invalidate;
        if self.gives.val() {
            self.then.next.action = Action::Give;
        } else if self.lends.val() {
            self.then.next.action = Action::Lend;
        } else if self.rows.val().dismiss {
            self.then.next.action = Action::Dismiss;
        } else if self.rows.val().share || self.rows.val().owner_shares {
            self.then.next.action = Action::Share;
        }
        self.then.next.drops = self.rows.val().read_ends && self.rows.val().settle_debt;

        // The request mesh.
        self.then.next.request = Event::Nothing;
        if self.rows.val().fetch {
            self.then.next.request = Event::Fetch;
        } else if self.rows.val().acquire {
            self.then.next.request = Event::Acquire;
        } else if self.rows.val().upgrade {
            self.then.next.request = Event::Upgrade;
        }
        self.then.next.forward = Event::Nothing;
        if self.asked.val() && self.rows.val().forward {
            self.then.next.forward = Event::ForwardedAcquire;
            if self.rows.val().reads {
                self.then.next.forward = Event::ForwardedFetch;
            }
        }
        self.then.next.invalidates = self.rows.val().take_back
            || (self.rows.val().hand_over && self.rows.val().state == LineState::Shared);

        // The reply mesh. If the home asked, the owner's notice is also its reply.
        self.then.next.reply = Event::Nothing;
        if self.rows.val().share || (self.rows.val().owner_shares && !self.rows.val().for_home) {
            self.then.next.reply = Event::SharedData;
        } else if self.rows.val().hand_over && self.rows.val().permit {
            self.then.next.reply = Event::Permit;
        } else if self.rows.val().hand_over {
            self.then.next.reply = Event::ExclusiveData;
        } else if self.rows.val().owner_yields && !self.rows.val().for_home {
            self.then.next.reply = Event::OwnerData;
        } else if self.rows.val().not_the_owner || (self.asked.val() && self.rows.val().refuse) {
            self.then.next.reply = Event::Nak;
        }
        self.then.next.notice = Event::Nothing;
        if self.rows.val().owner_shares {
            self.then.next.notice = Event::SharingWriteBack;
        } else if self.rows.val().owner_yields && !self.rows.val().for_home {
            self.then.next.notice = Event::Transfer;
        } else if self.rows.val().owner_yields || self.rows.val().write_back {
            self.then.next.notice = Event::WriteBack;
        }
        self.then.next.carries = self.rows.val().share || (self.rows.val().hand_over && !self.rows.val().permit)
            || self.rows.val().owner_shares || self.rows.val().owner_yields || self.rows.val().write_back;
        self.then.next.acknowledges = self.rows.val().settle_debt
            || (self.rows.val().invalidate && !self.rows.val().postpone)
            || (self.notice.val() && !self.rows.val().for_home);
    }
}
