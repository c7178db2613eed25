//! Tells the hardware from what only properties look at.

use super::{Driver, ExprId, Module, ModuleId, Netlist, Node};

/// The parts of a module that can affect the top's outputs, in any of its instances.
/// The rest is exported behind `` `ifdef FORMAL ``.
#[derive(Clone, Debug)]
pub struct Synthesized {
    pub module: bool,
    pub signals: Vec<bool>,
    pub exprs: Vec<bool>,
    pub instances: Vec<bool>,
}

enum Part {
    Signal(usize),
    Expr(ExprId),
    Instance(usize),
}

impl Netlist {
    /// One entry for each module.
    pub fn synthesized(&self) -> Vec<Synthesized> {
        let unmarked = |module: &Module| Synthesized {
            module: false,
            signals: vec![false; module.signals.len()],
            exprs: vec![false; module.exprs.ids().len()],
            instances: vec![false; module.instances.len()],
        };
        let mut marks: Vec<Synthesized> = self.modules.iter().map(unmarked).collect();
        // The marked instances of each module.
        let mut uses: Vec<Vec<(ModuleId, usize)>> = vec![Vec::new(); self.modules.len()];
        let top = self.top_id();
        marks[top].module = true;
        let ports = self.top().ports();
        let mut pending: Vec<_> = ports.map(|(port, _)| (top, Part::Signal(port))).collect();

        while let Some((id, part)) = pending.pop() {
            let module = &self.modules[id];
            let mark = match part {
                Part::Signal(signal) => &mut marks[id].signals[signal],
                Part::Expr(expr) => &mut marks[id].exprs[expr],
                Part::Instance(instance) => &mut marks[id].instances[instance],
            };
            if std::mem::replace(mark, true) {
                continue;
            }
            let here = |expr| (id, Part::Expr(expr));
            match part {
                Part::Expr(expr) => match module.exprs.node(expr) {
                    Node::Signal(signal) => pending.push((id, Part::Signal(*signal))),
                    node => pending.extend(node.operands().map(here)),
                },
                Part::Instance(index) => {
                    let instance = &module.instances[index];
                    let child = &mut marks[instance.module];
                    child.module = true;
                    uses[instance.module].push((id, index));
                    let needed = instance
                        .inputs
                        .iter()
                        .filter(|(port, _)| child.signals[*port]);
                    pending.extend(needed.map(|(_, value)| here(*value)));
                }
                Part::Signal(signal) => match &module.signals[signal].driver {
                    Driver::Parent => pending.extend(uses[id].iter().map(|&(parent, index)| {
                        let value = self.modules[parent].instances[index].input(signal);
                        (parent, Part::Expr(value))
                    })),
                    Driver::Logic(value) => pending.push(here(*value)),
                    Driver::Register(cell) => pending.extend([cell.clock, cell.next].map(here)),
                    Driver::Memory(index) => {
                        pending.extend(module.memories[*index].inputs().map(here))
                    }
                    Driver::Instance { instance, port } => {
                        pending.push((id, Part::Instance(*instance)));
                        pending.push((module.instances[*instance].module, Part::Signal(*port)));
                    }
                },
            }
        }
        marks
    }
}
