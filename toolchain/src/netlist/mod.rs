//! The one form from which Verilog, compiled code and waves are all derived.
//!
//! A netlist has one clock, no latches and no combinational loops, and every expression
//! has an exact width. `Display` gives a text dump.

mod expr;
mod hierarchy;
mod liveness;
mod rewrite;
mod simplify;
mod text;
mod types;
mod verify;
pub mod walk;

use std::sync::Arc;

pub use expr::{BinaryOp, ExprId, Exprs, Node, ones};
pub use hierarchy::{Hierarchy, Place, SignalRef};
pub use liveness::Synthesized;
pub use num_bigint::BigUint;
pub use types::{Enum, Field, Type};
pub use uncore_cells::PropertyKind;

/// An index into [`Netlist::modules`].
pub type ModuleId = usize;
/// An index into [`Module::signals`].
pub type SignalId = usize;

#[derive(Clone, Debug)]
pub struct Netlist {
    /// One for each distinct block and parameter set. Children come before their parents,
    /// so the top is last.
    pub modules: Vec<Module>,
}

impl Netlist {
    pub fn top_id(&self) -> ModuleId {
        self.modules.len() - 1
    }

    pub fn top(&self) -> &Module {
        &self.modules[self.top_id()]
    }

    /// The top module's exported name.
    pub fn name(&self) -> &str {
        &self.top().name
    }

    /// The netlist whose top is module `top`.
    pub fn below(&self, top: ModuleId) -> Self {
        let modules = self.modules[..=top].to_vec();
        let mut part = Self { modules };
        part.drop_unused();
        part
    }

    pub(crate) fn drop_unused(&mut self) {
        let mut used = vec![false; self.modules.len()];
        used[self.top_id()] = true;
        for (id, module) in self.modules.iter().enumerate().rev() {
            if used[id] {
                (module.instances.iter()).for_each(|instance| used[instance.module] = true);
            }
        }
        let mut renumbered = vec![0; used.len()];
        for (id, mut module) in std::mem::take(&mut self.modules).into_iter().enumerate() {
            if used[id] {
                (module.instances.iter_mut())
                    .for_each(|child| child.module = renumbered[child.module]);
                renumbered[id] = self.modules.len();
                self.modules.push(module);
            }
        }
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Module {
    /// The exported name.
    pub name: String,
    /// The Rust type, without its path or generic arguments.
    pub block: String,
    pub doc: String,
    pub parameters: Vec<(String, String)>,
    pub signals: Vec<Signal>,
    pub exprs: Exprs,
    pub instances: Vec<Instance>,
    pub memories: Vec<Memory>,
    pub properties: Vec<Property>,
    /// The input named `reset`, which turns the properties off.
    pub reset: Option<SignalId>,
}

impl Module {
    /// The inputs and outputs, in the order of the block's fields.
    pub fn ports(&self) -> impl Iterator<Item = (SignalId, &Signal)> {
        let signals = self.signals.iter().enumerate();
        signals.filter(|(_, signal)| matches!(signal.role, Role::Input | Role::Output))
    }

    pub fn clock(&self) -> Option<SignalId> {
        self.ports()
            .find(|(_, port)| port.role == Role::Input && port.ty == Type::Clock)
            .map(|(id, _)| id)
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Signal {
    /// The name in Verilog and in waves.
    pub name: String,
    /// The name in Rust, such as `ports[2].valid`.
    pub source: String,
    pub ty: Type,
    pub role: Role,
    pub driver: Driver,
    /// The module's inputs that reach this signal without passing a register.
    pub follows: Arc<[SignalId]>,
    /// Which `rust_hdl` atom this is, counting from the block's first in visiting order.
    pub(crate) atom: usize,
}

impl Signal {
    pub fn width(&self) -> usize {
        self.ty.width()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Input,
    Output,
    Internal,
}

#[derive(Clone, Debug, Hash)]
pub enum Driver {
    /// An input.
    Parent,
    Logic(ExprId),
    Register(Register),
    /// The wire on an output of an instance.
    Instance {
        instance: usize,
        port: SignalId,
    },
    /// The read data of one of [`Module::memories`].
    Memory(usize),
}

#[derive(Clone, Debug, Hash)]
pub struct Register {
    pub clock: ExprId,
    /// The value after the next edge, reset included.
    pub next: ExprId,
    /// The power-up value, which only `rust_hdl`'s own `DFF` has.
    pub initial: Option<BigUint>,
}

#[derive(Clone, Debug, Hash)]
pub struct Memory {
    pub name: String,
    pub address_bits: usize,
    /// Whether a word may be read on the edge that writes it. If not, an assertion says so.
    pub may_collide: bool,
    pub clock: ExprId,
    pub read_enable: ExprId,
    pub read_address: ExprId,
    pub read_data: SignalId,
    pub write_enable: ExprId,
    pub write_address: ExprId,
    pub write_data: ExprId,
    /// Power-up contents over zeros, which only `rust_hdl`'s own memories have.
    pub initial: Option<Vec<(usize, BigUint)>>,
}

impl Memory {
    pub fn inputs(&self) -> [ExprId; 6] {
        [
            self.clock,
            self.read_enable,
            self.read_address,
            self.write_enable,
            self.write_address,
            self.write_data,
        ]
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Instance {
    pub name: String,
    /// The name in Rust, such as `nodes[2]`.
    pub source: String,
    pub module: ModuleId,
    /// What drives each input of the module, in ascending order of port.
    pub inputs: Vec<(SignalId, ExprId)>,
    /// The wire on each output of the module, in ascending order of port.
    pub outputs: Vec<(SignalId, SignalId)>,
    pub(crate) first_atom: usize,
}

impl Instance {
    pub fn input(&self, port: SignalId) -> ExprId {
        self.inputs[self.inputs.partition_point(|(other, _)| *other < port)].1
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Property {
    pub name: String,
    /// `Assume` only where a proof may assume it; a joined block's assumptions are asserted.
    pub kind: PropertyKind,
    pub holds: SignalId,
}
