use uncore_cells::prelude::*;
use uncore_prim::{StreamOut, several};
use uncore_t3d::{Axis, Grid, Leg, RoutingTag};

use crate::blank::Blank;
use crate::{Control, NodeNumber, Order};

/// Boots a node through its control port: gives it its number, and then its routing table.
///
/// A tag's leg along an axis depends only on the destination's coordinate there, so a list of
/// legs for each axis is enough for the whole table.
///
/// - Latency: 3 cycles an entry.
/// - Reset: starts again.
#[derive(LogicBlock, Contract, Default)]
pub struct SoakLoader {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub node: Signal<In, NodeNumber>,
    /// Those for X, then for Y, then for Z.
    pub legs: Vec<Signal<In, Leg>>,
    pub control: StreamOut<Control>,
    pub done: Signal<Out, Bit>,
    blank: Blank<Control>,
    identified: Reg<Bit>,
    finished: Reg<Bit>,
    /// Counts to 2 while the tag and then its parity are found.
    age: Reg<Bits<2>>,
    entry: Reg<NodeNumber>,
    x: Reg<Bits<4>>,
    y: Reg<Bits<4>>,
    z: Reg<Bits<4>>,
    tag: DataReg<RoutingTag>,
    parity: DataReg<Bit>,
    tag_bits: Signal<Local, Bits<18>>,
    _x: usize,
    _y: usize,
    _z: usize,
}

impl SoakLoader {
    pub fn new(grid: Grid) -> Self {
        let [x, y, z] = Axis::ALL.map(|axis| grid.size(axis));
        Self {
            legs: several(x + y + z),
            _x: x,
            _y: y,
            _z: z,
            ..Self::default()
        }
    }
}

impl Logic for SoakLoader {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, identified, finished, age, entry, x, y, z);
        data_setup!(self, tag, parity);
        for i in 0..self._x {
            if self.x.q.val().index() == i {
                self.tag.d.next.x = self.legs[i].val();
            }
        }
        for i in 0..self._y {
            if self.y.q.val().index() == i {
                self.tag.d.next.y = self.legs[self._x + i].val();
            }
        }
        for i in 0..self._z {
            if self.z.q.val().index() == i {
                self.tag.d.next.z = self.legs[self._x + self._y + i].val();
            }
        }
        self.tag_bits.next = self.tag.q.val().into();
        self.parity.d.next = !self.tag_bits.val().xor();

        self.done.next = self.finished.q.val();
        self.control.valid.next = self.age.q.val().get_bit(1) && !self.finished.q.val();
        self.control.data.next = self.blank.value.val();
        self.control.data.next.node = self.entry.q.val();
        self.control.data.next.route.tag = self.tag.q.val();
        self.control.data.next.route.valid = true;
        self.control.data.next.route.parity = self.parity.q.val();
        self.control.data.next.identity.present = true;
        self.control.data.next.identity.node = self.node.val();
        if !self.identified.q.val() {
            self.control.data.next.order = Order::Identify;
        }

        if !self.age.q.val().get_bit(1) {
            self.age.d.next = self.age.q.val() + 1;
        } else if self.control.ready.val() && !self.identified.q.val() {
            self.identified.d.next = true;
        } else if self.control.ready.val() && !self.finished.q.val() {
            self.age.d.next = 0.into();
            self.entry.d.next = self.entry.q.val() + 1;
            self.x.d.next = self.x.q.val() + 1;
            if self.x.q.val().index() == self._x - 1 {
                self.x.d.next = 0.into();
                self.y.d.next = self.y.q.val() + 1;
                if self.y.q.val().index() == self._y - 1 {
                    self.y.d.next = 0.into();
                    self.z.d.next = self.z.q.val() + 1;
                    self.finished.d.next = self.z.q.val().index() == self._z - 1;
                }
            }
        }
    }
}
