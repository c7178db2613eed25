//! Physical numbers, and which physical node answers to each logical one.

use crate::{Axis, Grid, Place, Torus};

/// A machine's nodes, and the replacements made so far.
///
/// Physical numbers list the grid's nodes in its order, then the spares, then the gateway.
#[derive(Clone, Debug)]
pub struct Machine {
    grid: Grid,
    spares: usize,
    torus: Torus,
    /// The physical node of each table entry: the logical nodes, then the gateway.
    destinations: Vec<usize>,
    replacements: Vec<Replacement>,
}

/// The logical node `logical` moved from one physical node to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub logical: usize,
    pub failed: usize,
    pub spare: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MachineError {
    #[error("a machine has 1 to {most} nodes along {axis}, not {size}", most = axis.most_nodes())]
    Size { axis: Axis, size: usize },
    #[error("a machine has at most {most} spares, not {0}", most = Machine::MOST_SPARES)]
    Spares(usize),
    #[error("there is no logical node {node}: the nodes are 0 to {last}")]
    Absent { node: usize, last: usize },
    #[error("more failed nodes than spares: none of {spares} is left for node {node} ({place})")]
    NoSpareLeft {
        node: usize,
        place: Place,
        spares: usize,
    },
}

impl Machine {
    /// Few enough that a tag's hop count spans half of any ring, even one that has them all.
    pub const MOST_SPARES: usize = 16;

    pub fn new(grid: Grid, spares: usize, gateway: bool) -> Result<Self, MachineError> {
        if spares > Self::MOST_SPARES {
            return Err(MachineError::Spares(spares));
        }
        let gateway = gateway.then_some(grid.nodes() + spares);
        Ok(Self {
            grid,
            spares,
            torus: Torus::new(grid, spares + gateway.iter().len()),
            destinations: (0..grid.nodes()).chain(gateway).collect(),
            replacements: Vec::new(),
        })
    }

    /// Gives the logical number `node` to the next free spare. If a spare has it already,
    /// that spare is the one that failed. An error changes nothing.
    pub fn replace(&mut self, node: usize) -> Result<Replacement, MachineError> {
        let (last, spares) = (self.grid.nodes() - 1, self.spares);
        let place = self
            .grid
            .place(node)
            .ok_or(MachineError::Absent { node, last })?;
        if self.replacements.len() == spares {
            return Err(MachineError::NoSpareLeft {
                node,
                place,
                spares,
            });
        }
        let spare = self.grid.nodes() + self.replacements.len();
        let failed = std::mem::replace(&mut self.destinations[node], spare);
        let replacement = Replacement {
            logical: node,
            failed,
            spare,
        };
        self.replacements.push(replacement);
        Ok(replacement)
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn spares(&self) -> usize {
        self.spares
    }

    pub fn torus(&self) -> &Torus {
        &self.torus
    }

    pub fn replacements(&self) -> &[Replacement] {
        &self.replacements
    }

    /// The physical node of each table entry: the logical nodes, then the gateway if any.
    pub fn destinations(&self) -> &[usize] {
        &self.destinations
    }

    /// The table entry that leads to a physical node. Free spares and failed nodes have none.
    pub fn logical(&self, physical: usize) -> Option<usize> {
        if self.destinations.get(physical) == Some(&physical) {
            return Some(physical);
        }
        self.destinations.iter().position(|&node| node == physical)
    }

    /// The physical number of a logical PE, which is its leaf of the barrier tree.
    pub fn physical_pe(&self, logical_pe: usize) -> Option<usize> {
        let node = self.destinations[..self.grid.nodes()].get(logical_pe / 2)?;
        Some(2 * node + logical_pe % 2)
    }
}
