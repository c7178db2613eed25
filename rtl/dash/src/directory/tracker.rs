use uncore_cells::prelude::*;

use crate::header::{Header, Number};
use crate::protocol::{Decision, Event, Pending, Want};

/// The cluster's one request: the miss that holds it, what it waits for, and the count of its
/// acknowledgements, which may come before the reply that says how many to expect.
///
/// - Latency: `pending` and `settled` follow `start` by 1 cycle. The other
///   outputs change 1 cycle after `done`.
/// - Reset: free.
#[derive(LogicBlock, Contract, Default)]
pub struct Tracker {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub job: Signal<In, Header>,
    pub may_ask: Signal<In, Bit>,
    pub pending: Signal<Out, Pending>,
    pub called: Signal<Out, Bit>,
    pub settled: Signal<Out, Bit>,
    pub creditor: Signal<Out, Number>,
    pub done: Signal<In, Bit>,
    pub decision: Signal<In, Decision>,
    /// The count for a home that writes its own line.
    pub sharers: Signal<In, Number>,
    pub wanted: Signal<Out, Header>,
    pub retries: Signal<Out, Bit>,
    pub free: Signal<Out, Bit>,
    state: Reg<Pending>,
    held: Reg<Bit>,
    miss: Reg<Header>,
    refused: Reg<Bit>,
    summoned: Reg<Bit>,
    received: Reg<Number>,
    expected: Reg<Number>,
    one_more: DataReg<Number>,
    /// The writer whose acknowledgement is being postponed.
    writer: DataReg<Number>,
    addressee: Reg<Number>,
    same_home: DataReg<Bit>,
    same_line: DataReg<Bit>,
    complete: DataReg<Bit>,
    concerned: Signal<Local, Bit>,
    idle: Signal<Local, Bit>,
    only_a_closing_request_lacks_a_miss: Assert,
    only_a_miss_is_refused_or_called: Assert,
}

impl Logic for Tracker {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(
            self, state, held, miss, refused, summoned, received, expected, addressee
        );
        data_setup!(self, one_more, writer, same_home, same_line, complete);
        self.idle.next = self.state.q.val() == Pending::Idle;
        self.retries.next = self.idle.val() && self.held.q.val();
        self.free.next = self.idle.val() && !self.held.q.val();
        self.wanted.next = self.miss.q.val();
        self.wanted.next.repeated = self.refused.q.val();
        self.called.next = self.summoned.q.val();

        self.one_more.d.next = self.received.q.val() + 1;
        if self.start.val() {
            self.same_home.d.next = self.job.val().home == self.miss.q.val().home;
            self.same_line.d.next = self.job.val().line == self.miss.q.val().line;
            self.complete.d.next = self.received.q.val() == self.job.val().argument;
            if self.job.val().event == Event::Ack {
                self.complete.d.next = self.one_more.q.val() == self.expected.q.val();
            }
        }
        self.settled.next = self.complete.q.val();
        self.concerned.next = self.same_home.q.val() && self.same_line.q.val();
        self.pending.next = Pending::Idle;
        if self.concerned.val() {
            self.pending.next = self.state.q.val();
        }
        self.creditor.next = self.addressee.q.val();

        if self.done.val() {
            self.addressee.d.next = self.job.val().argument;
            if self.pending.val() == Pending::Postponing {
                self.addressee.d.next = self.writer.q.val();
            }
            if self.state.q.val() != Pending::Postponing {
                self.writer.d.next = self.job.val().argument;
            }
            if self.may_ask.val() {
                self.miss.d.next = self.job.val();
                self.expected.d.next = self.sharers.val();
            } else if self.state.q.val() == Pending::Writing {
                self.expected.d.next = self.job.val().argument;
            }
            if self.may_ask.val() || self.concerned.val() {
                self.state.d.next = self.decision.val().pending;
            }
            if self.decision.val().counts {
                self.received.d.next = self.one_more.q.val();
            }
            match self.decision.val().want {
                Want::Keep => {}
                Want::Take => self.held.d.next = true,
                Want::Refused => self.refused.d.next = true,
                Want::Called => {
                    self.refused.d.next = true;
                    self.summoned.d.next = true;
                }
                Want::Done => {
                    self.held.d.next = false;
                    self.refused.d.next = false;
                    self.summoned.d.next = false;
                }
            }
        }
        if self.idle.val() {
            self.received.d.next = 0.into();
        }

        self.only_a_closing_request_lacks_a_miss.holds.next =
            self.held.q.val() || self.idle.val() || self.state.q.val() == Pending::Closing;
        self.only_a_miss_is_refused_or_called.holds.next = (self.held.q.val()
            || !self.refused.q.val())
            && (self.refused.q.val() || !self.summoned.q.val());
    }
}
