use uncore_cells::prelude::*;

use crate::axis_stage::AxisStage;
use crate::partition_rules::PartitionRules;
use crate::{Axis, Grid};

pub const NODE_BITS: usize = 10;
/// A PE number is a node number, and below it the bit that picks the PE.
pub const PE_BITS: usize = NODE_BITS + 1;
const STAGES: usize = 4;

/// A partition's origin, and how many bits of a virtual number each axis has.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct PartitionSetting {
    pub x: Bits<3>,
    pub y: Bits<4>,
    pub z: Bits<3>,
    pub x_bits: Bits<2>,
    pub y_bits: Bits<3>,
    pub z_bits: Bits<2>,
}

/// Turns a virtual PE number into a logical one: origin plus virtual, in each dimension.
///
/// Each number gives either `translated` or `outside`. It is outside if the partition has no
/// such PE, or if a badly placed partition would put it beyond the machine.
///
/// - Latency: 4 cycles. It takes a number in every cycle.
/// - Reset: empty. `logical_pe` means something only with `translated`.
/// - Assumes: `partition` holds for the two cycles after `valid`, and `y_bits` is at most 4.
#[derive(LogicBlock, Contract, Default)]
pub struct Translator {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub partition: Signal<In, PartitionSetting>,
    pub valid: Signal<In, Bit>,
    pub virtual_pe: Signal<In, Bits<PE_BITS>>,
    pub translated: Signal<Out, Bit>,
    pub outside: Signal<Out, Bit>,
    pub logical_pe: Signal<Out, Bits<PE_BITS>>,
    axes: Vec<AxisStage>,
    in_flight: Reg<Bits<STAGES>>,
    picks: DataReg<Bits<STAGES>>,
    /// The number had bits left after Z's.
    too_large: DataReg<Bit>,
    refused: Signal<Local, Bit>,
    rules: PartitionRules,
}

impl Translator {
    pub fn new(machine: Grid) -> Self {
        Self {
            axes: Axis::ALL.map(|axis| AxisStage::new(machine, axis)).into(),
            rules: PartitionRules::new(machine),
            ..Self::default()
        }
    }
}

impl Logic for Translator {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, in_flight);
        data_setup!(self, picks, too_large);
        self.in_flight.d.next = (self.in_flight.q.val() << 1).replace_bit(0, self.valid.val());
        self.picks.d.next =
            (self.picks.q.val() << 1).replace_bit(0, self.virtual_pe.val().get_bit(0));

        self.axes[0].origin.next = bit_cast::<4, 3>(self.partition.val().x);
        self.axes[1].origin.next = self.partition.val().y;
        self.axes[2].origin.next = bit_cast::<4, 3>(self.partition.val().z);
        self.axes[0].width.next = bit_cast::<3, 2>(self.partition.val().x_bits);
        self.axes[1].width.next = self.partition.val().y_bits;
        self.axes[2].width.next = bit_cast::<3, 2>(self.partition.val().z_bits);
        self.axes[0].clock.next = self.clock.val();
        self.axes[0].rest_in.next = self.virtual_pe.val().get_bits::<NODE_BITS>(1);
        self.axes[0].sum_in.next = 0.into();
        self.axes[0].outside_in.next = false;
        for a in 1..3 {
            self.axes[a].clock.next = self.clock.val();
            self.axes[a].rest_in.next = self.axes[a - 1].rest_out.val();
            self.axes[a].sum_in.next = self.axes[a - 1].sum_out.val();
            self.axes[a].outside_in.next = self.axes[a - 1].outside_out.val();
        }
        self.too_large.d.next = self.axes[2].rest_out.val().any();

        self.refused.next = self.too_large.q.val() || self.axes[2].outside_out.val();
        self.outside.next = self.in_flight.q.val().get_bit(STAGES - 1) && self.refused.val();
        self.translated.next = self.in_flight.q.val().get_bit(STAGES - 1) && !self.refused.val();
        self.logical_pe.next = (bit_cast::<PE_BITS, NODE_BITS>(self.axes[2].sum_out.val()) << 1)
            .replace_bit(0, self.picks.q.val().get_bit(STAGES - 1));

        child_setup!(self, rules);
        self.rules.partition.next = self.partition.val();
        self.rules.reading_partition.next = self.in_flight.q.val().get_bits::<2>(0).any();
        self.rules.translated.next = self.translated.val();
        self.rules.outside.next = self.outside.val();
        self.rules.node.next = self.axes[2].sum_out.val();
    }
}
