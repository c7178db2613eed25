//! The port by which the operating system sets a node up. It needs no routing.

use uncore_cells::prelude::*;
use uncore_t3d::{NODE_BITS, PartitionSetting, TableEntry};

use crate::{Address, NodeNumber};

/// The numbers to which a node answers. After reset it has none, like a spare.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Identity {
    pub present: Bit,
    pub node: NodeNumber,
    pub partitioned: Bit,
    pub virtual_node: Bits<NODE_BITS>,
    pub partition: PartitionSetting,
}

#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum Order {
    /// Stores `route` as the table's entry for `node`.
    LoadRoute,
    /// Takes `identity`, and empties both caches. The node must have no request under way.
    Identify,
    /// Spoils the parity of the node's next packet.
    Corrupt,
    /// Inverts stored bit `position` of the word at `address` in the memory of `pe`.
    Flip,
}

#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Control {
    pub order: Order,
    pub node: NodeNumber,
    pub route: TableEntry,
    pub identity: Identity,
    pub pe: Bit,
    pub address: Address,
    pub position: Bits<7>,
}
