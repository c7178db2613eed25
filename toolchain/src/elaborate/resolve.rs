//! Replaces the symbols of a run by a module's signals, and refuses latches and gated clocks.

use rustc_hash::FxHashMap;

use super::Refusal;
use super::statement::{Run, Symbol};
use crate::netlist::walk::{self, Step};
use crate::netlist::{BinaryOp, ExprId, Exprs, Module, Node, SignalId, Type};

/// How many operators deep a slice is pushed.
const SLICE_DEPTH: usize = 256;

pub fn resolve(module: &mut Module, run: &Run, signal_of: &[Option<SignalId>]) -> Refusal<()> {
    // Unassigned slots get ids past the real signals. They must all simplify away.
    let first_unassigned = module.signals.len();
    let mut exprs = Exprs::default();
    let mut slices = FxHashMap::default();
    let mut done: FxHashMap<ExprId, ExprId> = FxHashMap::default();
    let mut step = |id: ExprId, done: &FxHashMap<ExprId, ExprId>| {
        let (node, width) = (run.exprs.node(id), run.exprs.width(id));
        let Node::Signal(symbol) = node else {
            return walk::missing(done, node.operands()).unwrap_or_else(|| {
                Step::Done(match node.map(|operand| done[&operand]) {
                    Node::Slice(whole, offset) => {
                        push_slice(&mut exprs, &mut slices, (whole, offset, width), SLICE_DEPTH)
                    }
                    node => exprs.add(node, width),
                })
            });
        };
        let (signal, value) = match run.symbols[*symbol] {
            Symbol::Unassigned(slot) => (Some(first_unassigned + slot), None),
            Symbol::Passing(slot, value) if run.current[slot] != Some(value) => (None, Some(value)),
            Symbol::Passing(slot, _) | Symbol::Settled(slot) => {
                (signal_of[slot], run.current[slot])
            }
        };
        match (signal, value) {
            (Some(signal), _) => Step::Done(exprs.signal(signal, width)),
            (None, value) => {
                let value = value.expect("undriven inputs are refused");
                walk::missing(done, [value]).unwrap_or_else(|| Step::Done(done[&value]))
            }
        }
    };
    for root in module.roots_mut() {
        walk::evaluate(*root, &mut done, &mut step).map_err(|cycle| {
            let names = cycle.iter().filter_map(|&id| match run.exprs.node(id) {
                Node::Signal(symbol) => Some(run.slots.source(run.symbols[*symbol].slot())),
                _ => None,
            });
            super::loops::refusal(names.collect())
        })?;
        *root = done[root];
    }
    module.exprs = exprs;
    module.rewrite(|exprs, _, node, width| exprs.add(node, width));

    for id in module.exprs.ids() {
        if let Node::Signal(signal) = module.exprs.node(id)
            && let Some(slot) = signal.checked_sub(first_unassigned)
        {
            return Err(format!(
                "`{}` would be a latch: some path does not assign it; give it a default first",
                run.slots.source(slot)
            ));
        }
    }
    let gated = (0..run.current.len()).find(|&slot| {
        run.slots.all[slot].ty == Type::Clock
            && run.current[slot].is_some_and(|value| !run.exprs.node(value).is_leaf())
    });
    gated.map_or(Ok(()), |slot| {
        let name = run.slots.source(slot);
        Err(format!(
            "`{name}` is a switched clock; use the one clock and an enable"
        ))
    })
}

/// A source, an offset and a width.
type Cut = (ExprId, usize, usize);

/// Slices the operands of an operator instead of its result. A struct assigned field by
/// field then stops depending on its old value, and Verilog needs no wire for the whole.
fn push_slice(
    exprs: &mut Exprs,
    known: &mut FxHashMap<Cut, ExprId>,
    cut: Cut,
    depth: usize,
) -> ExprId {
    let (whole, offset, width) = cut;
    if let Some(&id) = known.get(&cut) {
        return id;
    }
    let plain = exprs.slice(whole, offset, width);
    if depth == 0 || plain == whole {
        return plain;
    }
    let node = exprs.node(plain).clone();
    let mut push = |exprs: &mut Exprs, cut| push_slice(exprs, known, cut, depth - 1);
    let id = match node {
        Node::Concat(parts) => {
            let pushed = parts.into_iter().map(|part| match *exprs.node(part) {
                Node::Slice(inner, offset) => {
                    let width = exprs.width(part);
                    push(exprs, (inner, offset, width))
                }
                _ => part,
            });
            let pushed: Vec<ExprId> = pushed.collect();
            exprs.concat(pushed)
        }
        Node::Slice(inner, offset) => {
            let operator = exprs.node(inner).clone();
            let mut narrow = |operand| push(exprs, (operand, offset, width));
            let narrowed = match operator {
                Node::Mux(test, a, b) => Some(Node::Mux(test, narrow(a), narrow(b))),
                Node::Not(_) => Some(operator.map(narrow)),
                Node::Binary(op, ..) if op.is_bitwise() => Some(operator.map(narrow)),
                Node::Binary(BinaryOp::Add | BinaryOp::Sub, ..) if offset == 0 => {
                    Some(operator.map(narrow))
                }
                _ => None,
            };
            narrowed.map_or(plain, |node| exprs.add(node, width))
        }
        _ => plain,
    };
    known.insert(cut, id);
    id
}
