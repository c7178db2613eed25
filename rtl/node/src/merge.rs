use uncore_cells::prelude::*;
use uncore_prim::{Arbiter, StreamIn, StreamOut, several};

/// Joins several streams into one, in round-robin order.
///
/// Every output is a register. An input's `ready` rises only while it has a word on offer, so a
/// sender may take `ready` alone to mean that the word has gone.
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
    grants: Signal<Local, Bit>,
    pair: Signal<Local, T>,
    choice: Signal<Local, T>,
    picks: Signal<Local, Bit>,
    withdrawn: Signal<Local, Bit>,
    granted_word_finds_room: Assert,
    granted_offer_stays: Assume,
    _inputs: usize,
    _pairs: usize,
}

impl<T: Synth> Merge<T> {
    pub fn new(inputs: usize) -> Self {
        Self {
            inputs: several(inputs),
            arbiter: Arbiter::new(inputs),
            granted: several(inputs),
            _inputs: inputs,
            _pairs: inputs.div_ceil(2),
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
        self.full.d.next = self.chosen.q.val() || (self.full.q.val() && !self.merged.ready.val());
        self.grants.next = !self.full.d.val();
        self.arbiter.accept.next = self.grants.val();
        self.chosen.d.next = false;

        self.withdrawn.next = false;
        for i in 0..self._inputs {
            reg_setup!(self, granted[i]);
            self.arbiter.request[i].next = self.inputs[i].valid.val();
            self.inputs[i].ready.next = self.granted[i].q.val();
            self.granted[i].d.next = self.grants.val() && self.arbiter.grant[i].val();
            if self.grants.val() && self.inputs[i].valid.val() {
                self.chosen.d.next = true;
            }
            if self.granted[i].q.val() && !self.inputs[i].valid.val() {
                self.withdrawn.next = true;
            }
        }
        self.choice.next = self.inputs[0].data.val();
        // Choosing within pairs first saves a level of logic.
        for k in 0..self._pairs {
            self.pair.next = self.inputs[2 * k].data.val();
            self.picks.next = self.granted[2 * k].q.val();
            if 2 * k + 1 < self._inputs {
                self.picks.next = self.picks.val() || self.granted[2 * k + 1].q.val();
                if self.granted[2 * k + 1].q.val() {
                    self.pair.next = self.inputs[2 * k + 1].data.val();
                }
            }
            if k == 0 || self.picks.val() {
                self.choice.next = self.pair.val();
            }
        }
        if self.chosen.q.val() {
            self.word.d.next = self.choice.val();
        }
        self.granted_word_finds_room.holds.next = !(self.chosen.q.val() && self.full.q.val());
        self.granted_offer_stays.holds.next = !self.withdrawn.val();
    }
}
