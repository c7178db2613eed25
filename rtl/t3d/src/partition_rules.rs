use uncore_cells::prelude::*;

use crate::{Axis, Grid, NODE_BITS, PartitionSetting};

/// Takes each translated number apart again, and checks that it lies in its partition.
#[derive(LogicBlock, Contract, Default)]
pub struct PartitionRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub partition: Signal<In, PartitionSetting>,
    /// An earlier number still needs `partition`.
    pub reading_partition: Signal<In, Bit>,
    pub translated: Signal<In, Bit>,
    pub outside: Signal<In, Bit>,
    pub node: Signal<In, Bits<NODE_BITS>>,
    one_ago: DataReg<PartitionSetting>,
    two_ago: DataReg<PartitionSetting>,
    in_plane: Signal<Local, Bits<NODE_BITS>>,
    x: Signal<Local, Bits<NODE_BITS>>,
    y: Signal<Local, Bits<NODE_BITS>>,
    z: Signal<Local, Bits<NODE_BITS>>,
    /// Not zero if a coordinate is below its origin, or too far above it.
    excess: Signal<Local, Bits<NODE_BITS>>,
    partition_holds_while_it_is_read: Assume,
    shape_is_possible: Assume,
    translated_number_never_leaves_its_partition: Assert,
    translated_number_is_in_the_machine: Assert,
    translates_to_the_last_node: Cover,
    number_is_outside: Cover,
    _x: usize,
    _y: usize,
    _z: usize,
}

impl PartitionRules {
    pub fn new(machine: Grid) -> Self {
        Self {
            _x: machine.size(Axis::X),
            _y: machine.size(Axis::Y),
            _z: machine.size(Axis::Z),
            ..Self::default()
        }
    }
}

impl Logic for PartitionRules {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, one_ago, two_ago);
        self.one_ago.d.next = self.partition.val();
        self.two_ago.d.next = self.one_ago.q.val();
        for plane in 0..self._z {
            if plane == 0 || self.node.val().index() >= plane * self._x * self._y {
                self.z.next = plane.to_bits();
                self.in_plane.next =
                    self.node.val() - (plane * self._x * self._y).to_bits::<NODE_BITS>();
            }
        }
        for row in 0..self._y {
            if row == 0 || self.in_plane.val().index() >= row * self._x {
                self.y.next = row.to_bits();
                self.x.next = self.in_plane.val() - (row * self._x).to_bits::<NODE_BITS>();
            }
        }
        self.excess.next = ((self.x.val() - bit_cast::<NODE_BITS, 3>(self.two_ago.q.val().x))
            >> self.two_ago.q.val().x_bits)
            | ((self.y.val() - bit_cast::<NODE_BITS, 4>(self.two_ago.q.val().y))
                >> self.two_ago.q.val().y_bits)
            | ((self.z.val() - bit_cast::<NODE_BITS, 3>(self.two_ago.q.val().z))
                >> self.two_ago.q.val().z_bits);

        self.partition_holds_while_it_is_read.holds.next =
            !self.reading_partition.val() || self.partition.val() == self.one_ago.q.val();
        self.shape_is_possible.holds.next = self.partition.val().y_bits <= 4;
        self.translated_number_never_leaves_its_partition.holds.next =
            !self.translated.val() || !self.excess.val().any();
        self.translated_number_is_in_the_machine.holds.next =
            !self.translated.val() || self.node.val().index() < self._x * self._y * self._z;
        self.translates_to_the_last_node.holds.next =
            self.translated.val() && self.node.val().index() == self._x * self._y * self._z - 1;
        self.number_is_outside.holds.next = self.outside.val();
    }
}
