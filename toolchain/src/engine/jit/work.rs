//! What a unit has to do in a cycle, gathered from it and from all that it inlines.

use rustc_hash::FxHashMap;

use super::flatten::{Flat, Scope};
use super::layout::{Cell, Layout};
use super::narrow;
use crate::netlist::{
    Driver, ExprId, Exprs, Instance, Memory, ModuleId, Netlist, Node, PropertyKind, Role, SignalId,
    Type,
};

/// An instance with fewer operations than this is run or skipped with its parent.
const SMALLEST_GROUP: usize = 40;
/// But this many of one module are each a group, so that they can share a loop.
const MANY_SIBLINGS: usize = 32;

/// A unit's taps, which are the words of its frame from `first` on.
#[derive(Default)]
pub struct TapTable {
    pub first: usize,
    pub count: usize,
    /// The taps of a signal's words, by how many of the unit's instances come before its own.
    pub of_signal: FxHashMap<(usize, SignalId), Vec<usize>>,
}

impl TapTable {
    pub fn offset(&self, tap: usize) -> usize {
        self.first + 8 * tap
    }
}

#[derive(Default)]
pub struct Work {
    pub exprs: Exprs,
    pub groups: Vec<Group>,
    /// The inputs of the units below, by the value that drives them.
    pub drives: Vec<Update>,
    pub calls: Vec<Call>,
    /// The offsets of the registers that the unit's parent can read.
    pub visible: Vec<usize>,
    /// The instance that holds each value that is read, by its offset.
    pub holders: FxHashMap<usize, Scope>,
    /// The offset of the unit's `reset` input.
    pub reset: Option<usize>,
    pub taps: TapTable,
}

/// Work that is run or skipped as one.
#[derive(Default)]
pub struct Group {
    pub updates: Vec<Update>,
    pub accesses: Vec<Access>,
    operations: usize,
}

/// An effect that depends on one value, so that a choice of value can become a branch.
#[derive(Clone)]
pub struct Update {
    pub target: Target,
    pub value: ExprId,
    /// The value for which there is nothing to do.
    pub idle: Option<ExprId>,
}

#[derive(Clone)]
pub enum Target {
    /// A word of a register. The value goes to its copy until the commit.
    Register(Cell),
    /// Cells that always hold the value: a cache, a tap, or inputs of the units below.
    Wires(Vec<Cell>),
    /// The flag to raise if the value is 0.
    Property(usize),
    /// A word in a watch's buffer.
    Report(usize),
}

/// A port of the memory whose address is in `pointer`.
#[derive(Clone)]
pub struct Access {
    pub pointer: Cell,
    pub enable: ExprId,
    pub address: ExprId,
    /// The register of read data.
    pub data: Cell,
    /// The words to write; none for a read.
    pub words: Vec<ExprId>,
}

pub struct Call {
    pub module: ModuleId,
    pub frame: usize,
}

impl Work {
    /// Moves to other expressions, in which each old one has the id that `new` gives.
    pub fn rename(&mut self, exprs: Exprs, new: &[ExprId]) {
        self.groups.iter_mut().for_each(|group| group.rename(new));
        self.drives.iter_mut().for_each(|drive| drive.rename(new));
        self.exprs = exprs;
    }
}

impl Group {
    pub fn of(updates: Vec<Update>) -> Self {
        Self {
            updates,
            ..Self::default()
        }
    }

    pub fn roots(&self) -> impl Iterator<Item = ExprId> {
        let ports = self.accesses.iter();
        let ports = ports.flat_map(|port| {
            [port.enable, port.address]
                .into_iter()
                .chain(port.words.iter().copied())
        });
        self.updates.iter().map(|update| update.value).chain(ports)
    }

    pub fn rename(&mut self, new: &[ExprId]) {
        self.updates
            .iter_mut()
            .for_each(|update| update.rename(new));
        for port in &mut self.accesses {
            let roots = [&mut port.enable, &mut port.address]
                .into_iter()
                .chain(&mut port.words);
            roots.for_each(|root| *root = new[*root]);
        }
    }

    /// The registers that it may change.
    pub fn registers(&self) -> impl Iterator<Item = Cell> {
        let updated = self
            .updates
            .iter()
            .filter_map(|update| match update.target {
                Target::Register(cell) => Some(cell),
                _ => None,
            });
        updated.chain(self.accesses.iter().flat_map(|port| port.data.words()))
    }
}

impl Update {
    pub fn rename(&mut self, new: &[ExprId]) {
        self.value = new[self.value];
        self.idle = self.idle.map(|idle| new[idle]);
    }
}

/// `tapped` has the signals of each module that are traced.
pub fn gather(
    netlist: &Netlist,
    layout: &Layout,
    tapped: &[Vec<SignalId>],
    unit: ModuleId,
) -> Work {
    let mut gatherer = Gatherer {
        netlist,
        layout,
        flat: Flat::new(netlist, layout, unit),
        work: Work {
            taps: TapTable {
                first: layout.modules[unit].extra_bytes().end,
                ..TapTable::default()
            },
            ..Work::default()
        },
        tapped,
        gathered: 0,
        tap_of: FxHashMap::default(),
        drive_of: FxHashMap::default(),
    };
    let rest = gatherer.gather(0);
    let Gatherer {
        mut flat, mut work, ..
    } = gatherer;
    work.groups.push(rest);
    work.groups.retain(|group| group.roots().next().is_some());

    let module = &netlist.modules[unit];
    let outputs = module
        .ports()
        .filter(|(_, port)| port.role == Role::Output && unit != netlist.top_id());
    let outputs: Vec<ExprId> = outputs.map(|(port, _)| flat.signal(0, port)).collect();
    let (read, inputs) = (
        flat.exprs.reachable(outputs),
        layout.modules[unit].input_bytes(),
    );
    for id in flat.exprs.ids().filter(|&id| read[id]) {
        if let Node::Signal(offset) = *flat.exprs.node(id)
            && !inputs.contains(&offset)
        {
            work.visible.push(offset);
        }
    }
    work.reset = module
        .reset
        .map(|reset| layout.modules[unit].input(reset, 1).offset);
    Work {
        exprs: flat.exprs,
        holders: flat.holders,
        ..work
    }
}

struct Gatherer<'a> {
    netlist: &'a Netlist,
    layout: &'a Layout,
    flat: Flat<'a>,
    work: Work,
    tapped: &'a [Vec<SignalId>],
    /// How many instances have been begun.
    gathered: usize,
    tap_of: FxHashMap<ExprId, usize>,
    drive_of: FxHashMap<ExprId, usize>,
}

impl Gatherer<'_> {
    fn words(&mut self, scope: Scope, value: ExprId) -> Vec<ExprId> {
        let value = self.flat.expr(scope, value);
        narrow::words(&mut self.flat.exprs, value)
    }

    /// Returns the work of an instance, less that which has become groups of its own.
    fn gather(&mut self, scope: Scope) -> Group {
        let (layout, site) = (self.layout, self.flat.site(scope));
        let module = &self.netlist.modules[site.module];
        let mut group = Group::of(self.taps(scope, site.module));
        for (id, signal) in module.signals.iter().enumerate() {
            if let Driver::Register(register) = &signal.driver {
                let cells = site.register(layout, id, signal.width()).words();
                for (cell, value) in cells.zip(self.words(scope, register.next)) {
                    let idle = Some(self.flat.exprs.signal(cell.offset, cell.width));
                    group.updates.push(Update {
                        target: Target::Register(cell),
                        value,
                        idle,
                    });
                }
            }
        }
        for (index, property) in module.properties.iter().enumerate() {
            if property.kind != PropertyKind::Cover {
                let holds = self.flat.exprs.constant(1_u8, 1);
                let mut value = self.flat.signal(scope, property.holds);
                if let Some(reset) = module.reset {
                    let reset = self.flat.signal(scope, reset);
                    value = self.flat.exprs.mux(reset, holds, value);
                }
                let target = Target::Property(site.property_flag(layout, index));
                group.updates.push(Update {
                    target,
                    value,
                    idle: Some(holds),
                });
            }
        }
        for (index, memory) in module.memories.iter().enumerate() {
            group.accesses.extend(self.accesses(scope, index, memory));
        }
        if group.roots().next().is_some() {
            group.operations = module.exprs.ids().len();
        }
        for (index, instance) in module.instances.iter().enumerate() {
            let child = self.flat.child(scope, index);
            if let Some(frame) = self.flat.site(child).frame {
                self.unit(scope, instance, frame);
                continue;
            }
            let inner = self.gather(child);
            let is_one_of_many = layout.siblings[instance.module] >= MANY_SIBLINGS;
            if inner.operations >= SMALLEST_GROUP || is_one_of_many {
                self.work.groups.push(inner);
            } else {
                group.updates.extend(inner.updates);
                group.accesses.extend(inner.accesses);
                group.operations += inner.operations;
            }
        }
        group
    }

    /// Gives each traced word of an instance a tap, and returns the updates of the new ones.
    fn taps(&mut self, scope: Scope, module: ModuleId) -> Vec<Update> {
        let mut updates = Vec::new();
        for &signal in &self.tapped[module] {
            let value = self.flat.signal(scope, signal);
            let words = narrow::words(&mut self.flat.exprs, value);
            let tap = |value: ExprId| {
                *self.tap_of.entry(value).or_insert_with(|| {
                    let taps = &mut self.work.taps;
                    let cell = Cell::new(taps.offset(taps.count), self.flat.exprs.width(value));
                    updates.push(Update {
                        target: Target::Wires(vec![cell]),
                        value,
                        idle: None,
                    });
                    taps.count += 1;
                    taps.count - 1
                })
            };
            let taps = words.into_iter().map(tap).collect();
            (self.work.taps.of_signal).insert((self.gathered, signal), taps);
        }
        self.gathered += 1;
        updates
    }

    /// A memory's read, and then its write.
    fn accesses(&mut self, scope: Scope, index: usize, memory: &Memory) -> [Access; 2] {
        let (layout, site) = (self.layout, self.flat.site(scope));
        let width = self.netlist.modules[site.module].signals[memory.read_data].width();
        let written = self.words(scope, memory.write_data);
        let read = (memory.read_enable, memory.read_address, Vec::new());
        [read, (memory.write_enable, memory.write_address, written)].map(
            |(enable, address, words)| Access {
                pointer: site.memory(layout, index),
                enable: self.flat.expr(scope, enable),
                address: self.flat.expr(scope, address),
                data: site.register(layout, memory.read_data, width),
                words,
            },
        )
    }

    fn unit(&mut self, scope: Scope, instance: &Instance, frame: usize) {
        for &(port, value) in &instance.inputs {
            let signal = &self.netlist.modules[instance.module].signals[port];
            if signal.ty == Type::Clock {
                continue;
            }
            let input = self.layout.modules[instance.module].input(port, signal.width());
            for (cell, value) in input.moved(frame).words().zip(self.words(scope, value)) {
                let drives = &mut self.work.drives;
                let index = *self.drive_of.entry(value).or_insert(drives.len());
                match drives.get_mut(index) {
                    Some(Update {
                        target: Target::Wires(cells),
                        ..
                    }) => cells.push(cell),
                    _ => drives.push(Update {
                        target: Target::Wires(vec![cell]),
                        value,
                        idle: None,
                    }),
                }
            }
        }
        self.work.calls.push(Call {
            module: instance.module,
            frame,
        });
    }
}
