use uncore_cells::prelude::*;

use crate::several;

/// A round-robin arbiter: grants the first requester after the last winner.
///
/// The grant follows the requests within the cycle. The winner goes to the back of the line
/// on an edge at which `accept` is high; without it, the order stays.
///
/// - Latency: none.
/// - Reset: requester 0 is first in line.
#[derive(LogicBlock, Contract, Default)]
pub struct Arbiter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: Vec<Signal<In, Bit>>,
    pub grant: Vec<Signal<Out, Bit>>,
    pub accept: Signal<In, Bit>,
    /// Entry i: requester i + 1 comes after the last winner, and so before all up to it.
    ahead: Vec<Reg<Bit>>,
    any_ahead: Signal<Local, Bit>,
    any_at_all: Signal<Local, Bit>,
    lower_ahead: Signal<Local, Bit>,
    lower: Signal<Local, Bit>,
    /// Grants that each requester has seen go to others.
    waited: Vec<Reg<Bits<7>>>,
    granted: Signal<Local, Bit>,
    lawful: Signal<Local, Bit>,
    patient: Signal<Local, Bit>,
    one_requester_is_granted: Assert,
    nobody_waits_for_n_grants: Assert,
    the_last_requester_is_granted: Cover,
    _n: usize,
}

impl Arbiter {
    pub const MAX_REQUESTERS: usize = 64;

    /// # Panics
    /// If `n` is not from 1 to [`Self::MAX_REQUESTERS`].
    pub fn new(n: usize) -> Self {
        let most = Self::MAX_REQUESTERS;
        assert!(
            (1..=most).contains(&n),
            "an arbiter has 1 to {most} requesters, not {n}"
        );
        Self {
            request: several(n),
            grant: several(n),
            ahead: several(n - 1),
            waited: several(n),
            _n: n,
            ..Self::default()
        }
    }
}

impl Logic for Arbiter {
    #[hdl_gen]
    fn update(&mut self) {
        self.any_ahead.next = false;
        self.any_at_all.next = self.request[0].val();
        for i in 1..self._n {
            self.any_ahead.next =
                self.any_ahead.val() || (self.request[i].val() && self.ahead[i - 1].q.val());
            self.any_at_all.next = self.any_at_all.val() || self.request[i].val();
        }
        self.grant[0].next = self.request[0].val() && !self.any_ahead.val();
        self.lower_ahead.next = false;
        self.lower.next = self.request[0].val();
        for i in 1..self._n {
            reg_setup!(self, ahead[i - 1]);
            self.grant[i].next = self.request[i].val()
                && !self.lower_ahead.val()
                && (self.ahead[i - 1].q.val() || !(self.any_ahead.val() || self.lower.val()));
            if self.accept.val() && self.any_at_all.val() {
                self.ahead[i - 1].d.next =
                    self.lower_ahead.val() || (!self.any_ahead.val() && self.lower.val());
            }
            self.lower_ahead.next =
                self.lower_ahead.val() || (self.request[i].val() && self.ahead[i - 1].q.val());
            self.lower.next = self.lower.val() || self.request[i].val();
        }

        self.granted.next = false;
        self.lawful.next = true;
        self.patient.next = true;
        for i in 0..self._n {
            reg_setup!(self, waited[i]);
            if self.grant[i].val() {
                self.lawful.next =
                    self.lawful.val() && self.request[i].val() && !self.granted.val();
                self.granted.next = true;
            }
            if !self.request[i].val() || (self.accept.val() && self.grant[i].val()) {
                self.waited[i].d.next = 0.into();
            } else if self.accept.val() {
                self.waited[i].d.next = self.waited[i].q.val() + 1;
            }
            self.patient.next = self.patient.val() && self.waited[i].q.val().index() < self._n;
        }
        self.one_requester_is_granted.holds.next =
            self.lawful.val() && self.granted.val() == self.any_at_all.val();
        self.nobody_waits_for_n_grants.holds.next = self.patient.val();
        self.the_last_requester_is_granted.holds.next = self.grant[self._n - 1].val();
    }
}
