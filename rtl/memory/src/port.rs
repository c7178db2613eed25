//! What a local memory is asked, and what it answers. The first field is lowest.

use uncore_cells::prelude::*;

/// Bits of a beat's address. A beat is two 64-bit words, so this spans 8 Mwords.
pub const BEAT_ADDRESS_BITS: usize = 22;
/// Stored bits of a word: 64 of data, then 7 check bits for its low half and 7 for its high.
pub const STORED_WORD_BITS: usize = 78;

#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum Access {
    /// Answers with both words.
    Read,
    /// Stores the chosen words. No answer.
    Write,
    /// Inverts one stored bit of the chosen words; `even` is the bit's number, below
    /// [`STORED_WORD_BITS`]. No answer.
    Flip,
}

#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct MemoryRequest {
    pub access: Access,
    /// The word address without its lowest bit. Bits above the memory's size are ignored.
    pub beat: Bits<BEAT_ADDRESS_BITS>,
    /// The words that a write or a flip changes: bit 0 for the even one, bit 1 for the odd.
    pub words: Bits<2>,
    pub even: Bits<64>,
    pub odd: Bits<64>,
}

#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct MemoryReply {
    pub even: Bits<64>,
    pub odd: Bits<64>,
    /// The words in which a wrong bit was put right: bit 0 for the even one, bit 1 for the odd.
    pub corrected: Bits<2>,
    /// The words that had two wrong bits in one half, and whose data is not to be used.
    pub failed: Bits<2>,
}
