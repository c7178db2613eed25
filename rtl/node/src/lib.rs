//! The Cray T3D's node, and machines built of it.
//!
//! A [`T3d`] is a [`Node`] at each router of a torus. A node is two PEs, each a [`Support`]
//! and a memory, with a [`Blt`] and a [`NetworkInterface`]. The processors are outside: each
//! drives a [`ProcessorPort`]. The operating system sets nodes up with [`Control`] words.

mod barrier_taps;
mod blank;
mod blt;
mod blueprint;
mod census;
mod control;
mod gateway;
mod interface;
mod level;
mod memory_map;
mod memory_op;
mod merge;
mod node;
mod offer_rules;
mod packet;
mod recovery;
mod scoreboard;
mod soak;
mod stepper;
mod support;
mod system;
mod word_queue;

pub use barrier_taps::{BarrierOrder, BarrierView, BypassOrder, COMMANDS};
pub use blt::{Blt, BltState};
pub use blueprint::Blueprint;
pub use control::{Control, Identity, Order};
pub use gateway::Gateway;
pub use interface::NetworkInterface;
pub use memory_map::{MemoryMap, OVERFLOW_SLOTS};
pub use memory_op::{Action, Fetched, MemoryOp, Reader, Snoop};
pub use node::Node;
pub use packet::{
    ADDRESS_BITS, Address, BLT_UNIT, Cargo, HEAD_FLITS, Head, Kind, Letter, NodeNumber, Note,
    Reply, Ticket, UNITS, Verdict, Word,
};
pub use recovery::{Activity, Recall};
pub use soak::T3dSoak;
pub use support::Support;
pub use support::port::{
    ANNEX_BITS, Access, AnnexEntry, Answer, Function, Interrupts, Op, ProcessorCore, ProcessorPort,
    Register, Setting,
};
pub use system::T3d;

/// The inner blocks that are proved on their own.
pub mod parts {
    pub use crate::interface::{Receiver, Sender, Server};
    pub use crate::support::{LocalPath, MemoryHub, MessageQueue, PrefetchQueue, Sequencer};
}
