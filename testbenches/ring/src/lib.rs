//! The ring, its soak design and its reusable blocks, as designs.

mod admission;
mod agents;
mod driver;
mod element;
mod model;
mod monitor;
mod ring_arbiter;
mod scenarios;
mod system;
mod traffic;
mod wires;

pub use admission::ring_admission;
pub use element::ring_element;
pub use ring_arbiter::ring_arbiter;
pub use system::{ring, ring_soak};
