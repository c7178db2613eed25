//! What a PE's memory is asked, and what it answers.

use uncore_cells::prelude::*;

use crate::{Address, Word};

#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum Action {
    Read,
    Write,
    /// A read and then a write, with nothing between them.
    Swap,
    /// Inverts the stored bit whose number is in `word`.
    Flip,
}

/// Who gets the word that an access reads.
#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum Reader {
    Nobody,
    Processor,
    Network,
    BltData,
    BltIndex,
}

/// An access to one word.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct MemoryOp {
    pub action: Action,
    pub reader: Reader,
    pub address: Address,
    pub word: Word,
}

/// A word that was read. The flag of its [`Reader`] is high for one cycle.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Fetched {
    pub processor: Bit,
    pub network: Bit,
    pub blt_data: Bit,
    pub blt_index: Bit,
    pub failed: Bit,
    pub word: Word,
}

/// A write that is about to reach memory, for whatever keeps copies.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Snoop {
    pub writes: Bit,
    pub address: Address,
}
