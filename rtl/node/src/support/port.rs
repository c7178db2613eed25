//! What a processor sees of its support circuitry.

use uncore_cells::prelude::*;
use uncore_t3d::PE_BITS;

use crate::Word;

pub const ANNEX_BITS: usize = 5;

#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum Op {
    /// Loads annex entry `annex` with `entry`. No answer.
    SetAnnex,
    /// Loads the swap register with `word`. No answer.
    SetSwap,
    /// Adds `word` to the write buffer, for the next `Write`. No answer.
    Buffer,
    Read,
    /// Writes the buffered words and then `word`, from `address` on.
    Write,
    Prefetch,
    /// The memory barrier: waits for every write, and fails if one was lost.
    Fence,
    /// Empties the data cache.
    Flush,
    /// Reads `register`.
    Get,
    /// Writes `word` to `register`.
    Set,
}

/// What a `Read` or a `Write` through an annex entry does.
#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum Function {
    /// Every access fails.
    Unset,
    Uncached,
    Cached,
    ReadAhead,
    Swap,
    SwapCached,
    /// A `Write` of four words sends them as a message.
    Message,
    /// Addresses 0 and 1 are the fetch-and-increment registers of the PE's node.
    Counter,
}

#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct AnnexEntry {
    pub pe: Bits<PE_BITS>,
    pub is_virtual: Bit,
    pub function: Function,
}

/// The memory-mapped registers. `Set` writes those from `BltRequest` to `Barrier`, and `Bypass`.
/// `Get` reads the others, and `Barrier`.
#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum Register {
    /// Posted writes that have not been acknowledged.
    Writes,
    /// Prefetches that have not been popped.
    Prefetches,
    /// Messages in the queue, error messages among them.
    Messages,
    /// Words of this memory that were corrected when read.
    Corrected,
    /// Words of this memory that could not be.
    Uncorrectable,
    /// Messages that this queue has sent back.
    Returned,
    /// Error messages that found the overflow slots full.
    Dropped,
    /// The error interrupt, which reading clears.
    Error,
    /// Pops the prefetch queue.
    Prefetched,
    /// Word `address` of the oldest message.
    Message,
    /// Frees the oldest message's slot, and fails if it was an error message.
    Release,
    /// Clears the engine's interrupt after a transfer, and fails unless that succeeded.
    BltResult,
    /// Joins the line for the engine.
    BltRequest,
    /// The remote PE, with bit 11 set if its number is virtual.
    BltPe,
    BltRemote,
    /// The remote stride, or the address of the index vector.
    BltStep,
    BltLocal,
    BltLocalStride,
    BltPackets,
    /// Starts the transfer. Bit 0: it writes. Bit 1: it is indexed. Bit 2: four words a packet.
    BltStart,
    /// Shows the two barrier registers, and from bit 16 the pending circuits. Setting it gives
    /// the command whose code is in bits 19 to 16 to the circuits in bits 15 to 0.
    Barrier,
    /// The masked circuits, and from bit 16 those in eureka mode.
    BarrierSettings,
    /// The circuits whose eureka this PE is firing, and from bit 16 those that are settling.
    BarrierProgress,
    /// This PE's logical number, and from bit 16 its virtual one. Bits 11 and 27 say that it
    /// has them.
    Number,
    /// Bypasses the circuits in bits 15 to 0, at the point that begins with this PE and whose
    /// level is in bits 19 to 16. Only a node's first PE may.
    Bypass,
}

/// A PE's access to a register that is elsewhere in its node, for one cycle.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Setting {
    pub valid: Bit,
    pub register: Register,
    pub value: Bits<32>,
}

/// One thing that the processor asks. Each [`Op`] reads only the fields that it names.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Access {
    pub op: Op,
    pub annex: Bits<ANNEX_BITS>,
    pub entry: AnnexEntry,
    pub register: Register,
    pub address: Bits<32>,
    pub word: Word,
}

/// The end of an access, for one cycle. `word` means something for a `Read` or a `Get` that
/// has not failed.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Answer {
    pub done: Bit,
    pub failed: Bit,
    pub word: Word,
}

#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Interrupts {
    /// The message queue is not empty.
    pub message: Bit,
    /// The engine is ready for this PE's settings, or has ended its transfer.
    pub blt: Bit,
    /// Since `Register::Error` was read, this memory gave a word that could not be corrected,
    /// a posted write failed, or an error message came.
    pub error: Bit,
    /// A circuit whose interrupt is enabled is pending.
    pub barrier: Bit,
}

/// A processor's connection to its PE. Accesses are taken one at a time.
#[derive(LogicInterface, Default)]
#[join = "ProcessorCore"]
pub struct ProcessorPort {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub access: Signal<In, Access>,
    pub answer: Signal<Out, Answer>,
    pub interrupts: Signal<Out, Interrupts>,
}

/// The processor's end of a [`ProcessorPort`].
#[derive(LogicInterface, Default)]
#[join = "ProcessorPort"]
pub struct ProcessorCore {
    pub valid: Signal<Out, Bit>,
    pub ready: Signal<In, Bit>,
    pub access: Signal<Out, Access>,
    pub answer: Signal<In, Answer>,
    pub interrupts: Signal<In, Interrupts>,
}
