//! Checks the widths that compiled code relies on to stay inside its memory.

use super::{BinaryOp, Driver, ExprId, Module, Netlist, Node};
use crate::{Error, Result};

impl Netlist {
    /// Refuses a netlist in which widths disagree, as a faulty edit could leave it.
    pub fn verify(&self) -> Result<()> {
        self.modules.iter().try_for_each(|module| {
            self.mismatch(module).map_or(Ok(()), |part| {
                Err(Error::Refused {
                    instance: module.name.clone(),
                    reason: format!("the widths around `{part}` disagree"),
                })
            })
        })
    }

    fn mismatch(&self, module: &Module) -> Option<String> {
        let width = |id| module.exprs.width(id);
        if let Some(id) = module.exprs.ids().find(|&id| !fits(module, id)) {
            return Some(format!("%{id}"));
        }
        let signal = module.signals.iter().find(|signal| match &signal.driver {
            Driver::Parent => false,
            Driver::Logic(value) => width(*value) != signal.width(),
            Driver::Register(register) => width(register.next) != signal.width(),
            Driver::Instance { instance, port } => {
                let child = &self.modules[module.instances[*instance].module];
                child.signals[*port].width() != signal.width()
            }
            Driver::Memory(index) => {
                let memory = &module.memories[*index];
                let address = memory.address_bits;
                memory.inputs().map(width) != [1, 1, address, 1, address, signal.width()]
            }
        });
        let instance = module.instances.iter().find(|instance| {
            let ports = &self.modules[instance.module].signals;
            (instance.inputs.iter()).any(|&(port, value)| ports[port].width() != width(value))
        });
        (signal.map(|signal| &signal.name))
            .or(instance.map(|instance| &instance.name))
            .cloned()
    }
}

fn fits(module: &Module, id: ExprId) -> bool {
    let width = |id| module.exprs.width(id);
    let own = width(id);
    own > 0
        && match *module.exprs.node(id) {
            Node::Const(ref value, _) => value.bits() <= own as u64,
            Node::Signal(signal) => module.signals.get(signal).is_some_and(|s| s.width() == own),
            Node::Binary(BinaryOp::Mul, ..) if own > 64 => false,
            Node::Binary(op, a, b) => op.shifts() || width(a) == width(b),
            Node::Mux(condition, a, b) => width(condition) == 1 && width(a) == width(b),
            Node::Slice(whole, offset) => offset + own <= width(whole),
            Node::Not(_) | Node::Parity(_) | Node::Concat(_) => true,
        }
}
