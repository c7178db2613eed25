//! Which modules are units, and where everything lives in a unit's frame.
//!
//! A frame holds, in order: the registers of the unit and of all that it inlines; their next
//! values; its inputs; the *extras*, which are memory pointers, property flags and the frames
//! of the units below; and lastly its caches and the bits that say what has to run.

use std::ops::Range;

use crate::netlist::{Driver, Module, Netlist, Role, SignalId};
use crate::{Error, Result};

/// The size of the vectors in which registers are committed.
pub const CHUNK: usize = 16;
/// A module is inlined while its repeats in any one parent add up to fewer operations than
/// this. Inlined code runs faster, but takes longer to compile and crowds the cache.
const MOST_INLINED: usize = 2000;
/// It is also inlined if it has too few operations to pay for a call, or for its inputs.
const SMALLEST_UNIT: usize = 400;
const OPERATIONS_PER_INPUT: usize = 6;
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
    /// The most instances of each module that any one parent has.
    pub siblings: Vec<usize>,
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
    /// Set once the unit is planned.
    frame_size: usize,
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
    pub fn new(netlist: &Netlist) -> Self {
        let mut siblings = vec![0; netlist.modules.len()];
        for module in &netlist.modules {
            let mut children: Vec<usize> =
                module.instances.iter().map(|child| child.module).collect();
            children.sort_unstable();
            for same in children.chunk_by(|a, b| a == b) {
                siblings[same[0]] = same.len().max(siblings[same[0]]);
            }
        }
        Self {
            siblings,
            modules: Vec::new(),
        }
    }

    /// Lays out the next module, and returns whether it is a unit.
    pub fn add(&mut self, module: &Module) -> bool {
        let mut layout = ModuleLayout::new(module, &self.modules);
        let inputs = module
            .ports()
            .filter(|(_, port)| port.role == Role::Input)
            .count();
        let repeats = self.siblings[self.modules.len()].checked_sub(1);
        layout.is_unit = repeats.is_none_or(|repeats| {
            repeats * layout.operations >= MOST_INLINED
                && layout.operations > SMALLEST_UNIT.max(OPERATIONS_PER_INPUT * inputs)
                && layout.state.size + layout.extras.size > 0
        });
        let is_unit = layout.is_unit;
        self.modules.push(layout);
        is_unit
    }

    /// Gives the latest module, a unit, the size of its whole frame.
    pub fn close(&mut self, frame_size: usize) {
        let unit = self.modules.last_mut().expect("a unit was added");
        unit.frame_size = frame_size;
    }

    pub fn check_size(frame_size: usize) -> Result<()> {
        if frame_size > LARGEST_FRAME {
            return Err(Error::Compile("it has over 2 GB of registers".to_owned()));
        }
        Ok(())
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
                        size: child.frame_size,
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

    pub fn input_bytes(&self) -> Range<usize> {
        2 * self.state_size()..2 * self.state_size() + self.inputs.size
    }

    pub fn input(&self, port: SignalId, width: usize) -> Cell {
        Cell::new(self.input_bytes().start + self.signals[port], width)
    }

    pub fn extra_bytes(&self) -> Range<usize> {
        let start = self.input_bytes().end.next_multiple_of(CHUNK);
        start..(start + self.extras.size).next_multiple_of(CHUNK)
    }
}
