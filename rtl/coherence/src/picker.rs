use uncore_cells::prelude::*;
use uncore_prim::{Arbiter, StreamOut, several};

use crate::{Intent, Miss};

/// Offers one of the candidate misses at a time, in round-robin order.
///
/// - Latency: 1 cycle. While nothing is offered, `pick.data` is zero.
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
    any: Signal<Local, Bit>,
    miss: Signal<Local, Miss>,
    gathered: Signal<Local, Miss>,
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
        self.any.next = false;
        self.gathered.next.address = 0.into();
        self.gathered.next.cpu = 0.into();
        self.gathered.next.posted = false;
        self.gathered.next.intent = Intent::Read;
        for i in 0..self.misses.len() {
            reg_setup!(self, choice[i]);
            self.arbiter.request[i].next = self.candidates[i].val();
            self.any.next = self.any.val() || self.candidates[i].val();
            self.choice[i].d.next = (self.choice[i].q.val() && !self.pick.ready.val())
                || (self.arbiter.accept.val() && self.arbiter.grant[i].val());
            self.picked[i].next = self.choice[i].q.val();
            self.miss.next = self.misses[i].val();
            if self.choice[i].q.val() {
                self.gathered.next.address = self.gathered.val().address | self.miss.val().address;
                self.gathered.next.cpu = self.gathered.val().cpu | self.miss.val().cpu;
                self.gathered.next.posted = self.gathered.val().posted || self.miss.val().posted;
                self.gathered.next.intent = self.miss.val().intent;
            }
        }
        self.offering.d.next = (self.offering.q.val() && !self.pick.ready.val())
            || (self.arbiter.accept.val() && self.any.val());
        self.pick.valid.next = self.offering.q.val();
        self.pick.data.next = self.gathered.val();
    }
}
