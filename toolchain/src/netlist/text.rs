//! The text dump.

use std::fmt::{Display, Formatter, Result};

use super::{Driver, Netlist, Node};

impl Display for Netlist {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        for module in &self.modules {
            writeln!(out, "module {}", module.name)?;
            for id in module.exprs.ids() {
                let width = module.exprs.width(id);
                write!(out, "  %{id}:{width} = ")?;
                match module.exprs.node(id) {
                    Node::Const(value, _) => writeln!(out, "{value:#x}"),
                    Node::Signal(signal) => writeln!(out, "{}", module.signals[*signal].name),
                    Node::Not(a) => writeln!(out, "not %{a}"),
                    Node::Parity(a) => writeln!(out, "parity %{a}"),
                    Node::Binary(op, a, b) => writeln!(out, "%{a} {} %{b}", op.symbol()),
                    Node::Mux(condition, a, b) => writeln!(out, "%{condition} ? %{a} : %{b}"),
                    Node::Slice(a, offset) => writeln!(out, "%{a} from {offset}"),
                    Node::Concat(parts) => writeln!(out, "concat {parts:?}"),
                }?;
            }
            for signal in &module.signals {
                write!(
                    out,
                    "  {:?} {}:{}",
                    signal.role,
                    signal.name,
                    signal.width()
                )?;
                match &signal.driver {
                    Driver::Parent | Driver::Instance { .. } => writeln!(out),
                    Driver::Logic(value) => writeln!(out, " = %{value}"),
                    Driver::Register(register) => writeln!(out, " <= %{}", register.next),
                    Driver::Memory(index) => writeln!(out, " <= {:?}", module.memories[*index]),
                }?;
            }
            for instance in &module.instances {
                let child = &self.modules[instance.module];
                writeln!(out, "  instance {} of {}", instance.name, child.name)?;
                for (port, value) in &instance.inputs {
                    writeln!(out, "    {} = %{value}", child.signals[*port].name)?;
                }
            }
            for property in &module.properties {
                writeln!(out, "  {:?} {}", property.kind, property.name)?;
            }
        }
        Ok(())
    }
}
