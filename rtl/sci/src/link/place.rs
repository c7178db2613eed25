use uncore_cells::prelude::*;

use super::LinkShape;
use crate::NODE;

/// Where a table keeps its entry for one slot of one node.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct Place {
    pub node: Signal<In, Bits<NODE>>,
    pub slot: Signal<In, Bits<3>>,
    pub address: Signal<Out, Bits<10>>,
    _slot_bits: u64,
    _slot_mask: u64,
    _mask: u64,
}

impl Place {
    pub fn new(shape: LinkShape) -> Self {
        Self {
            _slot_bits: shape.slot_bits() as u64,
            _slot_mask: (1 << shape.slot_bits()) - 1,
            _mask: (1 << shape.table_bits()) - 1,
            ..Self::default()
        }
    }
}

impl Logic for Place {
    #[hdl_gen]
    fn update(&mut self) {
        self.address.next = ((bit_cast::<10, NODE>(self.node.val()) << self._slot_bits)
            | bit_cast::<10, 3>(self.slot.val() & self._slot_mask))
            & self._mask;
    }
}
