//! Finds combinational loops, also those that pass through instances.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Refusal;
use crate::netlist::walk::{self, Step};
use crate::netlist::{Driver, ExprId, Module, Node, SignalId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point {
    Signal(SignalId),
    Expr(ExprId),
}

/// Checks a module, and fills in which inputs each of its signals follows.
pub fn check(module: &mut Module, earlier: &[Module]) -> Refusal<()> {
    let mut done: FxHashMap<Point, Arc<[SignalId]>> = FxHashMap::default();
    let step = |point: Point, done: &FxHashMap<Point, Arc<[SignalId]>>| {
        let sources: Vec<Point> = match point {
            Point::Expr(id) => match module.exprs.node(id) {
                Node::Signal(signal) => vec![Point::Signal(*signal)],
                node => node.operands().map(Point::Expr).collect(),
            },
            Point::Signal(signal) => match module.signals[signal].driver {
                Driver::Parent => return Step::Done([signal].into()),
                Driver::Logic(value) => vec![Point::Expr(value)],
                Driver::Instance { instance, port } => {
                    let instance = &module.instances[instance];
                    let inputs = earlier[instance.module].signals[port].follows.iter();
                    inputs
                        .map(|&input| Point::Expr(instance.input(input)))
                        .collect()
                }
                Driver::Register(_) | Driver::Memory(_) => Vec::new(),
            },
        };
        walk::missing(done, sources.iter().copied()).unwrap_or_else(|| {
            let mut inputs: Vec<SignalId> = sources
                .iter()
                .flat_map(|source| done[source].iter().copied())
                .collect();
            inputs.sort();
            inputs.dedup();
            Step::Done(inputs.into())
        })
    };
    for signal in 0..module.signals.len() {
        walk::evaluate(Point::Signal(signal), &mut done, step).map_err(|cycle| {
            let names = cycle.into_iter().filter_map(|point| match point {
                Point::Signal(signal) => Some(module.signals[signal].source.clone()),
                Point::Expr(_) => None,
            });
            refusal(names.collect())
        })?;
    }
    for (id, signal) in module.signals.iter_mut().enumerate() {
        signal.follows = done[&Point::Signal(id)].clone();
    }
    Ok(())
}

/// Describes a loop in which each signal depends on the next.
pub fn refusal(mut signals: Vec<String>) -> String {
    signals.extend(signals.first().cloned());
    format!(
        "combinational loop: `{}`; put a register on it",
        signals.join("` depends on `")
    )
}
