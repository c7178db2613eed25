use uncore_cells::prelude::*;
use uncore_prim::{StreamInRules, several};

use crate::snoop::Mesi;
use crate::{Action, Intent, Miss, Order, QuadShape};

/// What a quad asks of its controller and its store, and what each snoop must then find.
#[derive(LogicBlock, Contract, Default)]
pub struct QuadRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    pub order_valid: Signal<In, Bit>,
    pub order_ready: Signal<In, Bit>,
    pub order: Signal<In, Order>,
    pub seize: Signal<In, Bit>,
    pub store_read: Signal<In, Bit>,
    pub stored_valid: Signal<In, Bit>,
    pub misses: Vec<Signal<In, Miss>>,
    pub waiting: Vec<Signal<In, Bit>>,
    pub resumed: Vec<Signal<In, Bit>>,
    pub owed_answers: Vec<Signal<In, Bit>>,
    pub copies: Vec<Signal<In, Mesi>>,
    orders: StreamInRules<Order>,
    filling: Reg<Bit>,
    was_read: Reg<Bit>,
    owed: Reg<Bits<5>>,
    action: Signal<Local, Action>,
    miss: Signal<Local, Miss>,
    known: Signal<Local, Bit>,
    stale: Signal<Local, Bit>,
    copied: Signal<Local, Bit>,
    twice: Signal<Local, Bit>,
    writable: Signal<Local, Bit>,
    no_order_comes_before_ready: Assume,
    an_answer_fits_a_miss_that_was_taken: Assume,
    no_miss_is_answered_while_on_offer: Assume,
    during_a_fill_the_store_only_answers_its_reads: Assume,
    a_miss_waits_for_its_answer: Vec<Assert>,
    a_line_has_one_writer_or_many_readers: Assert,
}

impl QuadRules {
    pub fn new(shape: QuadShape) -> Self {
        let lanes = shape.cpus * shape.consistency.lanes();
        Self {
            misses: several(lanes),
            waiting: several(lanes),
            resumed: several(lanes),
            owed_answers: several(lanes),
            a_miss_waits_for_its_answer: several(lanes),
            copies: several(shape.cpus),
            ..Self::default()
        }
    }
}

impl Logic for QuadRules {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, orders);
        reg_setup!(self, filling, was_read, owed);
        self.orders.valid.next = self.order_valid.val();
        self.orders.ready.next = self.order_ready.val();
        self.orders.data.next = self.order.val();
        self.no_order_comes_before_ready.holds.next = self.ready.val() || !self.order_valid.val();

        self.action.next = self.order.val().action;
        self.miss.next = self.order.val().miss;
        self.known.next = false;
        self.stale.next = false;
        for i in 0..self.misses.len() {
            self.a_miss_waits_for_its_answer[i].holds.next =
                self.waiting[i].val() || !self.owed_answers[i].val() || self.seize.val();
            self.known.next = self.known.val()
                || (self.waiting[i].val() && self.misses[i].val() == self.miss.val());
            self.stale.next = self.stale.val() || (self.resumed[i].val() && !self.waiting[i].val());
        }
        self.an_answer_fits_a_miss_that_was_taken.holds.next = !self.seize.val()
            || self.action.val() == Action::Share
            || self.action.val() == Action::Invalidate
            || (self.known.val()
                && ((self.action.val() == Action::Dismiss
                    && self.miss.val().intent == Intent::Evict)
                    || (self.action.val() == Action::Lend
                        && self.miss.val().intent == Intent::Read)
                    || (self.action.val() == Action::Give
                        && self.miss.val().intent != Intent::Evict)));
        self.no_miss_is_answered_while_on_offer.holds.next = !self.stale.val();

        self.filling.d.next =
            !self.order_ready.val() && (self.filling.q.val() || self.store_read.val());
        self.was_read.d.next = self.store_read.val();
        if self.owed.q.val().any() && self.stored_valid.val() && !self.was_read.q.val() {
            self.owed.d.next = self.owed.q.val() - 1;
        } else if self.was_read.q.val() && !self.stored_valid.val() {
            self.owed.d.next = self.owed.q.val() + 1;
        }
        self.during_a_fill_the_store_only_answers_its_reads
            .holds
            .next = !self.stored_valid.val()
            || self.owed.q.val().any()
            || self.order_ready.val()
            || !(self.filling.q.val() || self.store_read.val());

        self.copied.next = false;
        self.twice.next = false;
        self.writable.next = false;
        for i in 0..self.copies.len() {
            if self.copies[i].val() != Mesi::Invalid {
                self.twice.next = self.copied.val();
                self.copied.next = true;
                self.writable.next = self.writable.val() || self.copies[i].val() != Mesi::Shared;
            }
        }
        self.a_line_has_one_writer_or_many_readers.holds.next =
            !(self.twice.val() && self.writable.val());
    }
}
