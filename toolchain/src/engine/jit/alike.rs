//! Finds the groups and calls whose instructions differ only in their numbers: offsets in the
//! frame, and constants.

use std::hash::{Hash, Hasher};

use cranelift_codegen::ir::{Function, Inst, InstructionData, Opcode, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use rustc_hash::FxHashMap;

use super::compiler::describe;
use super::emit::Emitter;
use crate::cache::Key;
use crate::netlist::Exprs;

/// Bits whose code is alike.
pub struct Kind {
    /// In ascending order.
    pub bits: Vec<usize>,
    pub numbers: Vec<Number>,
}

pub struct Number {
    /// Counted from the code's first.
    pub instruction: usize,
    pub is_offset: bool,
    /// One for each of the bits.
    pub values: Vec<i64>,
}

/// Sorts `bits` into kinds by the code that `body` emits for each.
pub fn kinds(exprs: &Exprs, bits: &[usize], body: &impl Fn(&mut Emitter, usize)) -> Vec<Kind> {
    let (mut kinds, mut places) = (Vec::new(), FxHashMap::default());
    let (mut function, mut scratch) = (Function::new(), FunctionBuilderContext::new());
    for &bit in bits {
        function.clear();
        describe(&mut function.signature);
        let mut emitter = Emitter::new(FunctionBuilder::new(&mut function, &mut scratch), exprs);
        body(&mut emitter, bit);
        let frame = emitter.frame;
        scratch = FunctionBuilderContext::new();
        let length = function.dfg.num_insts();
        let take = |instruction| {
            let data = &mut function.dfg.insts[Inst::from_u32(instruction as u32)];
            let value = take_number(data, frame)?;
            Some((instruction, data.opcode() != Opcode::Iconst, value))
        };
        let found = Vec::from_iter((0..length).filter_map(take));
        let place = *places
            .entry(Key::of(Outline(&function)))
            .or_insert_with(|| {
                let empty = |&(instruction, is_offset, _): &(usize, bool, i64)| Number {
                    instruction,
                    is_offset,
                    values: Vec::new(),
                };
                kinds.push(Kind {
                    bits: Vec::new(),
                    numbers: found.iter().map(empty).collect(),
                });
                kinds.len() - 1
            });
        kinds[place].bits.push(bit);
        for (number, (.., value)) in kinds[place].numbers.iter_mut().zip(found) {
            number.values.push(value);
        }
    }
    kinds
}

/// Leaves zero in its place.
fn take_number(data: &mut InstructionData, frame: Value) -> Option<i64> {
    match data {
        InstructionData::UnaryImm { imm, .. } => Some(std::mem::replace(imm, 0.into()).into()),
        InstructionData::Load {
            arg: base, offset, ..
        }
        | InstructionData::Store {
            args: [_, base],
            offset,
            ..
        } if *base == frame => Some(std::mem::replace(offset, 0.into()).into()),
        _ => None,
    }
}

/// All that decides what a function does.
struct Outline<'a>(&'a Function);

impl Hash for Outline<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (dfg, layout) = (&self.0.dfg, &self.0.layout);
        for block in layout.blocks() {
            block.hash(state);
            for inst in layout.block_insts(block) {
                InstructionData::hash(&dfg.insts[inst], state, &dfg.value_lists);
                (inst, dfg.ctrl_typevar(inst)).hash(state);
            }
        }
    }
}
