//! The bus ports, their testbenches, and their places on the machines.
//!
//! The models spell out the addresses that the manual gives, so that they check the maps too.

mod apb_ring;
mod attach;
mod axi;
mod axi_coherent;
mod axi_t3d;
mod exchange;

pub use apb_ring::apb_ring;
pub use attach::{Attached, attach};
pub use axi_coherent::axi_coherent;
pub use axi_t3d::axi_t3d;

/// Scenario lines for `count` edges.
fn ticks(count: usize) -> String {
    "bench tick\n".repeat(count)
}
