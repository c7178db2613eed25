//! The sizes of a machine.

use uncore_coherence::{Consistency, HOME, OFFSET, QuadShape};

use crate::DirectoryShape;
use crate::link::LinkShape;

/// Bits of a node's number. Node 0 means none.
pub const NODE: usize = HOME;
/// A line has 2^4 words.
pub const LINE_BITS: usize = 4;
/// Bits of a line's place in its home's memory.
pub const LINE: usize = OFFSET - LINE_BITS;
/// A node's space for plain blocks has 2^14 words.
pub const BLOCK_BITS: usize = 14;

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub cpus: usize,
    pub consistency: Consistency,
    /// A processor's cache has 2^`cache_bits` lines.
    pub cache_bits: usize,
    pub directory: DirectoryShape,
    pub link: LinkShape,
}

impl Shape {
    #[expect(
        clippy::misnamed_getters,
        reason = "`link.nodes` counts those left out too"
    )]
    pub fn nodes(self) -> usize {
        self.link.built
    }

    pub fn quad(self) -> QuadShape {
        QuadShape {
            cpus: self.cpus,
            consistency: self.consistency,
            line_bits: LINE_BITS,
            index_bits: self.cache_bits,
            first_home: 1,
            homes: self.nodes(),
            memory_bits: self.directory.memory_bits + LINE_BITS,
        }
    }
}
