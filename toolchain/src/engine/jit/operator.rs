//! The netlist's operators as Cranelift instructions. The bits above a value's width are
//! always zero.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value, types};
use cranelift_frontend::FunctionBuilder;

use super::layout::Cell;
use super::logic;
use crate::netlist::{BinaryOp, ExprId, Exprs, Node};

/// Single bits have the type of a comparison's result.
pub fn type_of(width: usize) -> Type {
    match width {
        1 => types::I8,
        ..=32 => types::I32,
        _ => types::I64,
    }
}

pub fn mask(width: usize) -> u64 {
    u64::MAX >> (64 - width)
}

pub trait Operators {
    fn number(&mut self, value: u64, width: usize) -> Value;
    /// Moves a value to the type of `width`, without masking it.
    fn convert(&mut self, value: Value, width: usize) -> Value;
    /// Converts a value, and clears the bits past `width`.
    fn wrap(&mut self, value: Value, width: usize) -> Value;
    fn load_cell(&mut self, base: Value, cell: Cell) -> Value;
    fn store_cell(&mut self, base: Value, cell: Cell, value: Value);
    fn operator(&mut self, exprs: &Exprs, id: ExprId, operands: &[Value]) -> Value;
}

impl Operators for FunctionBuilder<'_> {
    fn number(&mut self, value: u64, width: usize) -> Value {
        self.ins().iconst(type_of(width), value as i64)
    }

    fn convert(&mut self, value: Value, width: usize) -> Value {
        let ty = type_of(width);
        match self.func.dfg.value_type(value).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.ins().uextend(ty, value),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.ins().ireduce(ty, value),
        }
    }

    fn wrap(&mut self, value: Value, width: usize) -> Value {
        let value = self.convert(value, width);
        if width == 32 || width == 64 {
            return value;
        }
        let mask = self.number(mask(width), width);
        self.ins().band(value, mask)
    }

    fn load_cell(&mut self, base: Value, cell: Cell) -> Value {
        let (flags, offset, ty) = (
            MemFlagsData::trusted(),
            cell.offset as i32,
            type_of(cell.width),
        );
        match cell.size() {
            1 if cell.width > 1 => self.ins().uload8(ty, flags, base, offset),
            2 => self.ins().uload16(ty, flags, base, offset),
            _ => self.ins().load(ty, flags, base, offset),
        }
    }

    fn store_cell(&mut self, base: Value, cell: Cell, value: Value) {
        let (flags, offset) = (MemFlagsData::trusted(), cell.offset as i32);
        match cell.size() {
            1 if cell.width > 1 => self.ins().istore8(flags, value, base, offset),
            2 => self.ins().istore16(flags, value, base, offset),
            _ => self.ins().store(flags, value, base, offset),
        };
    }

    fn operator(&mut self, exprs: &Exprs, id: ExprId, operands: &[Value]) -> Value {
        let (width, a) = (exprs.width(id), operands[0]);
        match *exprs.node(id) {
            Node::Const(..) | Node::Signal(_) => unreachable!("a leaf has no operands"),
            Node::Not(_) => logic::not(self, a, width),
            Node::Parity(_) => {
                let count = self.ins().popcnt(a);
                self.wrap(count, 1)
            }
            Node::Mux(..) => logic::choose(self, a, [operands[1], operands[2]], width),
            Node::Slice(whole, offset)
                if width == 1 && offset > 0 && offset + 1 < exprs.width(whole) =>
            {
                let bit = self.ins().band_imm_u(a, 1 << offset);
                self.ins().icmp_imm_u(IntCC::NotEqual, bit, 0)
            }
            Node::Slice(whole, offset) => {
                let shifted = if offset == 0 {
                    a
                } else {
                    self.ins().ushr_imm_u(a, offset as i64)
                };
                if offset + width == exprs.width(whole) {
                    self.convert(shifted, width)
                } else {
                    self.wrap(shifted, width)
                }
            }
            Node::Concat(ref parts) => {
                let (mut whole, mut offset) = (None, 0);
                for (&part, &value) in parts.iter().zip(operands) {
                    if !exprs.is_zero(part) {
                        let value = self.convert(value, width);
                        let placed = if offset == 0 {
                            value
                        } else {
                            self.ins().ishl_imm_u(value, offset as i64)
                        };
                        whole = Some(whole.map_or(placed, |lower| self.ins().bor(lower, placed)));
                    }
                    offset += exprs.width(part);
                }
                whole.expect("zeros alone are a constant")
            }
            Node::Binary(op, _, right) => {
                binary(self, op, [a, operands[1]], width, exprs.width(right))
            }
        }
    }
}

fn binary(
    builder: &mut FunctionBuilder,
    op: BinaryOp,
    [a, b]: [Value; 2],
    width: usize,
    right_width: usize,
) -> Value {
    let result = match op {
        BinaryOp::And => return logic::and(builder, a, b, width),
        BinaryOp::Or => return builder.ins().bor(a, b),
        BinaryOp::Xor => return builder.ins().bxor(a, b),
        BinaryOp::Eq => return builder.ins().icmp(IntCC::Equal, a, b),
        BinaryOp::Lt => return builder.ins().icmp(IntCC::UnsignedLessThan, a, b),
        BinaryOp::Add => builder.ins().iadd(a, b),
        BinaryOp::Sub => builder.ins().isub(a, b),
        BinaryOp::Mul => builder.ins().imul(a, b),
        BinaryOp::Shl => builder.ins().ishl(a, b),
        BinaryOp::Shr => builder.ins().ushr(a, b),
    };
    let result = if op == BinaryOp::Shr {
        result
    } else {
        builder.wrap(result, width)
    };
    // The instructions take a shift's amount modulo the size of the type.
    let size = u64::from(type_of(width).bits());
    if op.shifts() && mask(right_width) >= size {
        let (limit, zero) = (builder.number(size, right_width), builder.number(0, width));
        let in_range = builder.ins().icmp(IntCC::UnsignedLessThan, b, limit);
        return builder.ins().select(in_range, result, zero);
    }
    result
}
