//! The harness, tried on a toy system.

mod language;
mod parameters;
mod post;
mod random_traffic;
mod sequencer;
mod soak;
