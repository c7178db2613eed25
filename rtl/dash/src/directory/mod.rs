//! A cluster's tables, with the protocol between them.

mod entries;
mod entry_rules;
mod headcount;
mod places;
mod races;
mod tracker;

use uncore_cells::prelude::*;

use self::entries::Entries;
use self::places::Places;
use self::races::Races;
use self::tracker::Tracker;
use crate::header::{Header, Number, Set};
use crate::protocol::{Decision, Event, Favour, Protocol, Situation};
use crate::{DirectoryShape, LINE};

const FETCH: usize = 0;
const CLASSIFY: usize = 1;
const DECIDE: usize = 2;
const DONE: usize = 3;

/// A cluster's directory, its remote access cache's tags and its one request, with the protocol
/// that decides what an event does to them.
///
/// A miss has the cluster's own number as its argument, and a reply the address of `wanted`.
///
/// - Latency: `done` comes 4 cycles after `start`, and the outputs hold until the next `start`.
///   That may come 3 cycles after `done`.
/// - Reset: every line is uncached, once `ready` is high.
/// - Assumes: `start` is one cycle long, and the inputs hold from then until `done`. The event
///   is one that can happen, and only a free or retrying cluster's miss may ask.
#[derive(LogicBlock, Contract, Default)]
pub struct Directory {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub id: Signal<In, Number>,
    pub start: Signal<In, Bit>,
    pub job: Signal<In, Header>,
    pub may_ask: Signal<In, Bit>,
    /// These three are read 1 cycle after `start`.
    pub favour: Signal<In, Favour>,
    pub can_forward: Signal<In, Bit>,
    pub can_invalidate: Signal<In, Bit>,
    pub done: Signal<Out, Bit>,
    pub decision: Signal<Out, Decision>,
    pub at_home: Signal<Out, Bit>,
    /// The line that the bus and the reply mesh work on: the job's, or its victim.
    pub subject_home: Signal<Out, Number>,
    pub subject_line: Signal<Out, Bits<LINE>>,
    /// From before the event: the listed clusters but the requester, their count, and the owner.
    pub others: Signal<Out, Set>,
    pub count: Signal<Out, Number>,
    pub owner: Signal<Out, Number>,
    /// The cluster that an `Ack` goes to. This and the next three change 1 cycle after `done`.
    pub creditor: Signal<Out, Number>,
    /// The miss that holds the request, whether it is time to give it again, or there is none.
    pub wanted: Signal<Out, Header>,
    pub retries: Signal<Out, Bit>,
    pub free: Signal<Out, Bit>,
    entries: Entries,
    places: Places,
    tracker: Tracker,
    protocol: Protocol,
    races: Races,
    stage: Reg<Bits<4>>,
    is_home: DataReg<Bit>,
    accesses: DataReg<Bit>,
    found: DataReg<Situation>,
    decided: DataReg<Decision>,
    situation: Signal<Local, Situation>,
    /// The inputs of the cycle before, for the assumptions.
    last_job: DataReg<Header>,
    last_may_ask: DataReg<Bit>,
    last_id: DataReg<Number>,
    cooling: Reg<Bits<2>>,
    one_event_at_a_time: Assume,
    the_inputs_hold: Assume,
    only_a_miss_with_the_request_may_ask: Assume,
    every_event_is_legal: Assume,
}

impl Directory {
    pub fn new(shape: DirectoryShape) -> Self {
        Self {
            entries: Entries::new(shape),
            places: Places::new(shape),
            protocol: Protocol::pipelined(),
            ..Self::default()
        }
    }
}

impl Logic for Directory {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, entries, places, tracker, races);
        reg_setup!(self, stage);
        data_setup!(self, is_home, accesses, found, decided);
        self.ready.next = self.entries.ready.val() && self.places.ready.val();
        self.stage.d.next = (self.stage.q.val() << 1).replace_bit(FETCH, self.start.val());
        self.done.next = self.stage.q.val().get_bit(DONE);
        self.decision.next = self.decided.q.val();
        self.at_home.next = self.found.q.val().at_home;

        self.is_home.d.next = self.job.val().home == self.id.val();
        self.accesses.d.next =
            self.job.val().event == Event::Read || self.job.val().event == Event::Write;
        self.entries.start.next = self.start.val();
        self.entries.line.next = self.job.val().line;
        self.entries.requester.next = self.job.val().argument;
        self.entries.at_home.next = self.is_home.q.val();
        self.entries.for_home.next = self.found.q.val().for_home;
        self.entries.done.next = self.done.val();
        self.entries.new_state.next = self.decided.q.val().state;
        self.entries.change.next = self.decided.q.val().presence;
        self.others.next = self.entries.others.val();
        self.count.next = self.entries.count.val();
        self.owner.next = self.entries.owner.val();
        self.places.start.next = self.start.val();
        self.places.home.next = self.job.val().home;
        self.places.line.next = self.job.val().line;
        self.places.at_home.next = self.is_home.q.val();
        self.places.accesses.next = self.accesses.q.val();
        self.places.done.next = self.done.val();
        self.places.new_copy.next = self.decided.q.val().copy;
        self.subject_home.next = self.places.subject_home.val();
        self.subject_line.next = self.places.subject_line.val();
        self.tracker.job.next = self.job.val();
        self.tracker.may_ask.next = self.may_ask.val();
        self.tracker.start.next = self.start.val();
        self.tracker.done.next = self.done.val();
        self.tracker.decision.next = self.decided.q.val();
        self.tracker.sharers.next = self.entries.count.val();
        self.creditor.next = self.tracker.creditor.val();
        self.wanted.next = self.tracker.wanted.val();
        self.retries.next = self.tracker.retries.val();
        self.free.next = self.tracker.free.val();

        if self.stage.q.val().get_bit(FETCH) {
            self.found.d.next.event = self.job.val().event;
            self.found.d.next.pending = self.tracker.pending.val();
            self.found.d.next.favour = self.favour.val();
            self.found.d.next.at_home = self.is_home.q.val();
            self.found.d.next.may_ask = self.may_ask.val();
            self.found.d.next.repeated = self.job.val().repeated;
            self.found.d.next.called = self.tracker.called.val();
            self.found.d.next.for_home = self.job.val().argument == self.job.val().home;
            self.found.d.next.settled = self.tracker.settled.val();
            self.found.d.next.can_forward = self.can_forward.val();
            self.found.d.next.can_invalidate = self.can_invalidate.val();
        }
        // The tables register the rest themselves.
        self.situation.next = self.found.q.val();
        self.situation.next.state = self.entries.state.val();
        self.situation.next.listed = self.entries.listed.val();
        self.situation.next.copy = self.places.copy.val();
        self.situation.next.victim = self.places.victim.val();
        self.protocol.clock.next = self.clock.val();
        self.protocol.situation.next = self.situation.val();
        self.decided.d.next = self.protocol.decision.val();

        self.races.valid.next = self.stage.q.val().get_bit(DECIDE);
        self.races.now.next = self.situation.val();
        reg_setup!(self, cooling);
        data_setup!(self, last_job, last_may_ask, last_id);
        self.cooling.d.next = (self.cooling.q.val() << 1).replace_bit(0, self.done.val());
        self.last_job.d.next = self.job.val();
        self.last_may_ask.d.next = self.may_ask.val();
        self.last_id.d.next = self.id.val();
        self.one_event_at_a_time.holds.next = !self.start.val()
            || (self.ready.val() && !self.stage.q.val().any() && !self.cooling.q.val().any());
        self.the_inputs_hold.holds.next = (self.id.val() == self.last_id.q.val()
            || !self.ready.val())
            && (!self.stage.q.val().any()
                || (self.job.val() == self.last_job.q.val()
                    && self.may_ask.val() == self.last_may_ask.q.val()));
        self.only_a_miss_with_the_request_may_ask.holds.next = !(self.start.val()
            && self.may_ask.val())
            || ((self.free.val() || self.retries.val())
                && (self.accesses.d.val() || self.job.val().event == Event::Evict));
        self.every_event_is_legal.holds.next =
            !self.stage.q.val().get_bit(CLASSIFY) || self.protocol.legal.val();
    }
}
