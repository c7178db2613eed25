//! Enough of an expression to find it in the Rust.

use uncore_toolchain::netlist::{ExprId, Module, Node};

const LEVELS: usize = 3;
const MOST_PARTS: usize = 4;

pub(super) fn sketch(module: &Module, expr: ExprId) -> String {
    part(module, expr, LEVELS)
}

fn part(module: &Module, expr: ExprId, levels: usize) -> String {
    let operand = |expr| match (module.exprs.node(expr), levels) {
        (Node::Binary(..) | Node::Mux(..), 2..) => format!("({})", part(module, expr, levels - 1)),
        (Node::Binary(..) | Node::Mux(..) | Node::Concat(_), ..2) => "…".to_owned(),
        (Node::Concat(_), _) => part(module, expr, levels - 1),
        _ => part(module, expr, levels),
    };
    match module.exprs.node(expr) {
        Node::Const(_, Some(name)) => name.to_string(),
        Node::Const(value, None) if value.bits() > 4 => format!("{value:#x}"),
        Node::Const(value, None) => value.to_string(),
        Node::Signal(signal) => module.signals[*signal].source.clone(),
        Node::Not(a) => format!("!{}", operand(*a)),
        Node::Parity(a) => format!("^{}", operand(*a)),
        Node::Binary(op, a, b) => format!("{} {} {}", operand(*a), op.symbol(), operand(*b)),
        Node::Mux(condition, a, b) => format!(
            "{} ? {} : {}",
            operand(*condition),
            operand(*a),
            operand(*b)
        ),
        Node::Slice(whole, low) => match module.exprs.width(expr) {
            1 => format!("{}[{low}]", operand(*whole)),
            width => format!("{}[{}:{low}]", operand(*whole), low + width - 1),
        },
        Node::Concat(parts) => {
            let shown = parts
                .iter()
                .rev()
                .take(MOST_PARTS)
                .map(|&expr| operand(expr));
            let rest = (parts.len() > MOST_PARTS).then(|| "…".to_owned());
            format!("{{{}}}", shown.chain(rest).collect::<Vec<_>>().join(", "))
        }
    }
}
