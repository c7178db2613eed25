//! What a node hands to the network and gets from it. The first field is lowest.

use uncore_cells::prelude::*;
use uncore_t3d::RoutingTag;

/// Data bits of a flit and of a link.
pub const FLIT_BITS: usize = 16;

/// The class of packets that ask for something.
pub const REQUEST: usize = 0;
/// The class of packets that answer. They never wait for requests.
pub const RESPONSE: usize = 1;
pub const CLASSES: usize = 2;

/// A flit as plain bits, for the switch: its data, then these two.
pub const PARITY_AT: usize = FLIT_BITS;
pub const TAIL_AT: usize = FLIT_BITS + 1;
pub const WORD: usize = FLIT_BITS + 2;

/// A steering flit's data has two fields of this width. The lower counts the links left in
/// its leg, the one that it is on included. The upper is the way to take after the leg.
pub const FIELD: usize = 4;

/// One piece of a packet. The network delivers every bit as it was given, bad parity too.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Flit {
    pub data: Bits<FLIT_BITS>,
    /// Even parity: `data.xor()`.
    pub parity: Bit,
    /// The packet's last flit. A packet has one flit or more.
    pub tail: Bit,
}

/// A flit on its way into the network.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct TaggedFlit {
    pub flit: Flit,
    /// The packet's way. Only the first flit's is read.
    pub tag: RoutingTag,
}

impl Flit {
    /// A flit with the right parity.
    pub fn new(data: u16, tail: bool) -> Self {
        Self {
            data: u64::from(data).into(),
            parity: data.count_ones() % 2 == 1,
            tail,
        }
    }
}
