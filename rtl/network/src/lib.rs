//! A wormhole router with virtual channels, and the T3D's torus made of it.
//!
//! A [`Router`] has a plane for each class of packets, and the planes share its links. A
//! [`Fabric`] joins one router for each node.

mod backlog;
mod ejector;
mod fabric;
mod flit;
mod geometry;
mod head;
mod injector;
mod input_lane;
mod lane_owner;
mod link;
mod mesh;
mod outlet;
mod patience_rules;
mod plane;
mod router;
mod switch;

pub use fabric::Fabric;
pub use flit::{CLASSES, FLIT_BITS, Flit, REQUEST, RESPONSE, TaggedFlit};
pub use geometry::Geometry;
pub use link::{LANES, LinkIn, LinkOut, STOP_DELAY};
pub use mesh::{MeshShape, MeshTag};
pub use router::Router;
