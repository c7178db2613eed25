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
/// - Latency: 1 cycle.
/// - Reset: no misses.
/// - Assumes: `resume` is low while the controller may yet answer a miss that it has taken.
#[derive(LogicBlock, Contract, Default)]
pub struct MissQueue {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub missing: Vec<Signal<In, Bit>>,
    pub misses: Vec<Signal<In, Miss>>,
    pub fresh: StreamOut<Miss>,
    pub parked: StreamOut<Miss>,
    pub resume: Signal<In, Bit>,
    pub none_parked: Signal<Out, Bit>,
    first_time: Picker,
    again: Picker,
    seen: Vec<Reg<Bit>>,
    any_seen: Signal<Local, Bit>,
    a_parked_miss_comes_again: Cover,
}

impl MissQueue {
    pub fn new(lanes: usize) -> Self {
        Self {
            missing: several(lanes),
            misses: several(lanes),
            first_time: Picker::new(lanes),
            again: Picker::new(lanes),
            seen: several(lanes),
            ..Self::default()
        }
    }
}

impl Logic for MissQueue {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, first_time, again);
        StreamOut::<Miss>::link(&mut self.fresh, &mut self.first_time.pick);
        StreamOut::<Miss>::link(&mut self.parked, &mut self.again.pick);
        self.first_time.enable.next = true;
        self.again.enable.next = self.resume.val();
        self.any_seen.next = false;
        for i in 0..self.misses.len() {
            reg_setup!(self, seen[i]);
            self.first_time.misses[i].next = self.misses[i].val();
            self.first_time.candidates[i].next = self.missing[i].val() && !self.seen[i].q.val();
            self.again.misses[i].next = self.misses[i].val();
            self.again.candidates[i].next = self.missing[i].val() && self.seen[i].q.val();
            self.seen[i].d.next = self.missing[i].val()
                && (self.seen[i].q.val()
                    || (self.fresh.ready.val() && self.first_time.picked[i].val()));
            self.any_seen.next = self.any_seen.val() || self.seen[i].q.val();
        }
        self.none_parked.next = !self.any_seen.val();

        self.a_parked_miss_comes_again.holds.next = self.parked.ready.val();
    }
}
