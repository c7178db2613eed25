use uncore_cells::prelude::*;

use crate::header::{Number, Set};

/// Gives the number of a set's only member, and zero for an empty set.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct Numberer {
    pub set: Signal<In, Set>,
    pub number: Signal<Out, Number>,
}

impl Logic for Numberer {
    #[hdl_gen]
    fn update(&mut self) {
        self.number.next = bits::<4>(0)
            .replace_bit(0, (self.set.val() & 0xAAAA).any())
            .replace_bit(1, (self.set.val() & 0xCCCC).any())
            .replace_bit(2, (self.set.val() & 0xF0F0).any())
            .replace_bit(3, (self.set.val() & 0xFF00).any());
    }
}
