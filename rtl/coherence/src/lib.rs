//! The parts of a node that both coherent machines share: processor ports, MESI caches, the
//! snooping bus and memories that start as zeros. A [`Quad`] joins them, and a machine's own
//! controller answers its [`Miss`]es with [`Order`]s.

mod access;
mod banked_ram;
mod beat;
mod burst;
mod bus;
mod cache;
mod decoder;
mod exerciser;
mod lookups;
mod miss_queue;
mod mover;
mod picker;
mod planner;
mod port;
mod quad;
mod quad_rules;
mod shape;
mod snoop;
mod sweep;
mod table;
mod tags;
mod workload;
mod write_buffer;

pub use access::{ADDRESS, Address, HOME, OFFSET, Operation, Request, Response, Word};
pub use banked_ram::BankedRam;
pub use decoder::{Decoder, variants};
pub use quad::Quad;
pub use shape::{Consistency, QuadShape};
pub use snoop::{Action, Intent, Miss, Order, StoreAccess};
pub use table::Table;
pub use workload::Workload;
