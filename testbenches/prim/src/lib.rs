//! The primitives as designs, each with a model of its ports.

mod arbiter;
mod event_counter;
mod fifo;
mod load_gate;
mod random_source;
mod secded;
mod signature;

pub use arbiter::arbiter;
pub use event_counter::event_counter;
pub use fifo::fifo;
pub use load_gate::load_gate;
pub use random_source::random_source;
pub use secded::secded;
pub use signature::signature;
