//! Testbenches of the NUMA-Q machine and its blocks, and the search of its protocol.

mod directory;
pub mod explore;
mod link;
mod parameters;
mod rules;
mod sharing_list;
mod system;

pub use directory::sci_directory;
pub use link::sci_link;
pub use system::{bare_numaq, numaq, numaq_soak};
