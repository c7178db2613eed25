//! Prints expressions, and notes which constants and bits they read.

use std::collections::BTreeMap;
use std::sync::Arc;

use heck::ToShoutySnakeCase;
use rustc_hash::FxHashMap;

use super::Identifiers;
use super::temporaries::Wire;
use crate::netlist::{BigUint, BinaryOp, ExprId, Module, Node, ones};

pub struct Printer<'a> {
    pub module: &'a Module,
    pub wires: Vec<Option<Wire>>,
    pub names: Identifiers,
    /// Whether what is being printed stands behind `` `ifdef FORMAL ``.
    pub formal: bool,
    /// Each named constant, by label, width and value: its identifier, and whether only
    /// formal code uses it.
    pub constants: BTreeMap<(Arc<str>, usize, BigUint), (String, bool)>,
    /// The bits of each name that hardware reads, and that any code reads.
    pub read: FxHashMap<String, [BigUint; 2]>,
}

pub fn number(value: &BigUint, width: usize) -> String {
    match width {
        1 => format!("1'b{value}"),
        _ if *value < 10_u8.into() => format!("{width}'d{value}"),
        _ => format!("{width}'h{value:x}"),
    }
}

impl Printer<'_> {
    /// The expression's wire if it has one, or else its definition.
    pub fn value(&mut self, id: ExprId) -> String {
        match self.name(id) {
            Some(name) => self.bits(name, 0, self.module.exprs.width(id)),
            None => self.definition(id),
        }
    }

    fn name(&self, id: ExprId) -> Option<String> {
        match (self.module.exprs.node(id), &self.wires[id]) {
            (Node::Signal(signal), _) | (_, Some(Wire::Signal(signal))) => {
                Some(self.module.signals[*signal].name.clone())
            }
            (_, Some(Wire::Temporary(name))) => Some(name.clone()),
            (_, None) => None,
        }
    }

    /// Notes a read of some bits of `name`, and returns it.
    pub fn bits(&mut self, name: String, offset: usize, width: usize) -> String {
        let read = self.read.entry(name.clone()).or_default();
        for mask in &mut read[usize::from(self.formal)..] {
            *mask |= ones(width) << offset;
        }
        name
    }

    /// The node at `id`, unless it is printed as a name.
    pub fn inline(&self, id: ExprId) -> Option<&Node> {
        self.wires[id].is_none().then(|| self.module.exprs.node(id))
    }

    pub fn definition(&mut self, id: ExprId) -> String {
        let exprs = &self.module.exprs;
        let width = exprs.width(id);
        match *exprs.node(id) {
            Node::Const(ref value, None) => number(value, width),
            Node::Const(ref value, Some(ref label)) => self.constant(label, width, value),
            Node::Signal(_) => self.value(id),
            Node::Not(a) => self.negation(a),
            Node::Parity(a) => format!("^{}", self.primary(a)),
            Node::Binary(op, a, b) => self.binary(op, a, b, false),
            Node::Mux(test, a, b) => {
                let (test, a) = (self.operand(test), self.operand(a));
                format!("{test} ? {a} : {}", self.value(b))
            }
            Node::Slice(whole, offset) => {
                let name = self.name(whole).expect("whatever is sliced has a wire");
                let name = self.bits(name, offset, width);
                match width {
                    1 => format!("{name}[{offset}]"),
                    _ => format!("{name}[{}:{offset}]", offset + width - 1),
                }
            }
            Node::Concat(ref parts) => {
                let parts: Vec<String> = parts.iter().rev().map(|&part| self.value(part)).collect();
                format!("{{{}}}", parts.join(", "))
            }
        }
    }

    /// The inverse of an expression.
    pub fn negation(&mut self, id: ExprId) -> String {
        match self.inline(id) {
            Some(&Node::Binary(op, a, b)) if op.compares() => self.binary(op, a, b, true),
            Some(&Node::Not(inner)) => self.value(inner),
            _ if self.module.exprs.width(id) == 1 => format!("!{}", self.primary(id)),
            _ => format!("~{}", self.primary(id)),
        }
    }

    fn binary(&mut self, op: BinaryOp, a: ExprId, b: ExprId, negated: bool) -> String {
        let logical = self.module.exprs.width(a) == 1;
        let swapped = op == BinaryOp::Lt && self.module.exprs.value(a).is_some();
        let symbol = match (op, negated) {
            (BinaryOp::And, _) if logical => "&&",
            (BinaryOp::Or, _) if logical => "||",
            (BinaryOp::Eq, true) => "!=",
            (BinaryOp::Lt, true) if swapped => "<=",
            (BinaryOp::Lt, false) if swapped => ">",
            (BinaryOp::Lt, true) => ">=",
            _ => op.symbol(),
        };
        let (a, b) = if swapped { (b, a) } else { (a, b) };
        let chains = op.is_bitwise() || op == BinaryOp::Add;
        let left = match self.inline(a) {
            Some(Node::Binary(inner, ..)) if chains && *inner == op => self.value(a),
            _ => self.operand(a),
        };
        format!("{left} {symbol} {}", self.operand(b))
    }

    /// An expression that can stand beside a binary operator.
    pub fn operand(&mut self, id: ExprId) -> String {
        match self.inline(id) {
            Some(&Node::Not(a)) if !matches!(self.inline(a), Some(Node::Binary(op, ..)) if op.compares()) => {
                self.value(id)
            }
            _ => self.primary(id),
        }
    }

    /// An expression that can stand after a unary operator.
    fn primary(&mut self, id: ExprId) -> String {
        match self.inline(id) {
            Some(Node::Not(_) | Node::Parity(_) | Node::Binary(..) | Node::Mux(..)) => {
                format!("({})", self.value(id))
            }
            _ => self.value(id),
        }
    }

    fn constant(&mut self, label: &Arc<str>, width: usize, value: &BigUint) -> String {
        let (name, formal) = (self.constants.entry((label.clone(), width, value.clone())))
            .or_insert_with(|| (self.names.claim(&label.to_shouty_snake_case()), true));
        *formal &= self.formal;
        name.clone()
    }
}
