//! What a processor asks of its port.

use uncore_cells::prelude::*;

/// Bits of a word's place in its home's memory: 4 GB of 32-bit words.
pub const OFFSET: usize = 30;
/// Bits of a home's number.
pub const HOME: usize = 6;
pub const ADDRESS: usize = HOME + OFFSET;

/// A word's address: its home above its offset.
pub type Address = Bits<ADDRESS>;
pub type Word = Bits<32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState, Packed)]
pub enum Operation {
    Read,
    Write,
    Swap,
    /// Makes the processor's node give up the line.
    Evict,
    /// Waits for the processor's earlier writes.
    Fence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Request {
    pub data: Word,
    pub address: Address,
    pub operation: Operation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Response {
    /// The word that a read or a swap found, and otherwise zero.
    pub data: Word,
    /// The machine has no such address, and did nothing.
    pub error: Bit,
}
