//! A directory protocol with presence bits, and a machine like the Stanford DASH built on it.

mod cluster;
mod directory;
mod header;
mod machine;
mod mail;
mod numberer;
pub mod protocol;
mod shape;
mod soak;

pub use cluster::{Cluster, View};
pub use directory::Directory;
pub use header::{Header, Set};
pub use machine::Dash;
pub use shape::{CLUSTER, DirectoryShape, LINE, LINE_BITS, MOST_DEPTH, Shape};
pub use soak::DashSoak;
