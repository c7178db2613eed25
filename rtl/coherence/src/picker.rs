use uncore_cells::prelude::*;
use uncore_prim::{Arbiter, StreamOut, several};

use crate::Miss;

/// Offers one of the candidate misses at a time, in round-robin order.
///
/// - Latency: 1 cycle.
/// - Reset: offers nothing.
/// - Assumes: a miss that has been picked holds until it is taken.
#[derive(LogicBlock, Contract, Default)]
pub struct Picker {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub enable: Signal<In, Bit>,
    pub candidates: Vec<Signal<In, Bit>>,
    pub misses: Vec<Signal<In, Miss>>,
    pub pick: StreamOut<Miss>,
    pub picked: Vec<Signal<Out, Bit>>,
    arbiter: Arbiter,
    choice: Vec<Reg<Bit>>,
    offering: Reg<Bit>,
}

impl Picker {
    pub fn new(lanes: usize) -> Self {
        Self {
            candidates: several(lanes),
            misses: several(lanes),
            picked: several(lanes),
            arbiter: Arbiter::new(lanes),
            choice: several(lanes),
            ..Self::default()
        }
    }
}

impl Logic for Picker {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, arbiter);
        reg_setup!(self, offering);
        self.arbiter.accept.next = self.enable.val() && !self.offering.q.val();
        self.pick.valid.next = self.offering.q.val();
        self.pick.data.next = self.misses[0].val();
        if self.pick.ready.val() {
            self.offering.d.next = false;
        }
        for i in 0..self.misses.len() {
            reg_setup!(self, choice[i]);
            self.arbiter.request[i].next = self.candidates[i].val();
            self.picked[i].next = self.choice[i].q.val();
            if self.choice[i].q.val() {
                self.pick.data.next = self.misses[i].val();
            }
            if self.enable.val() && !self.offering.q.val() {
                self.choice[i].d.next = self.arbiter.grant[i].val();
                if self.candidates[i].val() {
                    self.offering.d.next = true;
                }
            }
        }
    }
}
