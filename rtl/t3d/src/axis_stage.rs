use uncore_cells::prelude::*;

use crate::{Axis, Grid, NODE_BITS};

/// Translates one coordinate of a virtual node number.
///
/// It takes the low `width` bits off the number and adds `origin`. A cycle later it adds that
/// coordinate's share to the logical number, from a table, since the stride is a constant.
///
/// - Latency: 1 cycle to `rest_out`, and 2 to `sum_out` and `outside_out`. `sum_in` and
///   `outside_in` come a cycle after `rest_in`.
/// - Reset: none.
#[derive(LogicBlock, Contract, Default)]
pub struct AxisStage {
    pub clock: Signal<In, Clock>,
    pub origin: Signal<In, Bits<4>>,
    pub width: Signal<In, Bits<3>>,
    pub rest_in: Signal<In, Bits<NODE_BITS>>,
    pub rest_out: Signal<Out, Bits<NODE_BITS>>,
    pub sum_in: Signal<In, Bits<NODE_BITS>>,
    pub sum_out: Signal<Out, Bits<NODE_BITS>>,
    pub outside_in: Signal<In, Bit>,
    pub outside_out: Signal<Out, Bit>,
    rest: DataReg<Bits<NODE_BITS>>,
    coordinate: DataReg<Bits<5>>,
    sum: DataReg<Bits<NODE_BITS>>,
    outside: DataReg<Bit>,
    offset: Signal<Local, Bits<4>>,
    share: Signal<Local, Bits<NODE_BITS>>,
    _size: usize,
    _stride: usize,
}

impl AxisStage {
    pub fn new(grid: Grid, axis: Axis) -> Self {
        Self {
            _size: grid.size(axis),
            _stride: grid.stride(axis),
            ..Self::default()
        }
    }
}

impl Logic for AxisStage {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, rest, coordinate, sum, outside);
        self.offset.next =
            self.rest_in.val().get_bits::<4>(0) & !(bits::<4>(0xF) << self.width.val());
        self.coordinate.d.next =
            bit_cast::<5, 4>(self.origin.val()) + bit_cast::<5, 4>(self.offset.val());
        self.rest.d.next = self.rest_in.val() >> self.width.val();

        self.share.next = 0.into();
        for c in 1..self._size {
            if self.coordinate.q.val().get_bits::<4>(0).index() == c {
                self.share.next = (c * self._stride).to_bits();
            }
        }
        self.sum.d.next = self.sum_in.val() + self.share.val();
        self.outside.d.next =
            self.outside_in.val() || self.coordinate.q.val().index() >= self._size;
        self.rest_out.next = self.rest.q.val();
        self.sum_out.next = self.sum.q.val();
        self.outside_out.next = self.outside.q.val();
    }
}
