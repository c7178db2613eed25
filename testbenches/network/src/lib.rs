//! The router and the torus as designs. Their agents send packets, and a ledger checks that
//! each comes out once, whole, in order and at the right place.

mod bench;
mod ledger;
mod packet;
mod router;
mod steering;
mod torus;
mod wires;

pub use router::{mesh_router, torus_router};
pub use torus::torus;
