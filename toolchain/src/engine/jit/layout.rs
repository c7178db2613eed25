//! Which modules are units, and where everything lives in a unit's frame.
//!
//! A frame holds, in order: the registers of the unit and of all that it inlines; their next
//! values; a flag; its inputs; and the *extras*, which are memory pointers, property flags
//! and the frames of the units below.

use crate::netlist::{Driver, Module, Netlist, Role, SignalId};
use crate::{Error, Result};

/// The size of the vectors in which registers are committed.
pub const CHUNK: usize = 16;
/// Below this many operations, a call and its copied inputs cost more than skipping saves.
const SMALLEST_UNIT: usize = 96;
/// A module with this many instances in one parent is a unit at any size, to bound the code.
const MANY_INSTANCES: usize = 64;
/// Offsets must fit an instruction's displacement.
const LARGEST_FRAME: usize = i32::MAX as usize;

/// A value in memory, in words of up to 64 bits, the lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub offset: usize,
    pub width: usize,
}

impl Cell {
    pub fn new(offset: usize, width: usize) -> Self {
        Self { offset, width }
    }

    pub fn size(self) -> usize {
        match self.width {
            ..=64 => self.width.div_ceil(8).next_power_of_two(),
            _ => 8 * self.width.div_ceil(64),
        }
    }

    pub fn moved(self, by: usize) -> Self {
        Self::new(self.offset + by, self.width)
    }

    pub fn words(self) -> impl Iterator<Item = Self> {
        let word = move |low: usize| Self::new(self.offset + low / 8, (self.width - low).min(64));
        (0..self.width).step_by(64).map(word)
    }
}

pub struct Layout {
    pub modules: Vec<ModuleLayout>,
}

#[derive(Default)]
pub struct ModuleLayout {
    pub is_unit: bool,
    operations: usize,
    state: Extent,
    inputs: Extent,
    extras: Extent,
    /// A register's offset in the state, or an input's among the inputs.
    pub signals: Vec<usize>,
    /// Each instance's offsets in the state and in the extras.
    pub instances: Vec<(usize, usize)>,
    pub memories: usize,
    pub properties: usize,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    size: usize,
    alignment: usize,
}

impl Extent {
    fn of(size: usize) -> Self {
        let alignment = size.min(8);
        Self { size, alignment }
    }

    /// Places parts, the most aligned first, and gives each one's offset to its receiver.
    fn pack(mut parts: Vec<(Self, &mut usize)>) -> Self {
        parts.sort_by_key(|(part, _)| std::cmp::Reverse(part.alignment));
        let mut whole = Self::default();
        for (part, offset) in parts {
            *offset = whole.size.next_multiple_of(part.alignment.max(1));
            whole.size = *offset + part.size;
            whole.alignment = whole.alignment.max(part.alignment);
        }
        whole
    }
}

impl Layout {
    pub fn new(netlist: &Netlist) -> Result<Self> {
        let mut most_instances = vec![0; netlist.modules.len()];
        for module in &netlist.modules {
            let mut children: Vec<usize> =
                module.instances.iter().map(|child| child.module).collect();
            children.sort_unstable();
            for same in children.chunk_by(|a, b| a == b) {
                most_instances[same[0]] = same.len().max(most_instances[same[0]]);
            }
        }
        let mut modules: Vec<ModuleLayout> = Vec::new();
        for (id, module) in netlist.modules.iter().enumerate() {
            let mut layout = ModuleLayout::new(module, &modules);
            let worth_a_call =
                layout.operations >= SMALLEST_UNIT || most_instances[id] >= MANY_INSTANCES;
            let has_work = layout.state.size + layout.extras.size > 0;
            layout.is_unit = id == netlist.top_id() || (worth_a_call && has_work);
            if layout.frame_size() > LARGEST_FRAME {
                return Err(Error::Compile(format!(
                    "`{}` has over 2 GB of registers",
                    module.name
                )));
            }
            modules.push(layout);
        }
        Ok(Self { modules })
    }
}

impl ModuleLayout {
    fn new(module: &Module, earlier: &[Self]) -> Self {
        let mut layout = Self {
            operations: module.exprs.ids().len(),
            signals: vec![0; module.signals.len()],
            instances: vec![(0, 0); module.instances.len()],
            ..Self::default()
        };
        let (mut state, mut inputs) = (Vec::new(), Vec::new());
        for (signal, offset) in module.signals.iter().zip(&mut layout.signals) {
            let part = (Extent::of(Cell::new(0, signal.width()).size()), offset);
            if matches!(signal.driver, Driver::Register(_) | Driver::Memory(_)) {
                state.push(part);
            } else if signal.role == Role::Input {
                inputs.push(part);
            }
        }
        let flags = Extent {
            size: module.properties.len(),
            alignment: 1,
        };
        let mut extras = vec![
            (Extent::of(8 * module.memories.len()), &mut layout.memories),
            (flags, &mut layout.properties),
        ];
        for (instance, (in_state, in_extras)) in module.instances.iter().zip(&mut layout.instances)
        {
            let child = &earlier[instance.module];
            if child.is_unit {
                extras.push((
                    Extent {
                        size: child.frame_size(),
                        alignment: CHUNK,
                    },
                    in_extras,
                ));
            } else {
                layout.operations += child.operations;
                state.push((child.state, in_state));
                extras.push((child.extras, in_extras));
            }
        }
        layout.state = Extent::pack(state);
        layout.inputs = Extent::pack(inputs);
        layout.extras = Extent::pack(extras);
        layout
    }

    /// The size of the registers, which is also the distance to their next values.
    pub fn state_size(&self) -> usize {
        self.state.size.next_multiple_of(CHUNK)
    }

    /// The byte that says whether the unit, or one below it, changed in the last cycle.
    pub fn changed_flag(&self) -> usize {
        2 * self.state_size()
    }

    pub fn input(&self, port: SignalId, width: usize) -> Cell {
        Cell::new(self.changed_flag() + 8 + self.signals[port], width)
    }

    pub fn extras_start(&self) -> usize {
        (self.changed_flag() + 8 + self.inputs.size).next_multiple_of(CHUNK)
    }

    pub fn frame_size(&self) -> usize {
        (self.extras_start() + self.extras.size).next_multiple_of(CHUNK)
    }
}
