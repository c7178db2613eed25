//! Chooses the expressions that get a wire of their own.

use super::Identifiers;
use crate::netlist::{Driver, ExprId, Module, Node, SignalId, Synthesized};

/// An expression used twice is repeated up to this many operators and operands.
const REPEATED_SIZE: usize = 7;
/// One line's worth, roughly.
const LARGEST_SIZE: usize = 24;
/// The longest run of nested choices, which bounds the writer's recursion and the parsers'.
const LARGEST_NESTING: usize = 48;

#[derive(Clone)]
pub enum Wire {
    /// A signal of the module that has this value anyway.
    Signal(SignalId),
    Temporary(String),
}

/// A wire or `None` for each expression.
pub fn choose(module: &Module, marks: &Synthesized, names: &mut Identifiers) -> Vec<Option<Wire>> {
    let exprs = &module.exprs;
    let count = exprs.ids().len();
    let mut uses = vec![0_usize; count];
    let mut owner: Vec<Option<&str>> = vec![None; count];
    let mut holder: Vec<Option<SignalId>> = vec![None; count];
    // Only a name can be sliced, and Icarus widens an expression that indexes a memory.
    let mut must_be_named = vec![false; count];

    let mut roots: Vec<(ExprId, &str)> = Vec::new();
    let mut signals: Vec<_> = module.signals.iter().enumerate().collect();
    signals.sort_by_key(|(id, _)| !marks.signals[*id]);
    for (id, signal) in signals {
        match &signal.driver {
            Driver::Logic(value) => {
                roots.push((*value, &signal.name));
                // Hardware cannot use a wire that is declared only for properties.
                let usable = marks.signals[id] || !marks.exprs[*value];
                holder[*value] = holder[*value].or(usable.then_some(id));
            }
            Driver::Register(register) => roots.push((register.next, &signal.name)),
            _ => {}
        }
    }
    for instance in &module.instances {
        roots.extend(
            instance
                .inputs
                .iter()
                .map(|(_, value)| (*value, &*instance.name)),
        );
    }
    for memory in &module.memories {
        roots.extend(memory.inputs().map(|value| (value, &*memory.name)));
        must_be_named[memory.read_address] = true;
        must_be_named[memory.write_address] = true;
    }
    for (root, name) in roots {
        uses[root] += 1;
        owner[root].get_or_insert(name);
    }
    for id in exprs.ids().rev() {
        if uses[id] == 0 {
            continue;
        }
        for operand in exprs.node(id).operands() {
            uses[operand] += 1;
            // Hardware is named after hardware, not after a property that also reads it.
            if marks.exprs[id] == marks.exprs[operand] {
                owner[operand] = owner[operand].or(owner[id]);
            }
            must_be_named[operand] |= matches!(exprs.node(id), Node::Slice(..));
        }
    }

    let mut wires: Vec<Option<Wire>> = vec![None; count];
    let (mut size, mut nesting) = (vec![1; count], vec![0; count]);
    for id in exprs.ids().filter(|&id| uses[id] > 0) {
        let node = exprs.node(id);
        if node.is_leaf() || matches!(node, Node::Slice(..)) {
            continue;
        }
        size[id] = 1 + node.operands().map(|operand| size[operand]).sum::<usize>();
        nesting[id] = 1 + node
            .operands()
            .map(|operand| nesting[operand])
            .max()
            .unwrap_or(0);
        // Choices are laid out over many lines, so only their nesting is limited.
        let large = size[id] > LARGEST_SIZE && !matches!(node, Node::Mux(..));
        let repeated = uses[id] > 1 && size[id] > REPEATED_SIZE;
        if must_be_named[id] || repeated || large || nesting[id] > LARGEST_NESTING {
            let temporary =
                || Wire::Temporary(names.claim(&format!("{}_part", owner[id].unwrap_or(""))));
            wires[id] = Some(holder[id].map_or_else(temporary, Wire::Signal));
            (size[id], nesting[id]) = (1, 0);
        }
    }
    wires
}
