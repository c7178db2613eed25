use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::bank::Bank;
use crate::message::NODE_BITS;
use crate::seat::WriteIn;
use crate::{Shape, map};

/// A node's copies of the registers that configure it, which follow the writes that pass.
///
/// - Latency: `looked`, `found` and `word` answer 3 cycles after `wanted` rises.
/// - Reset: every copy is zero.
/// - Assumes: `wanted` and `sought` hold until `looked`.
#[derive(LogicBlock, Contract, Default)]
pub struct Copies {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub node: Signal<In, Bits<NODE_BITS>>,
    pub write: WriteIn,
    pub wanted: Signal<In, Bit>,
    pub sought: Signal<In, Bits<16>>,
    pub looked: Signal<Out, Bit>,
    pub found: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<32>>,
    pub values: Vec<Signal<Out, Bits<32>>>,
    bank: Bank,
    bases: Vec<Constant<Bits<16>>>,
    was_wanted: Reg<Bit>,
    looking: Reg<Bit>,
    offset: Signal<Local, Bits<16>>,
    answers_only_what_is_wanted: Assert,
    _bounds: usize,
}

impl Copies {
    /// Copies of the cluster bounds, then of the node's own register in each of `groups`.
    pub fn new(shape: Shape, groups: &[u64]) -> Self {
        let bases = map::cluster_bounds(shape).chain(groups.iter().copied());
        let bases: Vec<_> = bases.map(|base| Constant::new(bits(base))).collect();
        Self {
            values: several(bases.len()),
            bank: Bank::new(bases.len()),
            _bounds: bases.len() - groups.len(),
            bases,
            ..Self::default()
        }
    }
}

impl Logic for Copies {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, bank);
        reg_setup!(self, was_wanted, looking);
        self.offset.next = bit_cast::<16, NODE_BITS>(self.node.val());
        for i in 0..self.bases.len() {
            self.bank.addresses[i].next = self.bases[i].val();
            if i >= self._bounds {
                self.bank.addresses[i].next = self.bases[i].val() | self.offset.val();
            }
            self.values[i].next = self.bank.values[i].val();
        }
        WriteIn::link(&mut self.write, &mut self.bank.write);

        self.was_wanted.d.next = self.wanted.val();
        self.looking.d.next = self.wanted.val() && !self.was_wanted.q.val();
        self.bank.look.next = self.looking.q.val();
        self.bank.sought.next = self.sought.val();
        self.looked.next = self.bank.looked.val();
        self.found.next = self.bank.found.val();
        self.word.next = self.bank.word.val();

        self.answers_only_what_is_wanted.holds.next =
            !self.looked.val() || (self.wanted.val() && self.was_wanted.q.val());
    }
}
