//! What packets hold. In each struct the first field is lowest, and goes out first.

use uncore_cells::prelude::*;
use uncore_t3d::ENTRY_BITS;

/// Bits of a word's address in the largest memory.
pub const ADDRESS_BITS: usize = 21;
/// Flits of a request's head, and of a response's, which is the first half of a [`Head`].
pub const HEAD_FLITS: [usize; 2] = [4, 2];
/// The units that send requests are PE 0, PE 1 and the block transfer engine.
pub const UNITS: usize = 3;
pub const BLT_UNIT: usize = 2;

pub type Word = Bits<64>;
pub type Address = Bits<ADDRESS_BITS>;
/// A node's place in the routing tables.
pub type NodeNumber = Bits<ENTRY_BITS>;
/// Comes back with the response: a slot of the prefetch queue or of the engine, or a returned
/// message's place in line.
pub type Ticket = Bits<4>;

/// What a request asks for. Its response repeats it.
#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum Kind {
    Read,
    Prefetch,
    /// Replaces the first word, and reads it and any others.
    Swap,
    Increment,
    Write,
    Message,
    SetCounter,
}

/// The start of a packet.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Head {
    pub node: NodeNumber,
    pub pe: Bit,
    /// The unit that made the request.
    pub unit: Bits<2>,
    pub kind: Kind,
    pub ticket: Ticket,
    /// The words accessed, less one.
    pub extra: Bits<2>,
    /// The words that follow the head.
    pub words: Bits<3>,
    pub failed: Bit,
    /// The addresses wrap round within a line of four words.
    pub wraps: Bit,
    /// `node` is a virtual number, which the network interface translates.
    pub is_virtual: Bit,
    pub source: NodeNumber,
    pub address: Address,
}

/// A word on its way out.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Cargo {
    pub word: Word,
    /// Memory could not correct it.
    pub poisoned: Bit,
}

/// Whether a request left, for one cycle. A refused one gets no response.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Verdict {
    pub accepted: Bit,
    pub refused: Bit,
    pub ticket: Ticket,
}

/// One word of a response, or all of a response that has none.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Reply {
    pub kind: Kind,
    pub ticket: Ticket,
    pub failed: Bit,
    pub last: Bit,
    pub word: Word,
}

/// One word of a message, on its way into the queue.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Letter {
    pub ticket: Ticket,
    pub index: Bits<2>,
    pub word: Word,
}

/// An error message: what is left of a destroyed packet.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Note {
    pub head: Head,
    /// Its parity or its length was wrong. Otherwise it was misrouted.
    pub spoiled: Bit,
}

pub(crate) const HEAD_BITS: usize = <Head as Synth>::BITS;
pub(crate) const NOTE_BITS: usize = <Note as Synth>::BITS;
