//! What passes between the caches, the bus and the node's controller.

use uncore_cells::prelude::*;

use crate::{Address, Word};

/// Bits of a word's place in the longest line.
pub const BEAT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Mesi {
    Invalid,
    Shared,
    Exclusive,
    Modified,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState, Packed)]
pub enum Intent {
    Read,
    Write,
    Evict,
}

/// An access that a cache cannot do by itself. It waits until an [`Order`] answers it.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Miss {
    pub address: Address,
    pub cpu: Bits<2>,
    /// It comes from the processor's write buffer.
    pub posted: Bit,
    pub intent: Intent,
}

/// What the bus does to a line. Every action first puts a modified copy back in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState, Packed)]
pub enum Action {
    /// Leaves every copy shared.
    Share,
    /// Leaves no copy.
    Invalidate,
    /// Leaves no copy, and answers a miss that evicts.
    Dismiss,
    /// Answers a miss that reads, in a node that may only read the line.
    Lend,
    /// Answers a miss that reads or writes, in a node that may write the line.
    Give,
}

/// The controller's command to the bus. `Share` and `Invalidate` use only the miss's address.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Order {
    pub miss: Miss,
    pub action: Action,
}

/// One word to or from the node's store: its memory, or its cache of other nodes' lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct StoreAccess {
    pub data: Word,
    pub address: Address,
    pub read: Bit,
    pub write: Bit,
}

/// An access on its way from a port to its cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Access {
    pub data: Word,
    pub address: Address,
    pub intent: Intent,
}

/// What the bus shows every cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Snoop {
    /// The order's line, at the word that is to be supplied next.
    pub address: Address,
    /// The state that the chosen cache gets, and that of any other which has the line.
    pub granted: Mesi,
    pub others: Mesi,
    pub posted: Bit,
    /// Look `address` up.
    pub seize: Bit,
    /// A burst begins in the next cycle, and the word that is to be supplied then.
    pub launch: Bit,
    pub coming_beat: Bits<BEAT>,
}

/// The word that the bus is moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Delivery {
    pub data: Word,
    pub beat: Bits<BEAT>,
}

/// What the bus asks of one cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Duty {
    /// Start no lookup.
    pub held: Bit,
    /// The order brings its line to this cache.
    pub chosen: Bit,
    /// Read a word for the bus.
    pub supply: Bit,
    /// Write the word that is being delivered: with its data if `copy`, and otherwise with that of
    /// the write that missed.
    pub fill: Bit,
    pub copy: Bit,
}

/// What a cache says for one cycle, 2 after `seize`.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Reply {
    /// It has a copy, and is not the chosen one.
    pub shares: Bit,
    /// It has the modified copy.
    pub owns: Bit,
    /// It has something to write back: that copy, or a modified line in the new one's place.
    pub objects: Bit,
}
