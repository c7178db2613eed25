use uncore_cells::prelude::*;

use crate::{StreamIn, StreamOut};

/// A queue in registers, whose words move towards slot 0 as it drains.
///
/// Every output comes straight from a register, and each data bit passes one multiplexer.
///
/// - Latency: 1 cycle.
/// - Reset: empty.
#[derive(LogicBlock, Contract)]
pub struct ShiftQueue<T: Synth> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub push: StreamIn<T>,
    pub pop: StreamOut<T>,
    occupied: Vec<Reg<Bit>>,
    slots: Vec<DataReg<T>>,
    pushes: Signal<Local, Bit>,
    pops: Signal<Local, Bit>,
    _depth: usize,
}

impl<T: Synth> ShiftQueue<T> {
    pub fn new(depth: usize) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            push: StreamIn::default(),
            pop: StreamOut::default(),
            occupied: (0..depth).map(|_| Reg::default()).collect(),
            slots: (0..depth).map(|_| DataReg::default()).collect(),
            pushes: Signal::default(),
            pops: Signal::default(),
            _depth: depth,
        }
    }
}

impl<T: Synth> Logic for ShiftQueue<T> {
    #[hdl_gen]
    fn update(&mut self) {
        self.push.ready.next = !self.occupied[self._depth - 1].q.val();
        self.pop.valid.next = self.occupied[0].q.val();
        self.pop.data.next = self.slots[0].q.val();
        self.pushes.next = self.push.valid.val() && self.push.ready.val();
        self.pops.next = self.pop.valid.val() && self.pop.ready.val();

        for i in 0..self._depth {
            reg_setup!(self, occupied[i]);
            data_setup!(self, slots[i]);
            // A free slot loads even without a push, which keeps `valid` off the enables.
            if self.pop.ready.val() || !self.occupied[i].q.val() {
                self.slots[i].d.next = self.push.data.val();
            }
        }
        for i in 1..self._depth {
            if self.pop.ready.val() && self.occupied[i].q.val() {
                self.slots[i - 1].d.next = self.slots[i].q.val();
            }
        }

        if self.pushes.val() && !self.pops.val() {
            self.occupied[0].d.next = true;
            for i in 1..self._depth {
                self.occupied[i].d.next = self.occupied[i - 1].q.val();
            }
        } else if self.pops.val() && !self.pushes.val() {
            self.occupied[self._depth - 1].d.next = false;
            for i in 1..self._depth {
                self.occupied[i - 1].d.next = self.occupied[i].q.val();
            }
        }
    }
}
