use uncore_cells::prelude::*;

use crate::arbiter::WORD;
use crate::several;

/// What a round-robin arbiter of `n` requesters promises.
#[derive(LogicBlock, Contract, Default)]
pub struct ArbiterRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub requests: Signal<In, Bits<WORD>>,
    pub grants: Signal<In, Bits<WORD>>,
    pub pointer: Signal<In, Bits<WORD>>,
    pub accept: Signal<In, Bit>,
    /// The grants that each requester has seen go to others.
    waited: Vec<Reg<Bits<6>>>,
    /// How many are ahead of a requester in the line.
    ahead: Signal<Local, Bits<6>>,
    patient: Signal<Local, Bit>,
    in_time: Signal<Local, Bit>,
    one_requester_is_granted: Assert,
    nobody_waits_for_n_grants: Assert,
    /// With the next, this makes the bound on waiting hold by induction.
    one_is_first_in_line: Assert,
    each_grant_moves_the_line_up: Assert,
    the_last_is_granted: Cover,
    _n: usize,
}

impl ArbiterRules {
    pub fn new(n: usize) -> Self {
        Self {
            waited: several(n),
            _n: n,
            ..Self::default()
        }
    }
}

impl Logic for ArbiterRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.ahead.next = 0.into();
        for i in 1..self._n {
            if self.pointer.val().get_bit(i) {
                self.ahead.next = (self._n - i).to_bits();
            }
        }
        self.patient.next = true;
        self.in_time.next = true;
        for i in 0..self._n {
            reg_setup!(self, waited[i]);
            if !self.requests.val().get_bit(i)
                || (self.accept.val() && self.grants.val().get_bit(i))
            {
                self.waited[i].d.next = 0.into();
            } else if self.accept.val() {
                self.waited[i].d.next = self.waited[i].q.val() + 1;
            }
            if self.pointer.val().get_bit(i) {
                self.ahead.next = 0.into();
            }
            self.patient.next = self.patient.val() && self.waited[i].q.val().index() < self._n;
            self.in_time.next =
                self.in_time.val() && (self.waited[i].q.val() + self.ahead.val()).index() < self._n;
            self.ahead.next = self.ahead.val() + 1;
        }

        self.one_requester_is_granted.holds.next = self.grants.val().any()
            == self.requests.val().any()
            && !(self.grants.val() & ((self.grants.val() - 1) | !self.requests.val())).any();
        self.nobody_waits_for_n_grants.holds.next = self.patient.val();
        self.one_is_first_in_line.holds.next =
            self.pointer.val().any() && !(self.pointer.val() & (self.pointer.val() - 1)).any();
        self.each_grant_moves_the_line_up.holds.next = self.in_time.val();
        self.the_last_is_granted.holds.next = self.grants.val().get_bit(self._n - 1);
    }
}
