//! The code that notices a change, and sets the bits of the groups that it concerns.

use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emit::Emitter;
use super::layout::Cell;
use super::operator::Operators;
use super::program::Wakes;

/// Bits in more words than this are set behind a branch.
const MOST_WORDS_UNBRANCHED: usize = 2;

/// Whether any of some cells changes.
pub enum Change {
    /// It is taken to, without looking.
    Assumed,
    NoneYet,
    /// The old and the new value of the only one.
    Between(Value, Value),
    /// The bits that differ, in any of them.
    Bits(Value),
}

impl Change {
    pub fn new(compares: bool) -> Self {
        if compares {
            Self::NoneYet
        } else {
            Self::Assumed
        }
    }
}

/// Bits that are yet to be stored, by the offset of their word: fixed ones, and computed ones.
#[derive(Default)]
pub struct Raised(Wakes, BTreeMap<usize, Value>);

impl Emitter<'_> {
    /// Adds to `change` that `cell` is about to get the value `new`.
    pub fn compare(&mut self, change: &mut Change, cell: Cell, new: Value) {
        let builder = &mut self.builder;
        let earlier = match *change {
            Change::Assumed => return,
            Change::NoneYet => None,
            Change::Between(old, new) => Some(builder.ins().bxor(old, new)),
            Change::Bits(bits) => Some(bits),
        };
        let old = builder.load_cell(self.frame, cell);
        *change = earlier.map_or(Change::Between(old, new), |earlier| {
            let bits = builder.ins().bxor(old, new);
            let width = match builder.func.dfg.value_type(earlier).bits() {
                8 => cell.width,
                bits => cell.width.max(bits as usize),
            };
            let [a, b] = [earlier, bits].map(|part| builder.convert(part, width));
            Change::Bits(builder.ins().bor(a, b))
        });
    }

    pub fn raise_on(&mut self, raised: &mut Raised, wakes: &Wakes, change: Change) {
        match change {
            Change::Assumed => raised.0.merge(wakes, 0),
            Change::NoneYet => {}
            Change::Between(old, new) => {
                let differs = self.builder.ins().icmp(IntCC::NotEqual, old, new);
                self.raise(raised, wakes, differs);
            }
            Change::Bits(bits) => self.raise(raised, wakes, bits),
        }
    }

    /// Raises `wakes` if `change` is not zero.
    pub fn raise(&mut self, raised: &mut Raised, wakes: &Wakes, change: Value) {
        if wakes.0.len() > MOST_WORDS_UNBRANCHED {
            return self.when(change, |this| {
                this.store_raised(Raised(wakes.clone(), BTreeMap::new()))
            });
        }
        for (&word, &bits) in &wakes.0 {
            let [bits, none] = [bits, 0].map(|bits| self.builder.number(bits, 64));
            let set = self.builder.ins().select(change, bits, none);
            let all = raised
                .1
                .get(&word)
                .map_or(set, |&others| self.builder.ins().bor(others, set));
            raised.1.insert(word, all);
        }
    }

    pub fn store_raised(&mut self, Raised(fixed, computed): Raised) {
        let store =
            |builder: &mut cranelift_frontend::FunctionBuilder, word: usize, bits: Value| {
                let before = builder.load_cell(self.frame, Cell::new(word, 64));
                let after = builder.ins().bor(before, bits);
                builder.store_cell(self.frame, Cell::new(word, 64), after);
            };
        for (word, bits) in fixed.0 {
            let bits = self.builder.number(bits, 64);
            store(&mut self.builder, word, bits);
        }
        computed
            .into_iter()
            .for_each(|(word, bits)| store(&mut self.builder, word, bits));
    }
}
