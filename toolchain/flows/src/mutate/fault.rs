//! The four kinds of fault, and how each changes a module.

use serde::{Deserialize, Serialize};
use uncore_toolchain::netlist::{
    BigUint, BinaryOp, Driver, ExprId, Exprs, Module, Node, SignalId, ones,
};

use super::sketch::sketch;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    StuckBit,
    SwappedOperator,
    InvertedCondition,
    WrongConstant,
}

impl Kind {
    pub const ALL: [Self; 4] = [
        Self::StuckBit,
        Self::SwappedOperator,
        Self::InvertedCondition,
        Self::WrongConstant,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::StuckBit => "stuck bit",
            Self::SwappedOperator => "swapped operator",
            Self::InvertedCondition => "inverted condition",
            Self::WrongConstant => "wrong constant",
        }
    }
}

/// A value that a module drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Root {
    /// A wire, or a register's next value.
    Signal(SignalId),
    Input {
        instance: usize,
        input: usize,
    },
    /// One of a memory's inputs after the clock.
    Memory {
        memory: usize,
        port: usize,
    },
}

/// A place for one kind of fault. Its faults are its *variants*, which count from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Site {
    /// Any bit of a driven value, at 0 or at 1.
    Stuck(Root, ExprId),
    /// Any bit of a value that is tied to a constant.
    Tie(Root, ExprId),
    /// Any bit of one operand. Other uses of the same constant stay right.
    Constant {
        user: ExprId,
        place: usize,
        constant: ExprId,
    },
    Operator(ExprId),
    /// The choice of a multiplexer, or else the expression's own one bit.
    Condition(ExprId),
}

impl Root {
    fn slot(self, module: &mut Module) -> &mut ExprId {
        match self {
            Self::Signal(signal) => match &mut module.signals[signal].driver {
                Driver::Logic(value) => value,
                Driver::Register(register) => &mut register.next,
                _ => unreachable!("only logic and registers are roots"),
            },
            Self::Input { instance, input } => &mut module.instances[instance].inputs[input].1,
            Self::Memory { memory, port } => {
                let memory = &mut module.memories[memory];
                match port {
                    0 => &mut memory.read_enable,
                    1 => &mut memory.read_address,
                    2 => &mut memory.write_enable,
                    3 => &mut memory.write_address,
                    _ => &mut memory.write_data,
                }
            }
        }
    }
}

impl Site {
    pub fn kind(self) -> Kind {
        match self {
            Self::Stuck(..) => Kind::StuckBit,
            Self::Tie(..) | Self::Constant { .. } => Kind::WrongConstant,
            Self::Operator(_) => Kind::SwappedOperator,
            Self::Condition(_) => Kind::InvertedCondition,
        }
    }

    pub fn variants(self, module: &Module) -> usize {
        match self {
            Self::Stuck(_, value) => 2 * module.exprs.width(value),
            Self::Tie(_, constant) | Self::Constant { constant, .. } => {
                module.exprs.width(constant)
            }
            Self::Operator(expr) => rivals(module.exprs.node(expr)).len(),
            Self::Condition(_) => 1,
        }
    }

    pub fn describe(self, module: &Module, variant: usize) -> String {
        let text = |expr| sketch(module, expr);
        match self {
            Self::Stuck(..) => format!("bit {} stuck at {}", variant / 2, variant % 2),
            Self::Tie(_, constant) => format!("bit {variant} of {} flipped", text(constant)),
            Self::Constant { user, constant, .. } => {
                format!(
                    "bit {variant} of {} flipped in `{}`",
                    text(constant),
                    text(user)
                )
            }
            Self::Operator(expr) => {
                let rival = rivals(module.exprs.node(expr))[variant].symbol();
                format!("{rival} as the main operator of `{}`", text(expr))
            }
            Self::Condition(expr) => match *module.exprs.node(expr) {
                Node::Mux(condition, ..) => format!("the choice by `{}` inverted", text(condition)),
                _ => format!("`{}` inverted", text(expr)),
            },
        }
    }

    pub fn apply(self, module: &mut Module, variant: usize) {
        let target = match self {
            Self::Stuck(root, value) => {
                *root.slot(module) = stick(&mut module.exprs, value, variant / 2, variant % 2 == 1);
                None
            }
            Self::Tie(root, value) => {
                *root.slot(module) = flip(&mut module.exprs, value, variant);
                None
            }
            Self::Constant { user: expr, .. } | Self::Operator(expr) | Self::Condition(expr) => {
                Some(expr)
            }
        };
        module.rewrite(|exprs, id, node, width| match target == Some(id) {
            true => self.rebuild(exprs, node, width, variant),
            false => exprs.add(node, width),
        });
    }

    fn rebuild(self, exprs: &mut Exprs, node: Node, width: usize, variant: usize) -> ExprId {
        match (self, &node) {
            (Self::Constant { place, .. }, _) => {
                let mut places = 0..;
                let wrong = node.map(|operand| match places.next() == Some(place) {
                    true => flip(exprs, operand, variant),
                    false => operand,
                });
                exprs.add(wrong, width)
            }
            (Self::Operator(_), &Node::Binary(_, a, b)) => {
                exprs.binary(rivals(&node)[variant], a, b)
            }
            (_, &Node::Mux(condition, a, b)) => exprs.mux(condition, b, a),
            _ => {
                let right = exprs.add(node, width);
                exprs.not(right)
            }
        }
    }
}

/// The operators that could have been written in place of this node's.
fn rivals(node: &Node) -> &'static [BinaryOp] {
    use BinaryOp::*;
    match node {
        Node::Binary(And, ..) => &[Or, Xor],
        Node::Binary(Or, ..) => &[And, Xor],
        Node::Binary(Xor, ..) => &[And, Or],
        Node::Binary(Add, ..) => &[Sub],
        Node::Binary(Sub | Mul, ..) => &[Add],
        Node::Binary(Shl, ..) => &[Shr],
        Node::Binary(Shr, ..) => &[Shl],
        Node::Binary(Eq, ..) => &[Lt],
        Node::Binary(Lt, ..) => &[Eq],
        _ => &[],
    }
}

fn stick(exprs: &mut Exprs, value: ExprId, bit: usize, high: bool) -> ExprId {
    let (width, mask) = (exprs.width(value), BigUint::from(1_u8) << bit);
    let (op, mask) = if high {
        (BinaryOp::Or, mask)
    } else {
        (BinaryOp::And, mask ^ ones(width))
    };
    let mask = exprs.constant(mask, width);
    exprs.binary(op, value, mask)
}

fn flip(exprs: &mut Exprs, value: ExprId, bit: usize) -> ExprId {
    let mask = exprs.constant(BigUint::from(1_u8) << bit, exprs.width(value));
    exprs.binary(BinaryOp::Xor, value, mask)
}
