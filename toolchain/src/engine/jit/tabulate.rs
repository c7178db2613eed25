//! Turns logic that depends on only one narrow value, such as a decoder, into a look-up in a
//! constant.

use num_bigint::BigUint;

use super::work::Work;
use crate::netlist::{BinaryOp, ExprId, Exprs, Node};

/// The widest value that indexes a table.
const WIDEST_INDEX: usize = 6;
/// The instructions for each 64 bits of table.
const LOOK_UP: usize = 5;

/// The one value that an expression depends on, and the instructions that it takes from there.
#[derive(Clone, Copy)]
struct Cone {
    index: ExprId,
    cost: usize,
}

pub fn tabulate(work: &mut Work) {
    let old = std::mem::take(&mut work.exprs);
    let cones = cones(&old);
    let index_of = |id: ExprId| cones[id].map(|cone| cone.index);
    // Only the last expression of a cone needs a table.
    let mut is_last = vec![false; cones.len()];
    let roots = work.groups.iter().flat_map(|group| group.roots());
    (roots.chain(work.drives.iter().map(|drive| drive.value))).for_each(|id| is_last[id] = true);
    for id in old.ids() {
        (old.node(id).operands())
            .for_each(|operand| is_last[operand] |= index_of(operand) != index_of(id));
    }

    let (mut exprs, mut new) = (Exprs::default(), Vec::new());
    for id in old.ids() {
        let width = old.width(id);
        let pays = |cone: &Cone| cone.cost > LOOK_UP * width.div_ceil(64 >> old.width(cone.index));
        new.push(
            match cones[id].filter(|cone| is_last[id] && width <= 64 && pays(cone)) {
                Some(Cone { index, .. }) => {
                    look_up(&mut exprs, new[index], &entries(&old, id, index), width)
                }
                None => exprs.add(old.node(id).map(|operand| new[operand]), width),
            },
        );
    }
    work.rename(exprs, &new);
}

fn cones(exprs: &Exprs) -> Vec<Option<Cone>> {
    let mut cones: Vec<Option<Cone>> = Vec::new();
    for id in exprs.ids() {
        let node = exprs.node(id);
        let own = match node {
            Node::Concat(parts) => 2 * (parts.len() - 1),
            Node::Not(_) | Node::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, ..) => 1,
            _ => 2,
        };
        let variables = node
            .operands()
            .filter(|&operand| exprs.value(operand).is_none());
        let joined = variables.map(|operand| cones[operand]).reduce(|a, b| {
            let (a, b) = a.zip(b).filter(|(a, b)| a.index == b.index)?;
            Some(Cone {
                cost: a.cost.saturating_add(b.cost),
                ..a
            })
        });
        cones.push(match joined.flatten() {
            Some(cone) => Some(Cone {
                cost: cone.cost.saturating_add(own),
                ..cone
            }),
            None => (exprs.width(id) <= WIDEST_INDEX).then_some(Cone { index: id, cost: 0 }),
        });
    }
    cones
}

/// The value of `root` for each value of `index`.
fn entries(exprs: &Exprs, root: ExprId, index: ExprId) -> Vec<BigUint> {
    let (mut members, mut pending) = (std::collections::BTreeSet::new(), vec![root]);
    while let Some(id) = pending.pop() {
        if members.insert(id) && id != index {
            pending.extend(exprs.node(id).operands());
        }
    }
    let (members, mut folded) = (Vec::from_iter(members), Exprs::default());
    let entry = |value: u64| {
        let mut results: Vec<ExprId> = Vec::new();
        for &id in &members {
            let result = |operand| results[members.partition_point(|&other| other < operand)];
            results.push(match id == index {
                true => folded.constant(value, exprs.width(id)),
                false => folded.add(exprs.node(id).map(result), exprs.width(id)),
            });
        }
        let last = results.last().and_then(|&last| folded.value(last));
        last.expect("constants fold").clone()
    };
    (0..1 << exprs.width(index)).map(entry).collect()
}

/// Reads the entries in columns, each of which fills at most a 64-bit constant.
fn look_up(exprs: &mut Exprs, index: ExprId, entries: &[BigUint], width: usize) -> ExprId {
    let stride = width.next_power_of_two().min(64 / entries.len());
    let amount = match stride.ilog2() as usize {
        0 => index,
        bits => {
            let low = exprs.zero(bits);
            exprs.concat([low, index])
        }
    };
    let column = |low: usize| {
        let cells = entries
            .iter()
            .map(|entry| (entry >> low) & crate::netlist::ones(stride));
        let table = cells
            .rev()
            .fold(BigUint::ZERO, |table, cell| table << stride | cell);
        let table = exprs.constant(table, stride * entries.len());
        let shifted = exprs.binary(BinaryOp::Shr, table, amount);
        exprs.slice(shifted, 0, stride.min(width - low))
    };
    let columns: Vec<ExprId> = (0..width).step_by(stride).map(column).collect();
    exprs.concat(columns)
}
