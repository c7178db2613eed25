//! Caches logic that several groups use, unless it is small enough to repeat in each.

use super::layout::Cell;
use super::work::{Target, Update, Work};
use crate::netlist::{Exprs, Node};

/// The most operations that are repeated.
const LARGEST_REPEAT: usize = 12;

/// Replaces shared logic by reads of cells from offset `free` up, which it advances.
/// Returns the updates that fill those cells, each before any that reads it.
pub fn cache(work: &mut Work, free: &mut usize) -> Vec<Update> {
    const SEVERAL: usize = usize::MAX;
    let old = std::mem::take(&mut work.exprs);
    let mut users: Vec<Option<usize>> = vec![None; old.ids().len()];
    let note = |user: &mut Option<usize>, group: usize| {
        *user = Some(if user.is_none_or(|other| other == group) {
            group
        } else {
            SEVERAL
        });
    };
    for (index, group) in work.groups.iter().enumerate() {
        group.roots().for_each(|root| note(&mut users[root], index));
    }
    for (index, drive) in work.drives.iter().enumerate() {
        note(&mut users[drive.value], work.groups.len() + index);
    }
    for id in old.ids().rev() {
        if let Some(group) = users[id] {
            old.node(id)
                .operands()
                .for_each(|operand| note(&mut users[operand], group));
        }
    }

    let mut exprs = Exprs::default();
    let mut caches = Vec::new();
    let (mut new, mut size) = (vec![0; users.len()], vec![0_usize; users.len()]);
    for id in old
        .ids()
        .filter(|&id| users[id].is_some() || old.node(id).is_leaf())
    {
        let (node, width) = (old.node(id), old.width(id));
        // Constants lose their names here, so that equal ones are one.
        new[id] = match node {
            Node::Const(value, _) => exprs.constant(value.clone(), width),
            _ => exprs.add(node.map(|operand| new[operand]), width),
        };
        if users[id] == Some(SEVERAL) && !node.is_leaf() {
            size[id] = 1 + node.operands().map(|operand| size[operand]).sum::<usize>();
        }
        if size[id] > LARGEST_REPEAT {
            let cell = Cell::new(*free, width);
            *free += 8;
            caches.push(Update {
                target: Target::Wires(vec![cell]),
                value: new[id],
                idle: None,
            });
            (new[id], size[id]) = (exprs.signal(cell.offset, width), 0);
        }
    }
    work.rename(exprs, &new);
    caches
}
