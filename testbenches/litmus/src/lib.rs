//! Memory-model tests in the RISC-V `.litmus` format of the herd tools.
//!
//! [`Test`] reads one, [`run`] plays tests on a machine's processor ports, and each [`Report`]
//! sets what came up against all that the machine's consistency model allows.

mod campaign;
mod condition;
mod hart;
mod instruction;
mod model;
mod placement;
mod player;
mod read;
mod report;
mod test;
mod trial;

pub use campaign::{Plan, run};
pub use report::{Report, Row};
pub use test::{Flaw, Test};
