//! Standard buses for the machines' processors.
//!
//! [`ApbRing`] serves a node of the ring. [`AxiT3d`] and [`AxiCoherent`] serve a processor of the
//! T3D and of a coherent machine, through one AXI4-Lite front end. Each names its ports towards
//! the machine as the machine does, and [`map`] has their addresses.

mod answer_rules;
mod apb;
mod apb_decoder;
mod apb_ring;
mod axi;
mod axi_coherent;
mod axi_front_end;
mod axi_t3d;
pub mod map;
mod t3d_decoder;

pub use apb::Apb;
pub use apb_ring::ApbRing;
pub use axi::AxiLite;
pub use axi_coherent::AxiCoherent;
pub use axi_t3d::AxiT3d;
