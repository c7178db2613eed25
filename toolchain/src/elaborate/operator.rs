//! Rust's operators on `Bits`, `Signed`, `bool` and integers.

use rust_hdl::core::ast::{VerilogOp as Op, VerilogOpUnary as UnaryOp};

use super::Refusal;
use super::value::{BIT, Value, describe, sign_extend};
use crate::netlist::{BigUint, BinaryOp, ExprId, Exprs, Type, ones};

pub fn flag(value: bool, exprs: &mut Exprs) -> Value {
    Value::Typed(exprs.constant(u8::from(value), 1), BIT)
}

pub fn unary(op: &UnaryOp, operand: Value, exprs: &mut Exprs) -> Refusal<Value> {
    if let (UnaryOp::Neg, Value::Integer(value, _)) = (op, &operand) {
        return Ok(Value::Integer(-value, None));
    }
    let (a, ty) = number(operand)?;
    let width = ty.width();
    Ok(match op {
        UnaryOp::Not => Value::Typed(exprs.not(a), ty),
        UnaryOp::Neg => {
            let zero = exprs.zero(width);
            Value::Typed(exprs.binary(BinaryOp::Sub, zero, a), ty)
        }
        UnaryOp::All => {
            let full = exprs.constant(ones(width), width);
            Value::Typed(exprs.binary(BinaryOp::Eq, a, full), BIT)
        }
        UnaryOp::Any => Value::Typed(exprs.any(a), BIT),
        UnaryOp::Xor => Value::Typed(exprs.parity(a), BIT),
    })
}

pub fn binary(left: Value, op: &Op, right: Value, exprs: &mut Exprs) -> Refusal<Value> {
    if let (Value::Integer(a, _), Value::Integer(b, _)) = (&left, &right) {
        return on_integers(*a, op, *b, exprs);
    }
    let arithmetic = match op {
        Op::Shl => return shift(left, BinaryOp::Shl, right, exprs),
        Op::Shr => return shift(left, BinaryOp::Shr, right, exprs),
        Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => {
            return compare(left, op, right, exprs);
        }
        Op::Add => BinaryOp::Add,
        Op::Sub => BinaryOp::Sub,
        Op::Mul => BinaryOp::Mul,
        Op::BitAnd | Op::LogicalAnd => BinaryOp::And,
        Op::BitOr | Op::LogicalOr => BinaryOp::Or,
        Op::BitXor => BinaryOp::Xor,
    };
    let ty = numeric(shared_type(&left, &right)?)?;
    let a = left.convert(&ty, exprs)?;
    let b = match right {
        // `Bits + bool`.
        Value::Typed(carry, BIT) if arithmetic == BinaryOp::Add => exprs.resize(carry, ty.width()),
        _ => right.convert(&ty, exprs)?,
    };
    let ([a, b], ty) = match (arithmetic, ty) {
        (BinaryOp::Mul, Type::Bits(16)) => ([a, b].map(|x| exprs.resize(x, 32)), Type::Bits(32)),
        (BinaryOp::Mul, Type::Signed(16)) => {
            ([a, b].map(|x| sign_extend(x, 32, exprs)), Type::Signed(32))
        }
        (BinaryOp::Mul, _) => return Err("only 16-bit values can be multiplied".to_owned()),
        (_, ty) => ([a, b], ty),
    };
    Ok(Value::Typed(exprs.binary(arithmetic, a, b), ty))
}

/// A type that `rust_hdl` defines operators for. Any others are the user's own Rust code.
fn numeric(ty: Type) -> Refusal<Type> {
    match ty {
        Type::Bits(_) | Type::Signed(_) => Ok(ty),
        _ => Err(format!(
            "{} can only be copied, or compared with `==`",
            describe(&ty)
        )),
    }
}

pub fn number(value: Value) -> Refusal<(ExprId, Type)> {
    let (id, ty) = value.typed()?;
    Ok((id, numeric(ty)?))
}

fn shared_type(left: &Value, right: &Value) -> Refusal<Type> {
    let known = if matches!(left, Value::Typed(..)) {
        left
    } else {
        right
    };
    Ok(known.clone().typed()?.1)
}

/// A shift's amount, or the position of a bit.
pub fn amount(value: Value, exprs: &mut Exprs) -> Refusal<ExprId> {
    match value {
        Value::Integer(..) => value.convert(&Type::Bits(64), exprs),
        _ => Ok(number(value)?.0),
    }
}

fn shift(left: Value, op: BinaryOp, right: Value, exprs: &mut Exprs) -> Refusal<Value> {
    let (a, ty) = match left {
        // `rust_hdl` shifts a literal as `Bits<64>`.
        Value::Integer(..) => (left.convert(&Type::Bits(64), exprs)?, Type::Bits(64)),
        _ => number(left)?,
    };
    let by = amount(right, exprs)?;
    Ok(Value::Typed(exprs.binary(op, a, by), ty))
}

fn compare(left: Value, op: &Op, right: Value, exprs: &mut Exprs) -> Refusal<Value> {
    let ty = shared_type(&left, &right)?;
    if !matches!(op, Op::Eq | Op::Ne) {
        numeric(ty.clone())?;
    }
    let [a, b] = if let Type::Bits(_) = ty {
        // Widths differ only after `.index()`, which compares the numbers themselves.
        let needed = |side: &Value| match side {
            Value::Typed(_, ty) => ty.width(),
            Value::Integer(value, _) => (i128::BITS - value.leading_zeros()) as usize,
            _ => 0,
        };
        let width = needed(&left).max(needed(&right));
        [left, right].map(|side| match side {
            Value::Typed(id, Type::Bits(_)) => Ok(exprs.resize(id, width)),
            _ => side.convert(&Type::Bits(width), exprs),
        })
    } else {
        [left, right].map(|side| side.convert(&ty, exprs))
    };
    let (mut a, mut b) = (a?, b?);
    if let (Type::Signed(width), false) = (&ty, matches!(op, Op::Eq | Op::Ne)) {
        // Inverting the sign bits puts signed values in unsigned order.
        let sign = exprs.constant(BigUint::from(1_u8) << (width - 1), *width);
        [a, b] = [a, b].map(|side| exprs.binary(BinaryOp::Xor, side, sign));
    }
    let test = match op {
        Op::Eq | Op::Ne => exprs.binary(BinaryOp::Eq, a, b),
        Op::Lt | Op::Ge => exprs.binary(BinaryOp::Lt, a, b),
        _ => exprs.binary(BinaryOp::Lt, b, a),
    };
    let inverted = matches!(op, Op::Ne | Op::Ge | Op::Le);
    Ok(Value::Typed(
        if inverted { exprs.not(test) } else { test },
        BIT,
    ))
}

fn on_integers(a: i128, op: &Op, b: i128, exprs: &mut Exprs) -> Refusal<Value> {
    let scale = || 2_i128.checked_pow(b.try_into().ok()?);
    let value = match op {
        Op::Add => a.checked_add(b),
        Op::Sub => a.checked_sub(b),
        Op::Mul => a.checked_mul(b),
        Op::Shl => scale().and_then(|scale| a.checked_mul(scale)),
        Op::Shr => scale().map(|scale| a.div_euclid(scale)),
        Op::BitAnd | Op::LogicalAnd => Some(a & b),
        Op::BitOr | Op::LogicalOr => Some(a | b),
        Op::BitXor => Some(a ^ b),
        Op::Eq => return Ok(flag(a == b, exprs)),
        Op::Ne => return Ok(flag(a != b, exprs)),
        Op::Lt => return Ok(flag(a < b, exprs)),
        Op::Le => return Ok(flag(a <= b, exprs)),
        Op::Gt => return Ok(flag(a > b, exprs)),
        Op::Ge => return Ok(flag(a >= b, exprs)),
    };
    let overflow = || format!("integer arithmetic on {a} and {b} overflows");
    Ok(Value::Integer(value.ok_or_else(overflow)?, None))
}
