//! Splits operators wider than 64 bits into words. A wide value is then always a constant
//! or a concatenation, which slicing takes apart at no cost.

use crate::netlist::{BinaryOp, ExprId, Exprs, Node};

/// The 64-bit words of a value, the lowest first.
pub fn words(exprs: &mut Exprs, id: ExprId) -> Vec<ExprId> {
    let width = exprs.width(id);
    let word = |low: usize| exprs.slice(id, low, (width - low).min(64));
    (0..width).step_by(64).map(word).collect()
}

/// Like [`Exprs::add`], for operands that have been split already.
pub fn add(exprs: &mut Exprs, node: Node, width: usize) -> ExprId {
    if node.operands().all(|operand| exprs.width(operand) <= 64) {
        return exprs.add(node, width);
    }
    let parts: Vec<ExprId> = match node {
        Node::Const(..) | Node::Signal(_) | Node::Slice(..) | Node::Concat(_) => {
            return exprs.add(node, width);
        }
        Node::Not(a) => (words(exprs, a).into_iter())
            .map(|word| exprs.not(word))
            .collect(),
        Node::Parity(a) => {
            let bits = words(exprs, a)
                .into_iter()
                .map(|word| exprs.parity(word))
                .collect();
            return reduce(exprs, BinaryOp::Xor, bits);
        }
        Node::Mux(test, a, b) => pairwise(exprs, a, b, |exprs, a, b| exprs.mux(test, a, b)),
        Node::Binary(op @ (BinaryOp::Shl | BinaryOp::Shr), a, by) => {
            return shift(exprs, op, a, by);
        }
        Node::Binary(BinaryOp::Eq, a, b) => {
            let equal = pairwise(exprs, a, b, |exprs, a, b| exprs.binary(BinaryOp::Eq, a, b));
            return reduce(exprs, BinaryOp::And, equal);
        }
        Node::Binary(BinaryOp::Lt, a, b) => return ripple(exprs, BinaryOp::Sub, a, b).1,
        Node::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), a, b) => ripple(exprs, op, a, b).0,
        Node::Binary(op, a, b) => pairwise(exprs, a, b, |exprs, a, b| exprs.binary(op, a, b)),
    };
    exprs.concat(parts)
}

fn pairwise(
    exprs: &mut Exprs,
    a: ExprId,
    b: ExprId,
    mut join: impl FnMut(&mut Exprs, ExprId, ExprId) -> ExprId,
) -> Vec<ExprId> {
    let pairs = words(exprs, a).into_iter().zip(words(exprs, b));
    pairs.map(|(a, b)| join(exprs, a, b)).collect()
}

fn reduce(exprs: &mut Exprs, op: BinaryOp, bits: Vec<ExprId>) -> ExprId {
    (bits.into_iter().reduce(|a, b| exprs.binary(op, a, b))).expect("a value has a word")
}

/// The words of a sum or difference, and the carry or borrow out of it.
fn ripple(exprs: &mut Exprs, op: BinaryOp, a: ExprId, b: ExprId) -> (Vec<ExprId>, ExprId) {
    let mut carry = exprs.zero(1);
    let result = pairwise(exprs, a, b, |exprs, a, b| {
        let incoming = exprs.resize(carry, exprs.width(a));
        let partial = exprs.binary(op, a, b);
        let total = exprs.binary(op, partial, incoming);
        // A sum that wraps gets smaller, and a difference that wraps gets larger.
        let [first, second] = [(partial, a), (total, partial)].map(|(after, before)| match op {
            BinaryOp::Add => exprs.binary(BinaryOp::Lt, after, before),
            _ => exprs.binary(BinaryOp::Lt, before, after),
        });
        carry = exprs.binary(BinaryOp::Or, first, second);
        total
    });
    (result, carry)
}

/// A barrel shifter: one fixed shift for each bit of the amount.
fn shift(exprs: &mut Exprs, op: BinaryOp, mut value: ExprId, by: ExprId) -> ExprId {
    let width = exprs.width(value);
    let stages = exprs
        .width(by)
        .min(width.next_power_of_two().ilog2() as usize);
    for stage in 0..stages {
        let (bit, shifted) = (
            exprs.slice(by, stage, 1),
            exprs.shift(op, value, 1 << stage),
        );
        value = add(exprs, Node::Mux(bit, shifted, value), width);
    }
    if stages < exprs.width(by) {
        let excess = exprs.slice(by, stages, exprs.width(by) - stages);
        let (none, zero) = (exprs.zero(exprs.width(excess)), exprs.zero(width));
        let in_range = add(exprs, Node::Binary(BinaryOp::Eq, excess, none), 1);
        value = add(exprs, Node::Mux(in_range, value, zero), width);
    }
    value
}
