//! Makes a module from a block's shape and the run of its `update` function.

use rust_hdl::core::ast::VerilogStatement as Statement;

use super::Refusal;
use super::cell::Cell;
use super::naming::{block_name, source_name, tree_name};
use super::resolve::resolve;
use super::shape::{Child, ChildKind, Shape, Wire, WireKind};
use super::slots::{Access, SlotId, Slots};
use super::statement::{Run, Symbol};
use super::value::{BIT, constant};
use crate::netlist::{
    BigUint, Driver, ExprId, Exprs, Instance, Memory, Module, Property, Register, Role, Signal,
    SignalId, Type,
};
use crate::verilog::Identifiers;

pub fn module(shape: &Shape, body: &[Statement], modules: &[Module]) -> Refusal<Module> {
    let mut run = Run::new(Slots::new(shape, modules));
    run.run(body)?;
    let undriven = (0..run.current.len()).find(|&slot| {
        matches!(run.slots.all[slot].access, Access::Own | Access::ChildInput)
            && run.current[slot].is_none()
    });
    if let Some(slot) = undriven {
        return Err(format!(
            "`{}` is not driven; assign its `.next`",
            run.slots.source(slot)
        ));
    }
    let parameters = shape.parameters.iter();
    let mut assembly = Assembly {
        module: Module {
            block: block_name(&shape.type_name).to_owned(),
            doc: shape.doc.to_owned(),
            parameters: parameters
                .map(|(name, value)| (name.to_string(), value.clone()))
                .collect(),
            ..Module::default()
        },
        signal_of: vec![None; run.current.len()],
        names: Identifiers::default(),
        run,
    };
    assembly.add_wires(&shape.wires);
    for child in &shape.children {
        match &child.kind {
            ChildKind::Module(id) => assembly.add_instance(child, *id, &modules[*id]),
            ChildKind::Cell(cell, wires) => assembly.add_cell(child, cell, wires),
        }
    }
    resolve(&mut assembly.module, &assembly.run, &assembly.signal_of)?;
    Ok(assembly.module)
}

/// A module whose expressions are still those of the run.
struct Assembly {
    module: Module,
    run: Run,
    signal_of: Vec<Option<SignalId>>,
    names: Identifiers,
}

impl Assembly {
    fn add_wires(&mut self, wires: &[Wire]) {
        // Ports first, so that no other signal takes a port's name.
        let mut order: Vec<(SlotId, &Wire)> = wires.iter().enumerate().collect();
        order.sort_by_key(|(_, wire)| wire.kind == WireKind::Signal(Role::Internal));
        for (slot, wire) in order {
            if let WireKind::Signal(role) = wire.kind {
                let driver = self.run.current[slot].map_or(Driver::Parent, Driver::Logic);
                let signal = self.add_signal(slot, &wire.path, wire.atom, driver);
                self.module.signals[signal].role = role;
                if role == Role::Input && wire.path == "reset" && wire.ty == BIT {
                    self.module.reset = Some(signal);
                }
            }
        }
    }

    fn add_signal(&mut self, slot: SlotId, path: &str, atom: usize, driver: Driver) -> SignalId {
        let id = self.module.signals.len();
        self.signal_of[slot] = Some(id);
        self.module.signals.push(Signal {
            name: self.names.claim(path),
            source: source_name(path),
            ty: self.run.slots.all[slot].ty.clone(),
            role: Role::Internal,
            driver,
            follows: [].into(),
            atom,
        });
        id
    }

    fn pin(&self, child: &Child, port: &str) -> Option<SlotId> {
        self.run.slots.find(&format!("{}${port}", child.path))
    }

    /// What drives the first of `ports` that the child has.
    fn input(&mut self, child: &Child, ports: &[&str]) -> Option<ExprId> {
        let slot = ports.iter().find_map(|port| self.pin(child, port))?;
        Some(self.run.symbol(Symbol::Settled(slot)))
    }

    fn add_instance(&mut self, child: &Child, id: usize, module: &Module) {
        // Verilator warns of a signal that has the name of its own instance.
        let hidden = |name: &str| {
            module.signals.iter().any(|signal| signal.name == name)
                || module.memories.iter().any(|memory| memory.name == name)
        };
        let suffix = if hidden(&Identifiers::default().claim(&child.path)) {
            "$block"
        } else {
            ""
        };
        let mut instance = Instance {
            name: self.names.claim(&format!("{}{suffix}", child.path)),
            source: source_name(&child.path),
            module: id,
            inputs: Vec::new(),
            outputs: Vec::new(),
            first_atom: child.first_atom,
        };
        for (port, details) in module.ports() {
            let path = format!("{}${}", child.path, tree_name(&details.source));
            let slot = self.run.slots.find(&path).expect("every port has a slot");
            if details.role == Role::Input {
                instance
                    .inputs
                    .push((port, self.run.symbol(Symbol::Settled(slot))));
            } else {
                let index = self.module.instances.len();
                let driver = Driver::Instance {
                    instance: index,
                    port,
                };
                let wire = self.add_signal(slot, &path, child.first_atom + details.atom, driver);
                instance.outputs.push((port, wire));
            }
        }
        self.module.instances.push(instance);
    }

    fn add_cell(&mut self, child: &Child, cell: &Cell, wires: &[Wire]) {
        const PORT: &str = "the cell has this port";
        // The wire that the cell's signal stands for: its output, or a property's input.
        let output = wires
            .iter()
            .find(|wire| wire.kind == WireKind::Signal(Role::Output));
        let wire = output.unwrap_or(&wires[0]);
        let slot = self.pin(child, &wire.path).expect(PORT);
        let (atom, long_path) = (
            child.first_atom + wire.atom,
            format!("{}${}", child.path, wire.path),
        );
        let clock = self.input(child, &["clock", "read_clock"]);
        match cell {
            Cell::Register { reset, initial } => {
                let mut next = self.input(child, &["d"]).expect(PORT);
                if let (Some(value), Some(resetting)) = (reset, self.input(child, &["reset"])) {
                    let value = constant(value.clone(), &wire.ty, None, &mut self.run.exprs);
                    next = self.run.exprs.mux(resetting, value, next);
                }
                let (clock, initial) = (clock.expect(PORT), initial.clone());
                let driver = Driver::Register(Register {
                    clock,
                    next,
                    initial,
                });
                self.add_signal(slot, &child.path, atom, driver);
            }
            Cell::Memory {
                address_bits,
                may_collide,
                initial,
            } => {
                let mut port =
                    |names: &[&str], width: usize, absent: u8| match self.input(child, names) {
                        Some(value) => self.run.exprs.slice(value, 0, width),
                        None => self.run.exprs.constant(absent, width),
                    };
                let memory = Memory {
                    address_bits: *address_bits,
                    may_collide: *may_collide,
                    clock: clock.expect(PORT),
                    read_enable: port(&["read_enable"], 1, 1),
                    read_address: port(&["read_address", "address"], *address_bits, 0),
                    write_enable: port(&["write_enable"], 1, 0),
                    write_address: port(&["write_address"], *address_bits, 0),
                    write_data: port(&["write_data"], wire.ty.width(), 0),
                    initial: initial.clone(),
                    name: self.names.claim(&child.path),
                    read_data: self.module.signals.len(),
                };
                self.add_signal(
                    slot,
                    &long_path,
                    atom,
                    Driver::Memory(self.module.memories.len()),
                );
                self.module.memories.push(memory);
            }
            Cell::Table(entries, others) => {
                let address = self.input(child, &["address"]).expect(PORT);
                let exprs = &mut self.run.exprs;
                let value = look_up(
                    entries,
                    others,
                    &wire.ty,
                    address,
                    exprs.width(address),
                    exprs,
                );
                self.add_signal(slot, &long_path, atom, Driver::Logic(value));
            }
            Cell::Property(kind) => {
                let value = self.run.current[slot].expect("undriven inputs are refused");
                let name = self.names.claim(&child.path);
                let holds = self.add_signal(slot, &long_path, atom, Driver::Logic(value));
                self.module.properties.push(Property {
                    name,
                    kind: *kind,
                    holds,
                });
            }
        }
    }
}

/// A tree of muxes on the low `bits` of `address`, over entries in ascending order.
fn look_up(
    entries: &[(usize, BigUint)],
    others: &BigUint,
    ty: &Type,
    address: ExprId,
    bits: usize,
    exprs: &mut Exprs,
) -> ExprId {
    let (Some(bit), false) = (bits.checked_sub(1), entries.is_empty()) else {
        let value = entries.first().map_or(others, |(_, value)| value);
        return constant(value.clone(), ty, None, exprs);
    };
    let is_low = |(at, _): &(usize, BigUint)| at.unbounded_shr(bit as u32) & 1 == 0;
    let (low, high) = entries.split_at(entries.partition_point(is_low));
    let [low, high] = [low, high].map(|half| look_up(half, others, ty, address, bit, exprs));
    let select = exprs.slice(address, bit, 1);
    exprs.mux(select, high, low)
}
