//! Testbenches of the DASH machine and its directory, and the search of its protocol.

mod directory;
pub mod explore;
mod parameters;
mod record;
mod system;

pub use directory::dash_directory;
pub use system::{bare_dash, dash, dash_quad, dash_soak};
