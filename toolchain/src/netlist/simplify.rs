//! The constructors of expressions, which fold constants and remove identities.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{BinaryOp, ExprId, Exprs, Node, SignalId, ones};

impl Exprs {
    /// Adds a node whose operands are already in this set.
    pub fn add(&mut self, node: Node, width: usize) -> ExprId {
        match node {
            Node::Const(..) | Node::Signal(_) => self.intern(node, width),
            Node::Not(a) => self.not(a),
            Node::Parity(a) => self.parity(a),
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Mux(condition, a, b) => self.mux(condition, a, b),
            Node::Slice(a, offset) => self.slice(a, offset, width),
            Node::Concat(parts) => self.concat(parts),
        }
    }

    /// `value` wrapped to `width` bits.
    pub fn constant(&mut self, value: impl Into<BigUint>, width: usize) -> ExprId {
        self.intern(Node::Const(value.into() & ones(width), None), width)
    }

    pub fn zero(&mut self, width: usize) -> ExprId {
        self.intern(Node::Const(BigUint::ZERO, None), width)
    }

    pub fn signal(&mut self, signal: SignalId, width: usize) -> ExprId {
        self.intern(Node::Signal(signal), width)
    }

    pub fn is_zero(&self, id: ExprId) -> bool {
        self.value(id).is_some_and(Zero::is_zero)
    }

    pub fn is_ones(&self, id: ExprId) -> bool {
        (self.value(id)).is_some_and(|value| value.count_ones() == self.width(id) as u64)
    }

    pub fn not(&mut self, a: ExprId) -> ExprId {
        let width = self.width(a);
        match self.node(a) {
            Node::Const(value, _) => self.constant(value ^ ones(width), width),
            Node::Not(inner) => *inner,
            _ => self.intern(Node::Not(a), width),
        }
    }

    pub fn parity(&mut self, a: ExprId) -> ExprId {
        match self.value(a) {
            Some(value) => self.constant(value.count_ones(), 1),
            None if self.width(a) == 1 => a,
            None => self.intern(Node::Parity(a), 1),
        }
    }

    /// Whether any bit is set.
    pub fn any(&mut self, a: ExprId) -> ExprId {
        let zero = self.zero(self.width(a));
        let none = self.binary(BinaryOp::Eq, a, zero);
        self.not(none)
    }

    pub fn binary(&mut self, op: BinaryOp, a: ExprId, b: ExprId) -> ExprId {
        use BinaryOp::{Add, And, Eq, Lt, Mul, Or, Shl, Shr, Sub, Xor};
        let width = self.width(a);
        let result_width = if op.compares() { 1 } else { width };
        if let (true, Some(amount)) = (op.shifts(), self.value(b)) {
            let amount = amount.to_usize().map_or(width, |amount| amount.min(width));
            return self.shift(op, a, amount);
        }
        if let (Some(x), Some(y)) = (self.value(a), self.value(b)) {
            let value = match op {
                And => x & y,
                Or => x | y,
                Xor => x ^ y,
                Add => x + y,
                Sub => x + (y ^ ones(width)) + 1_u8,
                Mul => x * y,
                Eq => u8::from(x == y).into(),
                Lt => u8::from(x < y).into(),
                Shl | Shr => unreachable!("constant shifts are wiring"),
            };
            return self.constant(value, result_width);
        }
        if matches!(op, And | Or | Xor | Add | Mul | Eq) && self.value(a).is_some() {
            return self.binary(op, b, a);
        }
        let (zero, full, same) = (self.is_zero(b), self.is_ones(b), a == b);
        match op {
            And | Mul if zero => b,
            Or if full => b,
            And if full || same => a,
            Or if same => a,
            Or | Xor | Add | Sub if zero => a,
            Shl | Shr if self.is_zero(a) => a,
            Xor if full => self.not(a),
            Xor | Sub | Lt if same => self.zero(result_width),
            Lt if zero || self.is_ones(a) => self.zero(1),
            Eq if same => self.constant(1_u8, 1),
            Eq if width == 1 && full => a,
            Eq if width == 1 && zero => self.not(a),
            _ => self.intern(Node::Binary(op, a, b), result_width),
        }
    }

    /// A shift by a fixed amount, up to the width.
    pub fn shift(&mut self, op: BinaryOp, a: ExprId, amount: usize) -> ExprId {
        let width = self.width(a);
        if amount == 0 {
            return a;
        }
        let fill = self.zero(amount);
        if amount == width {
            fill
        } else if op == BinaryOp::Shl {
            let kept = self.slice(a, 0, width - amount);
            self.concat([fill, kept])
        } else {
            let kept = self.slice(a, amount, width - amount);
            self.concat([kept, fill])
        }
    }

    pub fn mux(&mut self, condition: ExprId, a: ExprId, b: ExprId) -> ExprId {
        if let Some(value) = self.value(condition) {
            return if value.is_zero() { b } else { a };
        }
        let a = match *self.node(a) {
            Node::Mux(inner, taken, _) if inner == condition => taken,
            _ => a,
        };
        let b = match *self.node(b) {
            Node::Mux(inner, _, taken) if inner == condition => taken,
            _ => b,
        };
        let width = self.width(a);
        let plain = |id| matches!(self.node(id), Node::Const(_, None));
        if a == b {
            a
        } else if width == 1 && plain(a) && plain(b) {
            if self.is_zero(b) {
                condition
            } else {
                self.not(condition)
            }
        } else {
            self.intern(Node::Mux(condition, a, b), width)
        }
    }

    pub fn slice(&mut self, a: ExprId, offset: usize, width: usize) -> ExprId {
        if width == self.width(a) {
            return a;
        }
        match self.node(a) {
            Node::Const(value, _) => self.constant(value >> offset, width),
            &Node::Slice(whole, base) => self.slice(whole, base + offset, width),
            Node::Concat(parts) => {
                let mut pieces = Vec::new();
                let mut start = 0;
                for &part in parts {
                    let end = start + self.width(part);
                    let (low, high) = (start.max(offset), end.min(offset + width));
                    if low < high {
                        pieces.push((part, low - start, high - low));
                    }
                    start = end;
                }
                let cut = |(part, offset, width)| self.slice(part, offset, width);
                let pieces: Vec<ExprId> = pieces.into_iter().map(cut).collect();
                self.concat(pieces)
            }
            _ => self.intern(Node::Slice(a, offset), width),
        }
    }

    /// Joins one part or more, the lowest first.
    pub fn concat(&mut self, parts: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut joined: Vec<ExprId> = Vec::new();
        for part in parts {
            let pieces = match self.node(part) {
                Node::Concat(pieces) => pieces.clone(),
                _ => vec![part],
            };
            for piece in pieces {
                match joined.last().and_then(|&low| self.merge(low, piece)) {
                    Some(merged) => *joined.last_mut().expect("it was just read") = merged,
                    None => joined.push(piece),
                }
            }
        }
        if let [only] = joined[..] {
            return only;
        }
        let width = joined.iter().map(|&part| self.width(part)).sum();
        self.intern(Node::Concat(joined), width)
    }

    fn merge(&mut self, low: ExprId, high: ExprId) -> Option<ExprId> {
        let width = self.width(low) + self.width(high);
        match (self.node(low), self.node(high)) {
            (Node::Const(x, _), Node::Const(y, _)) => {
                Some(self.constant(x | (y << self.width(low)), width))
            }
            (&Node::Slice(a, start), &Node::Slice(b, next))
                if a == b && next == start + self.width(low) =>
            {
                Some(self.slice(a, start, width))
            }
            _ => None,
        }
    }

    /// Truncates, or extends with zeros.
    pub fn resize(&mut self, a: ExprId, width: usize) -> ExprId {
        if width <= self.width(a) {
            return self.slice(a, 0, width);
        }
        let fill = self.zero(width - self.width(a));
        self.concat([a, fill])
    }

    /// `whole` with the bits from `offset` up replaced by `part`.
    pub fn splice(&mut self, whole: ExprId, offset: usize, part: ExprId) -> ExprId {
        let end = offset + self.width(part);
        let above = self.width(whole) - end;
        let low = (offset > 0).then(|| self.slice(whole, 0, offset));
        let high = (above > 0).then(|| self.slice(whole, end, above));
        self.concat([low, Some(part), high].into_iter().flatten())
    }
}
