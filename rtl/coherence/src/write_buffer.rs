use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::shape::halves;
use crate::snoop::Access;
use crate::{Address, Intent, QuadShape, Word};

const DEPTH: usize = 4;

/// A processor's posted writes, oldest first, with a search by address.
///
/// - Latency: a cycle for each place, as a write moves up to the front. `clash` is 1 cycle
///   behind, as is the rise of `empty`.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct WriteBuffer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub push: StreamIn<Access>,
    pub pop: StreamOut<Access>,
    pub empty: Signal<Out, Bit>,
    /// A write to the word that `push.data` names is waiting.
    pub clash: Signal<Out, Bit>,
    /// The same without the delay, for a property.
    pub clashes_now: Signal<Out, Bit>,
    occupied: Vec<Reg<Bit>>,
    addresses: Vec<DataReg<Address>>,
    words: Vec<DataReg<Word>>,
    /// For each write, the two parts of the comparison.
    same_low: Vec<DataReg<Bit>>,
    same_high: Vec<DataReg<Bit>>,
    drained: Reg<Bit>,
    pushed: Signal<Local, Address>,
    found: Signal<Local, Bit>,
    difference: Signal<Local, Address>,
    found_now: Signal<Local, Bit>,
    a_write_finds_the_buffer_full: Cover,
    _low_mask: u64,
    _high_mask: u64,
}

impl WriteBuffer {
    pub fn new(shape: QuadShape) -> Self {
        let (low, high) = halves(shape.address_mask());
        Self {
            occupied: several(DEPTH),
            addresses: several(DEPTH),
            words: several(DEPTH),
            same_low: several(DEPTH),
            same_high: several(DEPTH),
            drained: Reg::new(true),
            _low_mask: low,
            _high_mask: high,
            ..Self::default()
        }
    }
}

impl Logic for WriteBuffer {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, drained);
        self.pushed.next = self.push.data.val().address;
        self.empty.next = self.drained.q.val();
        self.drained.d.next = !self.push.valid.val();
        self.found.next = false;
        self.found_now.next = false;
        for i in 0..DEPTH {
            reg_setup!(self, occupied[i]);
            data_setup!(self, addresses[i], words[i], same_low[i], same_high[i]);
            self.difference.next = self.addresses[i].q.val() ^ self.pushed.val();
            self.same_low[i].d.next =
                self.occupied[i].q.val() && !(self.difference.val() & self._low_mask).any();
            self.same_high[i].d.next = !(self.difference.val() & self._high_mask).any();
            self.found.next =
                self.found.val() || (self.same_low[i].q.val() && self.same_high[i].q.val());
            self.found_now.next = self.found_now.val()
                || (self.occupied[i].q.val() && self.addresses[i].q.val() == self.pushed.val());
            if self.occupied[i].q.val() {
                self.drained.d.next = false;
            }
        }
        self.clash.next = self.found.val();
        self.clashes_now.next = self.found_now.val();

        self.pop.valid.next = self.occupied[0].q.val();
        self.pop.data.next.intent = Intent::Write;
        self.pop.data.next.address = self.addresses[0].q.val();
        self.pop.data.next.data = self.words[0].q.val();
        if self.pop.ready.val() {
            self.occupied[0].d.next = false;
        }
        for i in 1..DEPTH {
            if self.occupied[i].q.val() && !self.occupied[i - 1].q.val() {
                self.occupied[i].d.next = false;
                self.occupied[i - 1].d.next = true;
                self.addresses[i - 1].d.next = self.addresses[i].q.val();
                self.words[i - 1].d.next = self.words[i].q.val();
            }
        }
        self.push.ready.next = !self.occupied[DEPTH - 1].q.val();
        if self.push.valid.val() && self.push.ready.val() {
            self.occupied[DEPTH - 1].d.next = true;
            self.addresses[DEPTH - 1].d.next = self.pushed.val();
            self.words[DEPTH - 1].d.next = self.push.data.val().data;
        }

        self.a_write_finds_the_buffer_full.holds.next =
            self.push.valid.val() && !self.push.ready.val();
    }
}
