//! Lists the places in a module where a fault can go.

use uncore_toolchain::Netlist;
use uncore_toolchain::netlist::{Driver, ExprId, Module, ModuleId, Node, Synthesized, Type};

use super::fault::{Root, Site};

const MEMORY_PORTS: [&str; 5] = [
    "read_enable",
    "read_address",
    "write_enable",
    "write_address",
    "write_data",
];

/// Every value that the module drives, and its expression.
pub(super) fn roots(module: &Module) -> Vec<(Root, ExprId)> {
    let mut roots = Vec::new();
    for (id, signal) in module.signals.iter().enumerate() {
        match &signal.driver {
            Driver::Logic(value) => roots.push((Root::Signal(id), *value)),
            Driver::Register(register) => roots.push((Root::Signal(id), register.next)),
            Driver::Parent | Driver::Instance { .. } | Driver::Memory(_) => {}
        }
    }
    for (instance, child) in module.instances.iter().enumerate() {
        let inputs = child.inputs.iter().enumerate();
        roots.extend(inputs.map(|(input, (_, value))| (Root::Input { instance, input }, *value)));
    }
    for (memory, cell) in module.memories.iter().enumerate() {
        let [_clock, ports @ ..] = cell.inputs();
        roots.extend(
            ports
                .into_iter()
                .enumerate()
                .map(|(port, value)| (Root::Memory { memory, port }, value)),
        );
    }
    roots
}

/// The sites in a module's hardware, each with the first signal that it bears on.
pub(super) fn of(netlist: &Netlist, id: ModuleId, marks: &[Synthesized]) -> Vec<(Site, String)> {
    let module = &netlist.modules[id];
    let is_constant = |expr| module.exprs.value(expr).is_some();
    let mut visited = vec![false; module.exprs.ids().len()];
    let mut sites = Vec::new();
    for (root, value) in roots(module) {
        let Some(name) = hardware_name(netlist, id, marks, root) else {
            continue;
        };
        let mut add = |site| sites.push((site, name.clone()));
        add(if is_constant(value) {
            Site::Tie(root, value)
        } else {
            Site::Stuck(root, value)
        });
        let mut pending = vec![value];
        while let Some(expr) = pending.pop() {
            if std::mem::replace(&mut visited[expr], true) {
                continue;
            }
            let node = module.exprs.node(expr);
            match *node {
                Node::Binary(op, ..) if op.compares() => {
                    add(Site::Operator(expr));
                    add(Site::Condition(expr));
                }
                Node::Binary(..) => add(Site::Operator(expr)),
                Node::Mux(..) => add(Site::Condition(expr)),
                Node::Not(_) | Node::Parity(_) if module.exprs.width(expr) == 1 => {
                    add(Site::Condition(expr))
                }
                _ => {}
            }
            for (place, operand) in node.operands().enumerate() {
                if is_constant(operand) {
                    add(Site::Constant {
                        user: expr,
                        place,
                        constant: operand,
                    });
                }
                pending.push(operand);
            }
        }
    }
    sites
}

/// A root's name in Rust, unless it is a clock or only properties depend on it.
fn hardware_name(
    netlist: &Netlist,
    id: ModuleId,
    marks: &[Synthesized],
    root: Root,
) -> Option<String> {
    let module = &netlist.modules[id];
    let named = |module: ModuleId, signal: usize| {
        let details = &netlist.modules[module].signals[signal];
        (marks[module].signals[signal] && details.ty != Type::Clock).then_some(&details.source)
    };
    match root {
        Root::Signal(signal) => named(id, signal).cloned(),
        Root::Input { instance, input } => {
            let child = &module.instances[instance];
            let port = named(child.module, child.inputs[input].0)?;
            marks[id].instances[instance].then(|| format!("{}.{port}", child.source))
        }
        Root::Memory { memory, port } => {
            let memory = &module.memories[memory];
            named(id, memory.read_data).map(|_| format!("{}.{}", memory.name, MEMORY_PORTS[port]))
        }
    }
}
