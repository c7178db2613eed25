use uncore_cells::prelude::*;
use uncore_prim::{Arbiter, StreamIn, StreamOut, several};

/// Joins several streams into one, in round-robin order.
///
/// The grant and the output are both registered. An input's `ready` rises only while it has a
/// word on offer, so a sender may take `ready` alone to mean that the word has gone.
///
/// - Latency: 2 cycles. It passes a word every other cycle.
/// - Reset: empty.
/// - Assumes: a word, once offered, stays on offer until it is taken.
#[derive(LogicBlock, Contract, Default)]
pub struct Merge<T: Synth> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub inputs: Vec<StreamIn<T>>,
    pub merged: StreamOut<T>,
    arbiter: Arbiter,
    granted: Vec<Reg<Bit>>,
    chosen: Reg<Bit>,
    full: Reg<Bit>,
    word: DataReg<T>,
    withdrawn: Signal<Local, Bit>,
    granted_offer_stays: Assume,
    _inputs: usize,
}

impl<T: Synth> Merge<T> {
    pub fn new(inputs: usize) -> Self {
        Self {
            inputs: several(inputs),
            arbiter: Arbiter::new(inputs),
            granted: several(inputs),
            _inputs: inputs,
            ..Self::default()
        }
    }
}

impl<T: Synth> Logic for Merge<T> {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, arbiter);
        reg_setup!(self, chosen, full);
        data_setup!(self, word);
        self.merged.valid.next = self.full.q.val();
        self.merged.data.next = self.word.q.val();
        self.full.d.next = (self.full.q.val() && !self.merged.ready.val())
            || (self.chosen.q.val() && !self.full.q.val());
        self.arbiter.accept.next = !self.chosen.q.val();
        self.chosen.d.next = self.chosen.q.val() && self.full.q.val();
        if self.chosen.q.val() && !self.full.q.val() {
            self.word.d.next = self.inputs[0].data.val();
        }

        self.withdrawn.next = false;
        for i in 0..self._inputs {
            reg_setup!(self, granted[i]);
            self.arbiter.request[i].next = self.inputs[i].valid.val();
            self.inputs[i].ready.next = self.granted[i].q.val() && !self.full.q.val();
            if !self.chosen.q.val() {
                self.granted[i].d.next = self.arbiter.grant[i].val();
                if self.inputs[i].valid.val() {
                    self.chosen.d.next = true;
                }
            } else if !self.full.q.val() {
                self.granted[i].d.next = false;
                if self.granted[i].q.val() {
                    self.word.d.next = self.inputs[i].data.val();
                }
            }
            if self.granted[i].q.val() && !self.inputs[i].valid.val() {
                self.withdrawn.next = true;
            }
        }
        self.granted_offer_stays.holds.next = !self.withdrawn.val();
    }
}
