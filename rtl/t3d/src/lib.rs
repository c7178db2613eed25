//! The Cray T3D's PE numbering, torus and routing tables.
//!
//! Software plans with [`Machine`], [`Partition`] and [`Tables`]. In hardware the
//! [`Translator`] turns a virtual number into a logical one, and the [`RoutingLut`] turns
//! that into a [`RoutingTag`].

mod axis_stage;
mod dependency;
mod grid;
mod machine;
mod partition;
mod partition_rules;
mod routing_lut;
mod table_rules;
mod tables;
mod tag;
mod torus;
mod translator;

pub use dependency::{Channel, RouteError};
pub use grid::{Axis, Grid, Place};
pub use machine::{Machine, MachineError, Replacement};
pub use partition::{Partition, PartitionError, Shape};
pub use routing_lut::{ENTRY_BITS, RoutingLut};
pub use tables::Tables;
pub use tag::{Leg, RoutingTag, TableEntry};
pub use torus::Torus;
pub use translator::{NODE_BITS, PE_BITS, PartitionSetting, Translator};
