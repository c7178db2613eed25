//! A PE's local memory: two 64-bit words a beat, with SECDED, in block RAM or SDRAM.

mod block_store;
mod check_group;
mod checker;
mod local_memory;
mod port;
mod sdram;
mod store;

pub use local_memory::{LocalMemory, Storage};
pub use port::{Access, BEAT_ADDRESS_BITS, MemoryReply, MemoryRequest, STORED_WORD_BITS};
pub use sdram::{SdramCommand, SdramPins};
pub use store::StoredWord;
