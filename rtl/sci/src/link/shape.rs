//! The sizes of a link, which all links of a ring share.

use uncore_cells::prelude::clog2;

use super::HEADER_SYMBOLS;

#[derive(Clone, Copy, Debug)]
pub struct LinkShape {
    /// The ring's nodes, 2 to 63, numbered from 1.
    pub nodes: usize,
    /// Those that are there, from node 1 up. The scrubber removes packets for the others.
    pub built: usize,
    /// The packets that each of the four queues holds, 1 to 4.
    pub depth: usize,
    /// The data bytes of the largest packet: 0, 16, 64 or 256.
    pub largest: usize,
}

impl LinkShape {
    /// The symbols of the longest packet, with its CRC.
    pub(super) fn longest(self) -> usize {
        HEADER_SYMBOLS + self.largest / 2 + 1
    }

    pub(super) fn slot_bits(self) -> usize {
        clog2(2 * self.depth)
    }

    /// The address bits of a table with an entry for each slot of each node.
    pub(super) fn table_bits(self) -> usize {
        self.slot_bits() + clog2(self.nodes + 1)
    }

    /// A packet with no echo is sent again after 2^this cycles. Too few only cost a duplicate.
    pub fn timeout_bits(self) -> usize {
        clog2(2 * self.longest() + self.nodes * (16 + self.longest() / 4))
    }

    /// Room for what arrives during the node's own packet and the echoes that it already owes.
    /// A FIFO keeps three symbols outside its RAM.
    pub(super) fn bypass_depth(self) -> usize {
        (self.longest() + 8).next_power_of_two() + 3
    }

    /// An echo waits for one packet at most, and has 4 symbols for the 9 that earn it.
    pub(super) fn echo_depth(self) -> usize {
        self.bypass_depth() / 2 + 2
    }
}
