use uncore_cells::prelude::*;

use crate::arbiter_rules::ArbiterRules;
use crate::several;

/// A bit for each requester, and one for a borrow.
pub const WORD: usize = 33;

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
    rules: ArbiterRules,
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
            rules: ArbiterRules::new(n),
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

        child_setup!(self, rules);
        self.rules.requests.next = self.requests.val();
        self.rules.grants.next = self.grants.val();
        self.rules.pointer.next = self.pointer.val();
        self.rules.accept.next = self.accept.val();
    }
}
