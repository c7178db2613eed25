use uncore_cells::prelude::*;
use uncore_prim::{Arbiter, several};

use crate::Shape;
use crate::tally::Tally;

/// Gives the ring to one subscriber at a time, in round-robin order.
///
/// A session lasts from its grant until anybody raises `finish`. If nobody does, the watchdog
/// raises `expired` in cycle 2`n` + 16 of the session, which ends it, and counts that.
///
/// - Latency: 1 cycle from a request to its grant, and from a finish to the end of the grant.
///   One idle cycle separates sessions.
/// - Reset: no session; subscriber 0 is first in line.
#[derive(LogicBlock, Contract)]
pub struct RingArbiter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: Vec<Signal<In, Bit>>,
    pub finish: Vec<Signal<In, Bit>>,
    pub grant: Vec<Signal<Out, Bit>>,
    pub busy: Signal<Out, Bit>,
    pub expired: Signal<Out, Bit>,
    pub expiries: Signal<Out, Bits<8>>,
    arbiter: Arbiter,
    owner: Vec<Reg<Bit>>,
    open: Reg<Bit>,
    /// Cycles of this session so far.
    age: Reg<Bits<7>>,
    expiring: Reg<Bit>,
    tally: Tally,
    asked: Signal<Local, Bit>,
    ends: Signal<Local, Bit>,
    owned: Signal<Local, Bit>,
    shared: Signal<Local, Bit>,
    a_session_has_one_owner: Assert,
    every_session_ends: Assert,
    a_session_is_finished: Cover,
    the_watchdog_takes_the_ring_back: Cover,
    _n: usize,
    _limit: u64,
}

impl RingArbiter {
    /// What the watchdog allows beyond two laps. The longest healthy session, in which a node
    /// refuses its own interrupt, needs 13.
    const GRACE: usize = 16;

    /// # Panics
    /// If a ring cannot have `n` elements.
    pub fn new(n: usize) -> Self {
        let sizes = Shape::MIN_ELEMENTS..=Shape::MAX_ELEMENTS;
        assert!(sizes.contains(&n), "a ring has {sizes:?} elements, not {n}");
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            request: several(n),
            finish: several(n),
            grant: several(n),
            busy: Signal::default(),
            expired: Signal::default(),
            expiries: Signal::default(),
            arbiter: Arbiter::new(n),
            owner: several(n),
            open: Reg::default(),
            age: Reg::default(),
            expiring: Reg::default(),
            tally: Tally::default(),
            asked: Signal::default(),
            ends: Signal::default(),
            owned: Signal::default(),
            shared: Signal::default(),
            a_session_has_one_owner: Assert::default(),
            every_session_ends: Assert::default(),
            a_session_is_finished: Cover::default(),
            the_watchdog_takes_the_ring_back: Cover::default(),
            _n: n,
            _limit: (2 * n + Self::GRACE) as u64,
        }
    }
}

impl Logic for RingArbiter {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, arbiter, tally);
        reg_setup!(self, open, age, expiring);
        self.busy.next = self.open.q.val();
        self.expired.next = self.expiring.q.val();
        self.asked.next = false;
        self.ends.next = self.expiring.q.val();
        for i in 0..self._n {
            self.arbiter.request[i].next = self.request[i].val();
            self.asked.next = self.asked.val() || self.request[i].val();
            self.ends.next = self.ends.val() || self.finish[i].val();
        }
        self.arbiter.accept.next = !self.open.q.val();

        self.open.d.next = self.asked.val();
        self.age.d.next = 0.into();
        if self.open.q.val() {
            self.open.d.next = !self.ends.val();
            self.age.d.next = self.age.q.val() + 1;
        }
        for i in 0..self._n {
            reg_setup!(self, owner[i]);
            self.grant[i].next = self.owner[i].q.val();
            if !self.open.q.val() {
                self.owner[i].d.next = self.arbiter.grant[i].val();
            }
            if self.open.q.val() && self.ends.val() {
                self.owner[i].d.next = false;
            }
        }
        self.expiring.d.next =
            self.open.q.val() && !self.ends.val() && self.age.q.val() == self._limit - 2;
        self.tally.event.next = self.expiring.q.val();
        self.expiries.next = self.tally.count.val();

        self.owned.next = false;
        self.shared.next = false;
        for i in 0..self._n {
            self.shared.next = self.shared.val() || (self.owned.val() && self.grant[i].val());
            self.owned.next = self.owned.val() || self.grant[i].val();
        }
        self.a_session_has_one_owner.holds.next =
            self.owned.val() == self.busy.val() && !self.shared.val();
        self.every_session_ends.holds.next =
            !self.busy.val() || self.age.q.val() < self._limit - 1 || self.expired.val();
        self.a_session_is_finished.holds.next =
            self.busy.val() && self.ends.val() && !self.expired.val();
        self.the_watchdog_takes_the_ring_back.holds.next = self.expired.val();
    }
}
