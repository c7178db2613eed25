//! What a node's parts tell each other about a packet or a job.

use uncore_cells::prelude::*;
use uncore_coherence::{Address, Word};

use crate::protocol::{CacheState, Event, MemoryState};
use crate::{BLOCK_BITS, NODE};

/// A packet's header. The control symbol is the argument, and the 48-bit offset is the line's
/// home above a 32-bit byte offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Header {
    pub address: Address,
    /// The source of a packet that comes, and the target of one that goes.
    pub peer: Bits<NODE>,
    /// A node, or the size that a `BlockRead` asks for.
    pub argument: Bits<NODE>,
    pub size: Bits<2>,
    pub event: Event,
}

/// Where a packet's data comes from or goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Region {
    Lines,
    Blocks,
    Port,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Transfer {
    /// In words. A block wraps at the end of the space.
    pub offset: Bits<BLOCK_BITS>,
    pub node: Bits<NODE>,
    /// 1, 2 or 3, for 16, 64 or 256 bytes.
    pub size: Bits<2>,
    pub write: Bit,
}

/// Moves plain blocks, one at a time. Its words cannot be stalled.
#[derive(LogicInterface, Default)]
pub struct BlockPort {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub transfer: Signal<In, Transfer>,
    /// `outgoing` is taken in this cycle, and must be the next word in the next.
    pub fetch: Signal<Out, Bit>,
    pub outgoing: Signal<In, Word>,
    /// `incoming` is the next word of a read.
    pub deliver: Signal<Out, Bit>,
    pub incoming: Signal<Out, Word>,
    pub done: Signal<Out, Bit>,
}

/// A node's entries for the line that was inspected.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct View {
    pub head: Bits<NODE>,
    pub predecessor: Bits<NODE>,
    pub successor: Bits<NODE>,
    pub memory: MemoryState,
    pub cache: CacheState,
    pub valid: Bit,
}
