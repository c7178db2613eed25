//! Routing tags, and the table entries that hold them. The first field is lowest.

use uncore_cells::prelude::*;

use crate::Axis;

/// Bits of a table entry.
pub const WORD: usize = <TableEntry as Synth>::BITS;

/// A packet's way along one ring.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Leg {
    pub hops: Bits<4>,
    /// It goes towards lower positions.
    pub negative: Bit,
    /// The virtual channel for the whole leg: 1 if the leg crosses the ring's dateline.
    pub channel: Bit,
}

/// What steers a packet from one physical node to another.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct RoutingTag {
    pub x: Leg,
    pub y: Leg,
    pub z: Leg,
}

/// A word of a routing table. Its parity is even, so zero is a sound, empty entry.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct TableEntry {
    pub tag: RoutingTag,
    pub valid: Bit,
    pub parity: Bit,
}

impl Leg {
    /// The shorter way between two positions of a ring of `size` nodes. Half-way round, even
    /// positions go up and odd ones down, which shares out the load.
    pub(crate) fn shortest(from: usize, to: usize, size: usize) -> Self {
        let up = (to + size - from) % size;
        let negative = 2 * up + from % 2 > size && up > 0;
        Self {
            hops: if negative { size - up } else { up }.to_bits(),
            negative,
            channel: if negative { to > from } else { to < from },
        }
    }
}

impl RoutingTag {
    pub fn along(self, axis: Axis) -> Leg {
        [self.x, self.y, self.z][axis as usize]
    }
}

impl TableEntry {
    /// A valid entry with the right parity.
    pub fn new(tag: RoutingTag) -> Self {
        let entry = Self {
            tag,
            valid: true,
            parity: false,
        };
        Self {
            parity: !entry.is_sound(),
            ..entry
        }
    }

    pub fn is_sound(self) -> bool {
        self.word().count_ones().is_multiple_of(2)
    }

    pub fn word(self) -> u64 {
        let mut word = [0];
        self.pack(&mut word, 0);
        word[0]
    }

    pub fn from_word(word: u64) -> Self {
        Self::unpack(&[word], 0)
    }
}
