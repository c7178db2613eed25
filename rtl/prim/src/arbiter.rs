use uncore_cells::prelude::*;

use crate::several;

/// A bit for each requester, and one for a borrow.
const WORD: usize = 33;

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
    /// One-hot: who is first in line.
    first: Vec<Reg<Bit>>,
    requests: Signal<Local, Bits<WORD>>,
    pointer: Signal<Local, Bits<WORD>>,
    from_pointer: Signal<Local, Bits<WORD>>,
    from_zero: Signal<Local, Bits<WORD>>,
    grants: Signal<Local, Bits<WORD>>,
    winner: Signal<Local, Bits<WORD>>,
    /// Grants that each requester has seen go to others.
    waited: Vec<Reg<Bits<6>>>,
    patient: Signal<Local, Bit>,
    one_requester_is_granted: Assert,
    one_is_first_in_line: Assert,
    nobody_waits_for_n_grants: Assert,
    the_last_requester_is_granted: Cover,
    _n: usize,
}

impl Arbiter {
    pub const MAX_REQUESTERS: usize = WORD - 1;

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
            first: (0..n).map(|i| Reg::new(i == 0)).collect(),
            waited: several(n),
            _n: n,
            ..Self::default()
        }
    }
}

impl Logic for Arbiter {
    #[hdl_gen]
    fn update(&mut self) {
        self.requests.next = 0.into();
        self.pointer.next = 0.into();
        for i in 0..self._n {
            self.requests.next = self.requests.val().replace_bit(i, self.request[i].val());
            self.pointer.next = self.pointer.val().replace_bit(i, self.first[i].q.val());
        }
        // A borrow runs up to the next request and clears it, so two carry chains search from
        // the pointer and from zero at once. If the first runs off the end, the second counts.
        self.from_pointer.next = self.requests.val() - self.pointer.val();
        self.from_zero.next = self.requests.val() - 1;
        self.grants.next = self.requests.val() & !self.from_pointer.val();
        self.winner.next = self.grants.val();
        if self.from_pointer.val().get_bit(self._n) {
            // The two are equal, but synthesis cannot tell. So the pointer gets LUTs of its
            // own, next to its flip-flops, and does not load the grants.
            self.grants.next = self.requests.val() & !self.from_zero.val();
            self.winner.next =
                self.requests.val() & !(self.from_zero.val() & self.from_pointer.val());
        }
        for i in 0..self._n {
            self.grant[i].next = self.grants.val().get_bit(i);
            reg_setup!(self, first[(i + 1) % self._n]);
            if self.accept.val() && self.requests.val().any() {
                self.first[(i + 1) % self._n].d.next = self.winner.val().get_bit(i);
            }
        }

        self.patient.next = true;
        for i in 0..self._n {
            reg_setup!(self, waited[i]);
            if !self.request[i].val() || (self.accept.val() && self.grant[i].val()) {
                self.waited[i].d.next = 0.into();
            } else if self.accept.val() {
                self.waited[i].d.next = self.waited[i].q.val() + 1;
            }
            self.patient.next = self.patient.val() && self.waited[i].q.val().index() < self._n;
        }
        self.one_requester_is_granted.holds.next = self.grants.val().any()
            == self.requests.val().any()
            && !(self.grants.val() & (self.grants.val() - 1)).any();
        self.one_is_first_in_line.holds.next =
            self.pointer.val().any() && !(self.pointer.val() & (self.pointer.val() - 1)).any();
        self.nobody_waits_for_n_grants.holds.next = self.patient.val();
        self.the_last_requester_is_granted.holds.next = self.grant[self._n - 1].val();
    }
}
