//! The Elbrus-S register and interrupt ring.
//!
//! A [`Ring`] is one to four clusters. A cluster is a loop of stations under a
//! [`RingArbiter`], with a subscriber at each: processors, switches and the register block.

mod admission;
mod alternator;
mod bank;
mod cluster;
mod compressor;
mod copies;
mod copy_rules;
mod courier;
mod element;
mod listener;
mod mailbox;
pub mod map;
pub mod message;
mod packet;
mod port;
mod processor;
mod register;
mod register_block;
mod responder;
mod ring;
mod ring_arbiter;
mod sapic;
mod sapic_queue;
mod seat;
mod sender;
mod shape;
mod soak;
mod station;
mod status;
mod switch;
mod tally;

pub use admission::Admission;
pub use cluster::Cluster;
pub use element::Element;
pub use packet::{Interrupt, Operation, Request, Response};
pub use ring::Ring;
pub use ring_arbiter::RingArbiter;
pub use shape::{Shape, ShapeError};
pub use soak::RingSoak;
