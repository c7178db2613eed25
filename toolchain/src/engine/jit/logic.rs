//! Logical operators, which look at how their operands were made to find a shorter form.
//! Cranelift drops the instructions that are then left unused.

use cranelift_codegen::ir::condcodes::CondCode;
use cranelift_codegen::ir::{InstBuilder, InstructionData, Opcode, Value};
use cranelift_frontend::FunctionBuilder;

use super::operator::{Operators, mask};

fn definition(builder: &FunctionBuilder, value: Value) -> Option<InstructionData> {
    let graph = &builder.func.dfg;
    Some(graph.insts[graph.value_def(value).inst()?])
}

fn constant(builder: &FunctionBuilder, value: Value) -> Option<u64> {
    match definition(builder, value)? {
        InstructionData::UnaryImm { imm, .. } => Some(imm.bits() as u64),
        _ => None,
    }
}

/// The value of which this one is the inverse.
fn inverted(builder: &FunctionBuilder, value: Value, width: usize) -> Option<Value> {
    match definition(builder, value)? {
        InstructionData::Binary {
            opcode: Opcode::Bxor,
            args: [inner, bits],
        } if constant(builder, bits) == Some(mask(width)) => Some(inner),
        _ => None,
    }
}

/// A condition, and whether it is to be read the other way round.
fn condition(builder: &FunctionBuilder, test: Value) -> (Value, bool) {
    inverted(builder, test, 1).map_or((test, false), |inner| (inner, true))
}

pub fn not(builder: &mut FunctionBuilder, value: Value, width: usize) -> Value {
    if let Some(InstructionData::IntCompare { cond, args, .. }) = definition(builder, value) {
        return builder.ins().icmp(cond.complement(), args[0], args[1]);
    }
    let bits = builder.number(mask(width), width);
    builder.ins().bxor(value, bits)
}

pub fn and(builder: &mut FunctionBuilder, a: Value, b: Value, width: usize) -> Value {
    let is_variable = |value| constant(builder, value).is_none();
    match (inverted(builder, a, width), inverted(builder, b, width)) {
        (Some(a), Some(b)) => {
            let either = builder.ins().bor(a, b);
            not(builder, either, width)
        }
        (None, Some(b)) if is_variable(a) => builder.ins().band_not(a, b),
        (Some(a), None) if is_variable(b) => builder.ins().band_not(b, a),
        _ => builder.ins().band(a, b),
    }
}

/// The first of `arms` if `test` is 1.
pub fn choose(builder: &mut FunctionBuilder, test: Value, arms: [Value; 2], width: usize) -> Value {
    let (test, [a, b]) = match condition(builder, test) {
        (test, false) => (test, arms),
        (test, true) => (test, [arms[1], arms[0]]),
    };
    match (width, constant(builder, a), constant(builder, b)) {
        (1, Some(1), _) => builder.ins().bor(test, b),
        (1, Some(0), _) => builder.ins().band_not(b, test),
        (1, _, Some(0)) => and(builder, test, a, 1),
        _ => builder.ins().select(test, a, b),
    }
}
