//! Rebuilding a module's expressions.

use super::{Driver, ExprId, Exprs, Module, Node};

impl Module {
    /// Every place where the module uses an expression.
    pub(crate) fn roots_mut(&mut self) -> Vec<&mut ExprId> {
        let mut roots = Vec::new();
        for signal in &mut self.signals {
            match &mut signal.driver {
                Driver::Logic(value) => roots.push(value),
                Driver::Register(register) => {
                    roots.extend([&mut register.clock, &mut register.next])
                }
                Driver::Parent | Driver::Instance { .. } | Driver::Memory(_) => {}
            }
        }
        for instance in &mut self.instances {
            roots.extend(instance.inputs.iter_mut().map(|(_, value)| value));
        }
        for memory in &mut self.memories {
            roots.extend([
                &mut memory.clock,
                &mut memory.read_enable,
                &mut memory.read_address,
                &mut memory.write_enable,
                &mut memory.write_address,
                &mut memory.write_data,
            ]);
        }
        roots
    }

    /// Builds the expressions in use again, operands first. `build` gets the new set, an
    /// old id, its node with new operands, and its width; it returns the new id, of the
    /// same width. Passing the node to [`Exprs::add`] changes nothing.
    pub fn rewrite(&mut self, mut build: impl FnMut(&mut Exprs, ExprId, Node, usize) -> ExprId) {
        let old = std::mem::take(&mut self.exprs);
        let mut new = Exprs::default();
        let roots = self.roots_mut();
        let used = old.reachable(roots.iter().map(|root| **root));
        let mut renamed = vec![0; used.len()];
        for id in old.ids().filter(|&id| used[id]) {
            let node = old.node(id).map(|operand| renamed[operand]);
            renamed[id] = build(&mut new, id, node, old.width(id));
        }
        roots.into_iter().for_each(|root| *root = renamed[*root]);
        self.exprs = new;
    }
}
