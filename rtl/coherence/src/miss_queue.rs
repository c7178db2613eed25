use uncore_cells::prelude::*;
use uncore_prim::{StreamOut, several};

use crate::Miss;
use crate::picker::Picker;

/// Shows the controller each miss once on `fresh`, and again on `parked` until it is answered.
///
/// A miss that the controller takes and does not answer is parked, so it holds up no other.
/// While `resume` is high the parked misses come again, in round-robin order. None starves if
/// a fresh miss claims a scarce resource only while `none_parked` is high.
///
/// - Latency: `fresh` follows a pulse on `missed` by 2 cycles. `none_parked` is 1 cycle behind.
/// - Reset: no misses.
/// - Assumes: `resume` is low while the controller may yet answer a miss that it has taken.
#[derive(LogicBlock, Contract, Default)]
pub struct MissQueue {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub missed: Vec<Signal<In, Bit>>,
    pub answered: Vec<Signal<In, Bit>>,
    pub misses: Vec<Signal<In, Miss>>,
    pub fresh: StreamOut<Miss>,
    pub parked: StreamOut<Miss>,
    pub resume: Signal<In, Bit>,
    pub none_parked: Signal<Out, Bit>,
    /// For each lane: its miss has been taken, and it is on offer again.
    pub waiting: Vec<Signal<Out, Bit>>,
    pub resumed: Vec<Signal<Out, Bit>>,
    first_time: Picker,
    again: Picker,
    unseen: Vec<Reg<Bit>>,
    seen: Vec<Reg<Bit>>,
    none_seen: Reg<Bit>,
    offered: Signal<Local, Bit>,
    a_parked_miss_comes_again: Cover,
    a_lane_has_one_miss_at_a_time: Vec<Assert>,
    only_a_miss_that_was_taken_is_answered: Vec<Assert>,
}

impl MissQueue {
    pub fn new(lanes: usize) -> Self {
        Self {
            missed: several(lanes),
            answered: several(lanes),
            misses: several(lanes),
            waiting: several(lanes),
            resumed: several(lanes),
            first_time: Picker::new(lanes),
            again: Picker::new(lanes),
            unseen: several(lanes),
            seen: several(lanes),
            a_lane_has_one_miss_at_a_time: several(lanes),
            none_seen: Reg::new(true),
            only_a_miss_that_was_taken_is_answered: several(lanes),
            ..Self::default()
        }
    }
}

impl Logic for MissQueue {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, first_time, again);
        reg_setup!(self, none_seen);
        StreamOut::<Miss>::link(&mut self.fresh, &mut self.first_time.pick);
        StreamOut::<Miss>::link(&mut self.parked, &mut self.again.pick);
        self.first_time.enable.next = true;
        self.again.enable.next = self.resume.val();
        self.none_parked.next = self.none_seen.q.val();
        self.none_seen.d.next = true;
        for i in 0..self.misses.len() {
            reg_setup!(self, unseen[i], seen[i]);
            self.first_time.misses[i].next = self.misses[i].val();
            self.first_time.candidates[i].next = self.unseen[i].q.val();
            self.again.misses[i].next = self.misses[i].val();
            self.again.candidates[i].next = self.seen[i].q.val();
            self.unseen[i].d.next = self.missed[i].val()
                || (self.unseen[i].q.val() && !self.first_time.picked[i].val());
            self.seen[i].d.next = (self.seen[i].q.val() && !self.answered[i].val())
                || (self.fresh.ready.val() && self.first_time.picked[i].val());
            if self.seen[i].q.val() {
                self.none_seen.d.next = false;
            }
            self.waiting[i].next = self.seen[i].q.val();
            self.resumed[i].next = self.again.picked[i].val();

            self.offered.next = self.unseen[i].q.val() || self.first_time.picked[i].val();
            self.a_lane_has_one_miss_at_a_time[i].holds.next = !(self.offered.val()
                && self.seen[i].q.val())
                && !(self.missed[i].val() && (self.offered.val() || self.seen[i].q.val()));
            self.only_a_miss_that_was_taken_is_answered[i].holds.next =
                self.seen[i].q.val() || !self.answered[i].val();
        }

        self.a_parked_miss_comes_again.holds.next =
            self.parked.valid.val() && self.parked.ready.val();
    }
}
