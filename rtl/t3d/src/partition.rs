//! Virtual numbers: places in an application's partition.

use uncore_cells::prelude::ToBits;

use crate::{Axis, Grid, PartitionSetting, Place};

/// How a virtual node number's bits are shared out among X, Y and Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    bits: [usize; 3],
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PartitionError {
    #[error("a virtual number has 0 to {most} bits for {axis}, not {bits}", most = axis.most_bits())]
    TooManyBits { axis: Axis, bits: usize },
    #[error("a virtual node number needs at least one bit")]
    NoBits,
    #[error("{nodes} nodes from {axis}={origin} do not fit: the machine has {size} along {axis}")]
    Overhangs {
        axis: Axis,
        origin: usize,
        nodes: usize,
        size: usize,
    },
}

impl Shape {
    pub fn new(x_bits: usize, y_bits: usize, z_bits: usize) -> Result<Self, PartitionError> {
        let bits = [x_bits, y_bits, z_bits];
        for (axis, bits) in Axis::ALL.into_iter().zip(bits) {
            if bits > axis.most_bits() {
                return Err(PartitionError::TooManyBits { axis, bits });
            }
        }
        if bits == [0; 3] {
            return Err(PartitionError::NoBits);
        }
        Ok(Self { bits })
    }

    /// Every shape whose node number has `bits` bits.
    pub fn all(bits: usize) -> impl Iterator<Item = Self> {
        let pairs =
            (0..=Axis::X.most_bits()).flat_map(|x| (0..=Axis::Y.most_bits()).map(move |y| (x, y)));
        pairs.filter_map(move |(x, y)| Self::new(x, y, bits.checked_sub(x + y)?).ok())
    }

    pub fn bits(self, axis: Axis) -> usize {
        self.bits[axis as usize]
    }

    /// The grid of virtual places and numbers.
    pub fn grid(self) -> Grid {
        let [x, y, z] = self.bits.map(|bits| 1 << bits);
        Grid::new(x, y, z).expect("a shape has no more bits than a coordinate")
    }
}

/// A box of a machine's logical nodes. Its origin need not be aligned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Partition {
    machine: Grid,
    origin: Place,
    shape: Shape,
}

impl Partition {
    pub fn new(machine: Grid, origin: Place, shape: Shape) -> Result<Self, PartitionError> {
        for axis in Axis::ALL {
            let (origin, nodes) = (origin.along(axis), shape.grid().size(axis));
            let size = machine.size(axis);
            if origin.saturating_add(nodes) > size {
                return Err(PartitionError::Overhangs {
                    axis,
                    origin,
                    nodes,
                    size,
                });
            }
        }
        Ok(Self {
            machine,
            origin,
            shape,
        })
    }

    /// The logical number of a virtual PE, unless it is outside the partition.
    pub fn logical_pe(self, virtual_pe: usize) -> Option<usize> {
        let inside = self.shape.grid().place(virtual_pe / 2)?;
        let place = Place::from_fn(|axis| self.origin.along(axis) + inside.along(axis));
        Some(2 * self.machine.number(place)? + virtual_pe % 2)
    }

    /// The logical numbers of its PEs, in the order of their virtual numbers.
    pub fn pes(self) -> impl Iterator<Item = usize> {
        (0..).map_while(move |virtual_pe| self.logical_pe(virtual_pe))
    }

    /// What the translator needs to know of it.
    pub fn setting(self) -> PartitionSetting {
        PartitionSetting {
            x: self.origin.x.to_bits(),
            y: self.origin.y.to_bits(),
            z: self.origin.z.to_bits(),
            x_bits: self.shape.bits(Axis::X).to_bits(),
            y_bits: self.shape.bits(Axis::Y).to_bits(),
            z_bits: self.shape.bits(Axis::Z).to_bits(),
        }
    }
}
