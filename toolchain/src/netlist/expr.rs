//! Expressions: a shared graph in which every operand comes before its users.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::SignalId;

/// An index into an [`Exprs`].
pub type ExprId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A value, and its name in Rust if it has one.
    Const(BigUint, Option<Arc<str>>),
    Signal(SignalId),
    Not(ExprId),
    /// The exclusive or of all bits.
    Parity(ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// Condition, value if 1, value if 0.
    Mux(ExprId, ExprId, ExprId),
    /// The bits from this offset up.
    Slice(ExprId, usize),
    /// The lowest part first.
    Concat(Vec<ExprId>),
}

/// Unsigned operators. Operands have equal widths, except for a shift's amount. The result
/// wraps to the left operand's width, or is one bit for a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    And,
    Or,
    Xor,
    Add,
    Sub,
    /// At most 64 bits wide.
    Mul,
    Shl,
    Shr,
    Eq,
    Lt,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::Eq => "==",
            Self::Lt => "<",
        }
    }

    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Lt)
    }

    pub fn shifts(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }
}

impl Node {
    pub fn operands(&self) -> impl Iterator<Item = ExprId> + '_ {
        let (fixed, count, parts): ([ExprId; 3], usize, &[ExprId]) = match *self {
            Self::Const(..) | Self::Signal(_) => ([0; 3], 0, &[]),
            Self::Not(a) | Self::Parity(a) | Self::Slice(a, _) => ([a, 0, 0], 1, &[]),
            Self::Binary(_, a, b) => ([a, b, 0], 2, &[]),
            Self::Mux(condition, a, b) => ([condition, a, b], 3, &[]),
            Self::Concat(ref parts) => ([0; 3], 0, parts),
        };
        fixed.into_iter().take(count).chain(parts.iter().copied())
    }

    /// The same operation on other operands.
    pub fn map(&self, mut new: impl FnMut(ExprId) -> ExprId) -> Self {
        match *self {
            Self::Const(..) | Self::Signal(_) => self.clone(),
            Self::Not(a) => Self::Not(new(a)),
            Self::Parity(a) => Self::Parity(new(a)),
            Self::Binary(op, a, b) => Self::Binary(op, new(a), new(b)),
            Self::Mux(condition, a, b) => Self::Mux(new(condition), new(a), new(b)),
            Self::Slice(a, offset) => Self::Slice(new(a), offset),
            Self::Concat(ref parts) => Self::Concat(parts.iter().copied().map(new).collect()),
        }
    }

    pub fn is_leaf(&self) -> bool {
        matches!(self, Self::Const(..) | Self::Signal(_))
    }
}

/// The largest value of `width` bits.
pub fn ones(width: usize) -> BigUint {
    (BigUint::from(1_u8) << width) - 1_u8
}

/// A set of expressions. Equal ones share an id, and constructors simplify as they build.
#[derive(Clone, Debug, Default)]
pub struct Exprs {
    nodes: Vec<(Node, usize)>,
    ids: FxHashMap<(Node, usize), ExprId>,
}

impl std::hash::Hash for Exprs {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.nodes.hash(hasher);
    }
}

impl Exprs {
    pub fn ids(&self) -> std::ops::Range<ExprId> {
        0..self.nodes.len()
    }

    pub fn node(&self, id: ExprId) -> &Node {
        &self.nodes[id].0
    }

    pub fn width(&self, id: ExprId) -> usize {
        self.nodes[id].1
    }

    pub fn value(&self, id: ExprId) -> Option<&BigUint> {
        match self.node(id) {
            Node::Const(value, _) => Some(value),
            _ => None,
        }
    }

    /// Marks the expressions that `roots` are made of.
    pub fn reachable(&self, roots: impl IntoIterator<Item = ExprId>) -> Vec<bool> {
        let mut reached = vec![false; self.nodes.len()];
        roots.into_iter().for_each(|root| reached[root] = true);
        for id in self.ids().rev() {
            if reached[id] {
                self.node(id).operands().for_each(|a| reached[a] = true);
            }
        }
        reached
    }

    pub(super) fn intern(&mut self, node: Node, width: usize) -> ExprId {
        *self.ids.entry((node, width)).or_insert_with_key(|key| {
            self.nodes.push(key.clone());
            self.nodes.len() - 1
        })
    }
}
