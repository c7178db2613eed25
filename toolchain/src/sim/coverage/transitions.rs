//! The transitions that a state machine's logic spells out.

use std::collections::BTreeSet;

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::netlist::walk::{self, Step};
use crate::netlist::{Driver, ExprId, Exprs, Module, Node, SignalId};

/// The pairs of states between which a register's logic can choose, out of reset: with the
/// register fixed at each state in turn, the constants left in its next value.
pub fn transitions(module: &Module, register: SignalId, states: usize) -> BTreeSet<(usize, usize)> {
    let Driver::Register(cell) = &module.signals[register].driver else {
        return BTreeSet::new();
    };
    let mut pairs = BTreeSet::new();
    for from in 0..states {
        let mut exprs = Exprs::default();
        let mut done: FxHashMap<ExprId, ExprId> = FxHashMap::default();
        let step = |id: ExprId, done: &FxHashMap<ExprId, ExprId>| {
            let (node, width) = (module.exprs.node(id), module.exprs.width(id));
            match *node {
                Node::Signal(signal) if signal == register => {
                    Step::Done(exprs.constant(from, width))
                }
                Node::Signal(signal) if module.reset == Some(signal) => Step::Done(exprs.zero(1)),
                Node::Signal(signal)
                    if let Driver::Logic(value) = module.signals[signal].driver =>
                {
                    walk::missing(done, [value]).unwrap_or_else(|| Step::Done(done[&value]))
                }
                _ => walk::missing(done, node.operands()).unwrap_or_else(|| {
                    Step::Done(exprs.add(node.map(|operand| done[&operand]), width))
                }),
            }
        };
        walk::evaluate(cell.next, &mut done, step).expect("loops are refused");
        let mut chosen = vec![false; exprs.ids().len()];
        chosen[done[&cell.next]] = true;
        for id in exprs.ids().rev() {
            match exprs.node(id) {
                _ if !chosen[id] => {}
                &Node::Mux(_, a, b) => (chosen[a], chosen[b]) = (true, true),
                Node::Const(to, _) => pairs.extend(to.to_usize().map(|to| (from, to))),
                _ => {}
            }
        }
    }
    pairs
}
