//! What the testbenches of the coherent machines share: the verbs, the processors with their
//! reference memory, random traffic, and the exhaustive search of a protocol.

mod bare;
mod layout;
mod processors;
mod quad;
mod reference;
pub mod search;
mod traffic;

pub use bare::{BareMachine, StartBare};
pub use layout::{Layout, consistency, consistency_parameter};
pub use processors::{PortWires, Processors};
pub use quad::{quad, quad_of};
pub use traffic::Accesses;
