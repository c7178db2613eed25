//! What travels on the ring. A message is sent from its highest byte down.

use uncore_cells::prelude::*;

/// Bits of a ring address. In a header the opcode lies above them, and in a target the cluster.
pub const NODE_BITS: usize = 5;
/// Where an interrupt's address holds its target, above the vector.
pub const TARGET_AT: usize = 8;
/// Where a repeated interrupt's address holds the batch that it was given.
pub const BATCH_AT: usize = 15;

/// What a ring element holds. With nothing to carry it is all zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Symbol {
    pub byte: Bits<8>,
    pub header: Bit,
}

/// The addressee removes the messages whose opcode has a clear top bit, and the owner of the
/// session removes the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState, Packed)]
pub enum Opcode {
    /// No message at all.
    Silence,
    /// 2 address bytes follow.
    Read,
    /// 2 address and 4 data bytes follow.
    Interrupt,
    /// An interrupt that has been refused before.
    Repeat,
    /// 2 address and 4 data bytes follow.
    Write,
    /// The reply to a read: 4 data bytes follow.
    Data,
    /// Refuses an interrupt for now. The destination field holds a batch.
    Retry,
    /// Rejects a read or an interrupt for good.
    Error,
}

/// The first byte of a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Header {
    pub destination: Bits<NODE_BITS>,
    pub opcode: Opcode,
}

/// A header and the most that can follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Message {
    pub data: Bits<32>,
    pub address: Bits<16>,
    pub destination: Bits<NODE_BITS>,
    pub opcode: Opcode,
}
