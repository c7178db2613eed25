//! What the testbenches of the coherent machines share: the verbs, the processors with their
//! reference memory, random traffic, and the exhaustive search of a protocol.

mod bare;
mod explorable;
mod inspector;
mod layout;
mod processors;
mod quad;
mod reference;
mod rulebook;
pub mod search;
mod traffic;

pub use bare::{BareMachine, StartBare};
pub use explorable::{Explorable, Exploration, renamings};
pub use inspector::{Answers, Inspector};
pub use layout::{Layout, consistency, consistency_parameter, lines_parameter, log2};
pub use processors::{PortWires, Processors};
pub use quad::{quad, quad_of};
pub use rulebook::{Column, Reached, Rulebook, variant};
pub use traffic::Accesses;
