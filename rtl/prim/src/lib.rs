//! The small blocks that every machine shares.

mod arbiter;
mod arbiter_rules;
mod event_counter;
mod fifo;
mod load_gate;
mod order_rules;
mod ram_queue;
mod random_source;
mod recorder;
mod scoreboard;
mod secded;
mod secded_rules;
mod several;
mod shift_queue;
mod signature;
mod stream;

pub use arbiter::Arbiter;
pub use event_counter::EventCounter;
pub use fifo::Fifo;
pub use load_gate::LoadGate;
pub use random_source::{RandomSource, seed_for};
pub use recorder::{Recorder, Report, Tallies};
pub use scoreboard::Scoreboard;
pub use secded::Secded;
pub use several::several;
pub use signature::Signature;
pub use stream::{StreamIn, StreamInRules, StreamOut, StreamOutRules};
