use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::register::Register;
use crate::seat::WriteIn;

/// Registers on a shelf, as a power of two: as many as two LUT levels can choose from.
const SHELF_BITS: usize = 3;

/// A set of registers that take the writes to their addresses, and can be looked up.
///
/// - Latency: 2 cycles after `look`, `looked` is high, and so is `found` if a register has the
///   address `sought`. Then `word` is its value, and at every other time zero.
/// - Reset: every register is zero.
/// - Assumes: the addresses differ, and the high byte of one comes a cycle ahead.
#[derive(LogicBlock, Contract, Default)]
pub struct Bank {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub addresses: Vec<Signal<In, Bits<16>>>,
    pub write: WriteIn,
    pub look: Signal<In, Bit>,
    pub sought: Signal<In, Bits<16>>,
    pub looked: Signal<Out, Bit>,
    pub found: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<32>>,
    pub values: Vec<Signal<Out, Bits<32>>>,
    registers: Vec<Register>,
    choosing: Reg<Bit>,
    answering: Reg<Bit>,
    shelf_found: Vec<Reg<Bit>>,
    shelf_word: Vec<Reg<Bits<32>>>,
    any_chosen: Signal<Local, Bit>,
    chosen_word: Signal<Local, Bits<32>>,
    _size: usize,
}

impl Bank {
    pub fn new(size: usize) -> Self {
        let shelves = size.div_ceil(1 << SHELF_BITS);
        Self {
            addresses: several(size),
            values: several(size),
            registers: several(size),
            shelf_found: several(shelves),
            shelf_word: several(shelves),
            _size: size,
            ..Self::default()
        }
    }
}

impl Logic for Bank {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, choosing, answering);
        self.choosing.d.next = self.look.val();
        self.answering.d.next = self.choosing.q.val();
        self.looked.next = self.answering.q.val();
        for i in 0..self._size {
            child_setup!(self, registers[i]);
            WriteIn::link(&mut self.write, &mut self.registers[i].write);
            self.registers[i].address.next = self.addresses[i].val();
            self.registers[i].look.next = self.look.val();
            self.registers[i].sought.next = self.sought.val();
            self.values[i].next = self.registers[i].value.val();
        }

        self.found.next = false;
        self.word.next = 0.into();
        for shelf in 0..self.shelf_word.len() {
            reg_setup!(self, shelf_found[shelf], shelf_word[shelf]);
            self.any_chosen.next = false;
            self.chosen_word.next = 0.into();
            for i in 0..self._size {
                if i >> SHELF_BITS == shelf {
                    self.any_chosen.next = self.any_chosen.val() || self.registers[i].chosen.val();
                    self.chosen_word.next =
                        self.chosen_word.val() | self.registers[i].offered.val();
                }
            }
            self.shelf_found[shelf].d.next = self.any_chosen.val();
            self.shelf_word[shelf].d.next = self.chosen_word.val();
            self.found.next = self.found.val() || self.shelf_found[shelf].q.val();
            self.word.next = self.word.val() | self.shelf_word[shelf].q.val();
        }
    }
}
