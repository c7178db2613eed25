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

/// What the bus shows every cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Snoop {
    pub address: Address,
    pub data: Word,
    pub read_beat: Bits<BEAT>,
    pub fill_beat: Bits<BEAT>,
    /// The state that `commit` gives the chosen cache, and any other that has the line.
    pub granted: Mesi,
    pub others: Mesi,
    pub posted: Bit,
    /// Look `address` up and wait, until `commit`.
    pub seize: Bit,
    /// The chosen cache takes `data`.
    pub fill: Bit,
    /// The chosen cache ends its access.
    pub answer: Bit,
    pub commit: Bit,
}

/// What a cache shows the bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Holding {
    /// The line in the place where the sought one belongs.
    pub line: Address,
    /// In a held cache, zero unless `supplies` is high.
    pub word: Word,
    pub state: Mesi,
    pub present: Bit,
    pub held: Bit,
    pub supplies: Bit,
}
