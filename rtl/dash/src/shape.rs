//! The sizes of a machine.

use uncore_coherence::{Consistency, QuadShape};

/// Bits of a cluster's number.
pub const CLUSTER: usize = 4;
/// A line has 2^2 words.
pub const LINE_BITS: usize = 2;
/// Bits of a line's place in its home's memory.
pub const LINE: usize = 20;
/// The most packets in a queue.
pub const MOST_DEPTH: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct DirectoryShape {
    /// A cluster's memory has 2^`memory_bits` lines.
    pub memory_bits: usize,
    /// Its remote access cache has 2^`remote_bits` lines, no more than its memory.
    pub remote_bits: usize,
    /// Reset clears at most 2^`swept_bits` lines of each. Hardware needs all that it uses.
    pub swept_bits: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// 1 to 16.
    pub nodes: usize,
    pub cpus: usize,
    pub consistency: Consistency,
    /// A processor's cache has 2^`cache_bits` lines.
    pub cache_bits: usize,
    pub directory: DirectoryShape,
    /// Packets in the queue of replies, and in that of forwarded requests.
    pub depth: usize,
}

impl Shape {
    pub fn quad(self) -> QuadShape {
        QuadShape {
            cpus: self.cpus,
            consistency: self.consistency,
            line_bits: LINE_BITS,
            index_bits: self.cache_bits,
            first_home: 0,
            homes: self.nodes,
            memory_bits: self.directory.memory_bits + LINE_BITS,
        }
    }
}
