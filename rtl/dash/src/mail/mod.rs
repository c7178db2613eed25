//! Between a cluster's controller and its two meshes.
//!
//! A packet is a control flit, then perhaps two flits of line, and then perhaps eight of data.
//! A flit's `parity` bit, which the mesh only carries, marks the last flit of the header.

mod outbox;
mod receiver;
mod replies;
mod requests;
mod roster;
mod sender;
mod turns;

use uncore_cells::prelude::*;

pub use self::receiver::Receiver;
pub use self::replies::Replies;
pub use self::requests::Requests;
use crate::header::{Header, Number};

// The control flit, from its lowest bit: word, home, argument, event, repeated.
const HOME_AT: usize = 2;
const ARGUMENT_AT: usize = 6;
const EVENT_AT: usize = 10;
const REPEATED_AT: usize = 15;
const EVENT: usize = REPEATED_AT - EVENT_AT;

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Letter {
    pub header: Header,
    pub target: Number,
    /// It names its line. An answer does not, since its target has only one request.
    pub addressed: Bit,
    pub carries: Bit,
}
