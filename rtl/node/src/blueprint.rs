//! What a machine is built from.

use uncore_barrier::TreeShape;
use uncore_memory::Storage;
use uncore_t3d::Machine;

use crate::MemoryMap;

#[derive(Clone, Debug)]
pub struct Blueprint {
    pub machine: Machine,
    pub map: MemoryMap,
    pub storage: Storage,
    /// The inputs of each of the barrier tree's gates: 2, 4 or 8.
    pub radix: usize,
}

impl Blueprint {
    /// The physical nodes that have PEs: all but the gateway.
    pub fn nodes(&self) -> usize {
        self.machine.grid().nodes() + self.machine.spares()
    }

    /// The sets of SDRAM pins on `nodes` nodes.
    pub(crate) fn sdram_ports(&self, nodes: usize) -> usize {
        2 * nodes * usize::from(self.storage == Storage::Sdram)
    }

    /// The barrier tree, whose leaves are the physical PEs.
    ///
    /// # Panics
    /// If `radix` is not 2, 4 or 8.
    pub fn tree(&self) -> TreeShape {
        TreeShape::new(2 * self.nodes(), self.radix).expect("the radix is 2, 4 or 8")
    }
}
