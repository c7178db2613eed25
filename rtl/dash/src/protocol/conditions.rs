use uncore_cells::prelude::*;

use super::{CopyState, Event, Favour, LineState, Pending, Rows, Situation};

/// The left half of the protocol's table: when each row applies.
#[derive(LogicBlock, Contract, Default)]
pub struct Conditions {
    pub now: Signal<In, Situation>,
    pub rows: Signal<Out, Rows>,
    event: Signal<Local, Event>,
    state: Signal<Local, LineState>,
    copy: Signal<Local, CopyState>,
    pending: Signal<Local, Pending>,
    read: Signal<Local, Bit>,
    write: Signal<Local, Bit>,
    evict: Signal<Local, Bit>,
    victim: Signal<Local, Bit>,
    may_ask: Signal<Local, Bit>,
    idle: Signal<Local, Bit>,
    dirty: Signal<Local, Bit>,
    /// A remote line is missing, and its place can be had without a write-back.
    absent: Signal<Local, Bit>,
    reads: Signal<Local, Bit>,
    /// Memory has the line, and the home is not in the middle of writing it.
    clean: Signal<Local, Bit>,
    out_of_turn: Signal<Local, Bit>,
    barred: Signal<Local, Bit>,
    /// The home can make a writer of the requester now.
    writable: Signal<Local, Bit>,
    forwardable: Signal<Local, Bit>,
    owns: Signal<Local, Bit>,
    granted: Signal<Local, Bit>,
}

impl Logic for Conditions {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.event.next = self.now.val().event;
        self.state.next = self.now.val().state;
        self.copy.next = self.now.val().copy;
        self.pending.next = self.now.val().pending;
        self.victim.next = self.now.val().victim;
        self.may_ask.next = self.now.val().may_ask;
        self.rows.next.state = self.state.val();
        self.rows.next.copy = self.copy.val();
        self.rows.next.pending = self.pending.val();
        self.rows.next.at_home = self.now.val().at_home;
        self.rows.next.may_ask = self.may_ask.val();
        self.rows.next.for_home = self.now.val().for_home;
        self.rows.next.settled = self.now.val().settled;

        // Misses. Away from its home a line shows as `Uncached`, and at home as `Invalid`.
        self.read.next = self.event.val() == Event::Read;
        self.write.next = self.event.val() == Event::Write;
        self.evict.next = self.event.val() == Event::Evict;
        self.idle.next = self.pending.val() == Pending::Idle;
        self.dirty.next = self.copy.val() == CopyState::Dirty;
        self.absent.next = !self.now.val().at_home
            && !self.dirty.val()
            && (self.victim.val() || self.copy.val() != CopyState::Shared);
        self.rows.next.lend = self.read.val()
            && (self.state.val() == LineState::Shared || (self.copy.val() == CopyState::Shared && !self.victim.val()));
        self.rows.next.give = (self.read.val() || self.write.val())
            && ((self.now.val().at_home && self.state.val() == LineState::Uncached && self.idle.val())
                || (self.dirty.val() && !self.victim.val()));
        self.rows.next.dismiss = self.evict.val() && self.idle.val() && !self.dirty.val();
        self.rows.next.displace = self.may_ask.val() && self.victim.val();
        self.rows.next.write_back = self.may_ask.val() && self.dirty.val() && (self.victim.val() || self.evict.val());
        self.rows.next.fetch = self.may_ask.val() && self.read.val() && self.absent.val();
        self.rows.next.acquire = self.may_ask.val() && self.write.val() && self.absent.val();
        self.rows.next.upgrade = self.may_ask.val() && self.write.val()
            && self.copy.val() == CopyState::Shared && !self.victim.val();
        self.rows.next.home_reads = self.may_ask.val() && self.read.val() && self.state.val() == LineState::Modified;
        self.rows.next.home_writes = self.may_ask.val() && self.write.val() && self.state.val() != LineState::Uncached;

        // Requests. A first read of a clean line takes nothing from the cluster whose turn it is.
        self.reads.next = self.read.val() || self.event.val() == Event::Fetch;
        self.clean.next = self.state.val() != LineState::Modified && self.pending.val() != Pending::Collecting;
        self.out_of_turn.next = self.now.val().repeated && self.now.val().favour != Favour::Requester;
        self.barred.next = self.out_of_turn.val() || self.now.val().favour == Favour::Another;
        self.writable.next = self.clean.val() && (self.state.val() != LineState::Shared || self.now.val().can_invalidate);
        self.forwardable.next = self.state.val() == LineState::Modified && self.now.val().can_forward;
        self.rows.next.request = self.event.val() == Event::Fetch
            || self.event.val() == Event::Acquire
            || self.event.val() == Event::Upgrade;
        self.rows.next.queue = self.out_of_turn.val() || (self.barred.val() && !(self.reads.val() && self.clean.val()));
        self.rows.next.refuse = !(self.barred.val() || self.forwardable.val() || self.writable.val()
            || (self.reads.val() && self.clean.val()));
        self.rows.next.forward = !self.barred.val() && self.forwardable.val();
        self.rows.next.reads = self.reads.val();
        self.rows.next.share = self.event.val() == Event::Fetch && self.clean.val() && !self.out_of_turn.val();
        self.rows.next.hand_over = (self.event.val() == Event::Acquire || self.event.val() == Event::Upgrade)
            && self.writable.val() && !self.barred.val();
        self.rows.next.permit = self.event.val() == Event::Upgrade && self.now.val().listed;
        self.rows.next.take_back = self.may_ask.val() && self.write.val() && self.state.val() == LineState::Shared
            && self.now.val().can_invalidate && !self.barred.val();

        self.rows.next.shared_by_owner = self.event.val() == Event::SharingWriteBack;
        self.rows.next.written_back = self.event.val() == Event::WriteBack;
        self.rows.next.transferred = self.event.val() == Event::Transfer;

        // Only a called read is sure of an answer while a writer waits, so only it may postpone.
        self.owns.next = self.dirty.val() && self.idle.val();
        self.rows.next.not_the_owner = !self.owns.val()
            && (self.event.val() == Event::ForwardedFetch || self.event.val() == Event::ForwardedAcquire);
        self.rows.next.owner_shares = self.owns.val() && self.event.val() == Event::ForwardedFetch;
        self.rows.next.owner_yields = self.owns.val() && self.event.val() == Event::ForwardedAcquire;
        self.rows.next.invalidate = self.event.val() == Event::Invalidate;
        self.rows.next.overtake = self.event.val() == Event::Invalidate
            && self.pending.val() == Pending::Reading && !self.now.val().called;
        self.rows.next.postpone = self.event.val() == Event::Invalidate
            && self.pending.val() == Pending::Reading && self.now.val().called;

        self.granted.next = self.event.val() == Event::ExclusiveData || self.event.val() == Event::Permit;
        self.rows.next.refused = self.event.val() == Event::Nak;
        self.rows.next.called = self.event.val() == Event::Call;
        self.rows.next.line_arrives = self.event.val() == Event::SharedData
            || self.event.val() == Event::ExclusiveData
            || self.event.val() == Event::OwnerData;
        self.rows.next.read_ends = self.event.val() == Event::SharedData && self.pending.val() != Pending::Overtaken;
        self.rows.next.read_is_stale = self.event.val() == Event::SharedData && self.pending.val() == Pending::Overtaken;
        self.rows.next.settle_debt = self.pending.val() == Pending::Postponing
            && (self.event.val() == Event::SharedData || self.event.val() == Event::Nak);
        self.rows.next.collect = self.granted.val() && !self.now.val().settled;
        self.rows.next.win = self.event.val() == Event::OwnerData
            || (self.now.val().settled && self.granted.val())
            || (self.now.val().settled && self.event.val() == Event::Ack && self.pending.val() == Pending::Collecting);
        self.rows.next.count = self.event.val() == Event::Ack;
        self.rows.next.close = self.event.val() == Event::Ack && self.pending.val() == Pending::Closing;
    }
}
