//! What a node hands to the network and gets from it. The first field is lowest.

use uncore_cells::prelude::*;
use uncore_t3d::{Leg, RoutingTag};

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

/// A word on its way to a turnout has one more bit: it is a header, and its last leg is over.
pub const ARRIVED_AT: usize = WORD;
pub const MARKED_WORD: usize = WORD + 1;

/// Bits of a tag, of each of its legs, and of the count of hops with which a leg starts.
pub const TAG_BITS: usize = <RoutingTag as Synth>::BITS;
pub const LEG_BITS: usize = <Leg as Synth>::BITS;
pub const HOPS_BITS: usize = 4;
/// A header is a tag without the X leg's direction and channel, which its lane tells. So the
/// later legs lie this much lower.
pub const LEFT_OUT: usize = TAG_BITS - FLIT_BITS;

/// Where a header counts the hops along `axis`.
pub fn hops_at(axis: usize) -> usize {
    (axis * LEG_BITS).saturating_sub(LEFT_OUT)
}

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
