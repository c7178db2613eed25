//! What a link carries, and the format of its packets.
//!
//! A packet is target, command, source, control, three symbols of offset, data and a CRC. An
//! echo is target, command, source and a CRC. The flag is high on all symbols but the last.

use uncore_cells::prelude::*;

pub const HEADER_SYMBOLS: usize = 7;
/// The data bytes for each value of the command's size field.
pub const DATA_BYTES: [usize; 4] = [0, 16, 64, 256];

// The command's low 8 bits and its size are the user's, and the link fills in the rest.
/// Where the 2-bit size field begins.
pub const SIZE: usize = 8;
/// The bit that alternates from packet to packet, for one slot and target.
pub const SEQUENCE: usize = 10;
/// Where the sender's 3-bit slot number begins. Responses have the odd slots.
pub const SLOT: usize = 11;
pub const BUSY: usize = 14;
pub const ECHO: usize = 15;
/// Where an idle symbol's count begins: how many more nodes must hold their packets back.
pub const HOPS: u64 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Symbol {
    pub data: Bits<16>,
    /// More of the packet follows.
    pub flag: Bit,
}

/// A stage of a pipeline that never stalls. `first` is low unless `valid` is high.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Stage {
    pub data: Bits<16>,
    pub flag: Bit,
    pub first: Bit,
    pub valid: Bit,
}

/// An echo that has arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Receipt {
    pub source: Bits<6>,
    pub slot: Bits<3>,
    pub sequence: Bit,
    pub busy: Bit,
    pub valid: Bit,
}
