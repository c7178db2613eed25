//! The wide packets that agents and links exchange with the ring.

use uncore_cells::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState, Packed)]
pub enum Operation {
    Read,
    Write,
    Interrupt,
    /// Reads the node's own copy of a register, with no ring traffic.
    Copy,
    /// Takes the ring and never finishes, to test the watchdog. Unused codes do the same.
    Hang,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Request {
    pub data: Bits<32>,
    /// A register's address, or an interrupt's vector in the low 8 bits.
    pub address: Bits<16>,
    /// For an interrupt: 2 bits of cluster above 5 of node.
    pub target: Bits<7>,
    pub operation: Operation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Response {
    /// The value of the latest `Read` or `Copy` that succeeded.
    pub data: Bits<32>,
    pub error: Bit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Interrupt {
    pub data: Bits<32>,
    pub vector: Bits<8>,
    /// 2 bits of cluster above 5 of node.
    pub target: Bits<7>,
}
