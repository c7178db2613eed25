//! Everything about testing a design that is not particular to it.
//!
//! A [`Design`] says what the commands need to know, and is tested in one of three ways:
//!
//! | design | supplies | through |
//! |---|---|---|
//! | [`Design::system`] | agents and verbs, drivers, monitors, random traffic | [`Testbench`], [`Bench`], [`Traffic`] |
//! | [`Design::block`] | its ports, and a model of what they do in each cycle | [`BlockBench`], [`Model`] |
//! | [`Design::soak`] | nothing but the block | |

mod bench;
mod block_bench;
mod design;
mod error;
mod failure;
mod field;
mod journal;
mod language;
mod parameter;
mod parse;
mod ports;
mod random;
mod run;
mod scenario;
mod sequencer;
mod soak;
mod traffic;
mod value;
mod verb;
mod wording;

pub use bench::{Bench, Check, Cycle, Directed, Mismatch, Rig, Testbench};
pub use block_bench::{BlockBench, Model};
pub use design::{Design, Kind, Proof};
pub use error::{Error, Result};
pub use failure::{Cause, Failure};
pub use field::Field;
pub use language::Language;
pub use parameter::{Parameter, Params, Setting};
pub use ports::{BlockRig, Pin, Pins, Ports};
pub use random::Random;
pub use run::{Length, Outcome, Stimulus, interrupt, interrupted};
pub use scenario::{Operation, Scenario};
pub use sequencer::Record;
pub use traffic::{Episodes, Script, Traffic};
pub use value::{Expected, Value, parse_number};
pub use verb::Verb;
pub use wording::{quoted, unknown};
