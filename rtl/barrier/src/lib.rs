//! The barrier and eureka network of the Cray T3D.
//!
//! [`BarrierNetwork`] is a [`BarrierRegisters`] for each PE on a [`BarrierTree`] of
//! [`BypassPoint`]s. [`Plan`] tells software how to cut a circuit into groups.

mod decoder;
mod network;
mod plan;
mod point;
mod port;
mod registers;
mod rules;
mod settings;
mod shape;
mod soak;
mod tree;

pub use network::BarrierNetwork;
pub use plan::{Conflict, Plan, PlanError};
pub use point::BypassPoint;
pub use port::{ALL, BypassPort, CIRCUITS, Circuits, Command, PePort};
pub use registers::BarrierRegisters;
pub use shape::{Point, ShapeError, TreeShape};
pub use soak::{BarrierSoak, SoakTally, TALLY_BITS};
pub use tree::BarrierTree;
