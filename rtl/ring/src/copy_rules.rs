use uncore_cells::prelude::*;
use uncore_prim::several;

/// The promise that between sessions each of a node's copies equals its register.
#[derive(LogicBlock, Contract, Default)]
pub struct CopyRules {
    pub reset: Signal<In, Bit>,
    pub busy: Signal<In, Bit>,
    pub copies: Vec<Signal<In, Bits<32>>>,
    pub registers: Vec<Signal<In, Bits<32>>>,
    equal: Signal<Local, Bit>,
    copies_equal_their_registers_at_rest: Assert,
}

impl CopyRules {
    pub fn new(copies: usize) -> Self {
        Self {
            copies: several(copies),
            registers: several(copies),
            ..Self::default()
        }
    }
}

impl Logic for CopyRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.equal.next = true;
        for i in 0..self.copies.len() {
            self.equal.next = self.equal.val() && self.copies[i].val() == self.registers[i].val();
        }
        self.copies_equal_their_registers_at_rest.holds.next = self.busy.val() || self.equal.val();
    }
}
