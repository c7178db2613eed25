use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::{Address, Operation, Request, Word};

/// A processor's posted writes, oldest first, with a search by address.
///
/// - Latency: a cycle for each place, as a write moves up to the front.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct WriteBuffer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub push: StreamIn<Request>,
    pub pop: StreamOut<Request>,
    pub empty: Signal<Out, Bit>,
    /// A write to the word that `push.data` names is waiting.
    pub clash: Signal<Out, Bit>,
    occupied: Vec<Reg<Bit>>,
    addresses: Vec<DataReg<Address>>,
    words: Vec<DataReg<Word>>,
    pushed: Signal<Local, Address>,
    any: Signal<Local, Bit>,
    found: Signal<Local, Bit>,
    _depth: usize,
}

impl WriteBuffer {
    pub fn new(depth: usize) -> Self {
        Self {
            occupied: several(depth),
            addresses: several(depth),
            words: several(depth),
            _depth: depth,
            ..Self::default()
        }
    }
}

impl Logic for WriteBuffer {
    #[hdl_gen]
    fn update(&mut self) {
        self.pushed.next = self.push.data.val().address;
        self.any.next = false;
        self.found.next = false;
        for i in 0..self._depth {
            reg_setup!(self, occupied[i]);
            data_setup!(self, addresses[i], words[i]);
            if self.occupied[i].q.val() {
                self.any.next = true;
                self.found.next =
                    self.found.val() || self.addresses[i].q.val() == self.pushed.val();
            }
        }
        self.empty.next = !self.any.val();
        self.clash.next = self.found.val();

        self.pop.valid.next = self.occupied[0].q.val();
        self.pop.data.next.operation = Operation::Write;
        self.pop.data.next.address = self.addresses[0].q.val();
        self.pop.data.next.data = self.words[0].q.val();
        if self.pop.ready.val() {
            self.occupied[0].d.next = false;
        }
        for i in 1..self._depth {
            if self.occupied[i].q.val() && !self.occupied[i - 1].q.val() {
                self.occupied[i].d.next = false;
                self.occupied[i - 1].d.next = true;
                self.addresses[i - 1].d.next = self.addresses[i].q.val();
                self.words[i - 1].d.next = self.words[i].q.val();
            }
        }
        self.push.ready.next = !self.occupied[self._depth - 1].q.val();
        if self.push.valid.val() && self.push.ready.val() {
            self.occupied[self._depth - 1].d.next = true;
            self.addresses[self._depth - 1].d.next = self.pushed.val();
            self.words[self._depth - 1].d.next = self.push.data.val().data;
        }
    }
}
