//! A wormhole router with virtual channels, and the T3D's torus and DASH's meshes made of it.
//!
//! A [`Router`] has a plane for each class of packets, and the planes share its links. A
//! [`Fabric`] joins the routers.

mod backlog;
mod compass;
mod crossing_rules;
mod fabric;
mod feed;
mod flit;
mod funnel;
mod geometry;
mod injector;
mod input_lane;
mod lane_owner;
mod launcher;
mod link;
mod mesh;
mod outlet;
mod patience_rules;
mod plane;
mod queue_rules;
mod rounds;
mod router;
mod switch;
mod turnout;

pub use fabric::Fabric;
pub use flit::{CLASSES, FLIT_BITS, Flit, REQUEST, RESPONSE, TaggedFlit};
pub use geometry::{CHANNELS, Geometry};
pub use link::{LANES, LinkIn, LinkOut, STOP_DELAY};
pub use mesh::{MeshShape, MeshTag};
pub use router::Router;
