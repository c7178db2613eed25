//! Logical numbers: places in the grid of working nodes.

use std::fmt;

use crate::MachineError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    /// In the order of routing, and of the bits in a number from the lowest up.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The most bits that a coordinate has.
    pub const fn most_bits(self) -> usize {
        match self {
            Self::X | Self::Z => 3,
            Self::Y => 4,
        }
    }

    /// The most nodes along this axis.
    pub const fn most_nodes(self) -> usize {
        1 << self.most_bits()
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

/// The coordinates of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub x: usize,
    pub y: usize,
    pub z: usize,
}

impl Place {
    pub fn along(self, axis: Axis) -> usize {
        [self.x, self.y, self.z][axis as usize]
    }

    pub fn from_fn(coordinate: impl FnMut(Axis) -> usize) -> Self {
        let [x, y, z] = Axis::ALL.map(coordinate);
        Self { x, y, z }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Z={} Y={} X={}", self.z, self.y, self.x)
    }
}

/// A box of nodes, numbered X + x·(Y + y·Z). A PE's number is twice its node's, plus one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    size: [usize; 3],
}

impl Grid {
    pub fn new(x: usize, y: usize, z: usize) -> Result<Self, MachineError> {
        let grid = Self { size: [x, y, z] };
        for axis in Axis::ALL {
            let size = grid.size(axis);
            if !(1..=axis.most_nodes()).contains(&size) {
                return Err(MachineError::Size { axis, size });
            }
        }
        Ok(grid)
    }

    pub fn size(self, axis: Axis) -> usize {
        self.size[axis as usize]
    }

    pub fn nodes(self) -> usize {
        self.size.iter().product()
    }

    /// How much a node's number grows with one step along `axis`.
    pub fn stride(self, axis: Axis) -> usize {
        self.size[..axis as usize].iter().product()
    }

    /// The number of the node at `place`, if the grid has one there.
    pub fn number(self, place: Place) -> Option<usize> {
        let part = |axis| {
            let coordinate = place.along(axis);
            (coordinate < self.size(axis)).then(|| coordinate * self.stride(axis))
        };
        Axis::ALL.into_iter().map(part).sum()
    }

    /// The place of `node`, if the grid has that many.
    pub fn place(self, node: usize) -> Option<Place> {
        let coordinate = |axis| node / self.stride(axis) % self.size(axis);
        (node < self.nodes()).then(|| Place::from_fn(coordinate))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.size;
        write!(f, "{x} x {y} x {z}")
    }
}
