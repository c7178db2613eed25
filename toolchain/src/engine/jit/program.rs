//! What one compiled function has to do, before any order is chosen.

use std::borrow::Cow;

use super::flatten::{Flat, Scope};
use super::layout::{Cell, Layout};
use super::narrow;
use crate::netlist::{Driver, ExprId, Exprs, ModuleId, Netlist, PropertyKind, Type};

#[derive(Default)]
pub struct Program<'a> {
    pub exprs: Cow<'a, Exprs>,
    pub updates: Vec<Update>,
    pub effects: Vec<Effect>,
    pub calls: Vec<Call>,
    /// The size of the registers to commit at the end.
    pub state_size: usize,
}

/// An effect that depends on one value, so that a choice of value can become a branch.
#[derive(Clone, Copy)]
pub struct Update {
    pub target: Target,
    pub value: ExprId,
    /// The value for which there is nothing to do.
    pub idle: ExprId,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// The next value of a register's word.
    Next(Cell),
    /// The flag to raise if the value is 0.
    Property(usize),
}

#[derive(Clone)]
pub enum Effect {
    /// Drives the inputs of a unit below, and raises its flag if any of them changes.
    Drive {
        flag: usize,
        inputs: Vec<(Cell, ExprId)>,
    },
    /// Reads, then writes, a memory whose address is in `pointer`.
    Read { memory: Port, next: Cell },
    Write {
        memory: Port,
        words: Vec<ExprId>,
        width: usize,
    },
    /// Puts a word in a watch's buffer.
    Report(usize, ExprId),
}

#[derive(Clone, Copy)]
pub struct Port {
    pub pointer: Cell,
    pub enable: ExprId,
    pub address: ExprId,
}

pub struct Call {
    pub module: ModuleId,
    pub frame: usize,
    pub flag: usize,
}

pub fn of_watch<'a>(exprs: &'a Exprs, words: &[(usize, ExprId)]) -> Program<'a> {
    Program {
        exprs: Cow::Borrowed(exprs),
        effects: words
            .iter()
            .map(|&(index, value)| Effect::Report(index, value))
            .collect(),
        ..Program::default()
    }
}

pub fn of_unit(netlist: &Netlist, layout: &Layout, unit: ModuleId) -> Program<'static> {
    let mut gatherer = Gatherer {
        netlist,
        layout,
        flat: Flat::new(netlist, layout, unit),
        program: Program::default(),
    };
    gatherer.gather(0);
    Program {
        exprs: Cow::Owned(gatherer.flat.exprs),
        state_size: layout.modules[unit].state_size(),
        ..gatherer.program
    }
}

struct Gatherer<'a> {
    netlist: &'a Netlist,
    layout: &'a Layout,
    flat: Flat<'a>,
    program: Program<'static>,
}

impl Gatherer<'_> {
    fn words(&mut self, scope: Scope, value: ExprId) -> Vec<ExprId> {
        let value = self.flat.expr(scope, value);
        narrow::words(&mut self.flat.exprs, value)
    }

    /// Adds the work of an inlined instance, or of the unit itself.
    fn gather(&mut self, scope: Scope) {
        let (layout, site) = (self.layout, self.flat.site(scope));
        let module = &self.netlist.modules[site.module];
        for (id, signal) in module.signals.iter().enumerate() {
            if let Driver::Register(register) = &signal.driver {
                let cells = site.register(layout, id, signal.width()).words();
                for (cell, value) in cells.zip(self.words(scope, register.next)) {
                    let idle = self.flat.exprs.signal(cell.offset, cell.width);
                    let target = Target::Next(cell.moved(site.next));
                    self.program.updates.push(Update {
                        target,
                        value,
                        idle,
                    });
                }
            }
        }
        for (index, property) in module.properties.iter().enumerate() {
            if property.kind != PropertyKind::Cover {
                let idle = self.flat.exprs.constant(1_u8, 1);
                let mut value = self.flat.signal(scope, property.holds);
                if let Some(reset) = module.reset {
                    let reset = self.flat.signal(scope, reset);
                    value = self.flat.exprs.mux(reset, idle, value);
                }
                let target = Target::Property(site.property_flag(layout, index));
                self.program.updates.push(Update {
                    target,
                    value,
                    idle,
                });
            }
        }
        for (index, memory) in module.memories.iter().enumerate() {
            let width = module.signals[memory.read_data].width();
            let mut port = |enable, address| Port {
                pointer: site.memory(layout, index),
                enable: self.flat.expr(scope, enable),
                address: self.flat.expr(scope, address),
            };
            let read = port(memory.read_enable, memory.read_address);
            let write = port(memory.write_enable, memory.write_address);
            let next = site
                .register(layout, memory.read_data, width)
                .moved(site.next);
            let words = self.words(scope, memory.write_data);
            self.program.effects.extend([
                Effect::Read { memory: read, next },
                Effect::Write {
                    memory: write,
                    words,
                    width,
                },
            ]);
        }
        for (index, instance) in module.instances.iter().enumerate() {
            let child = self.flat.child(scope, index);
            let Some(frame) = self.flat.site(child).frame else {
                self.gather(child);
                continue;
            };
            let unit = &layout.modules[instance.module];
            let mut inputs = Vec::new();
            for &(port, value) in &instance.inputs {
                let signal = &self.netlist.modules[instance.module].signals[port];
                if signal.ty != Type::Clock {
                    let cells = unit.input(port, signal.width()).moved(frame).words();
                    inputs.extend(cells.zip(self.words(scope, value)));
                }
            }
            let flag = frame + unit.changed_flag();
            self.program.effects.push(Effect::Drive { flag, inputs });
            self.program.calls.push(Call {
                module: instance.module,
                frame,
                flag,
            });
        }
    }
}
