//! SCI's sharing lists and links, and a machine like the Sequent NUMA-Q built from them.

mod directory;
pub mod link;
mod machine;
mod node;
pub mod protocol;
mod shape;
mod soak;

pub use directory::{Directory, DirectoryShape, NarrowDirectory, WideDirectory};
pub use machine::Numaq;
pub use node::{BlockPort, Node, Transfer, View};
pub use shape::{BLOCK_BITS, LINE, LINE_BITS, NODE, Shape};
pub use soak::NumaqSoak;
