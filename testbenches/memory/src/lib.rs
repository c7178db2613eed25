//! Local memory as a design, and SDRAM chips for any testbench whose design has [`SdramPins`].
//!
//! [`SdramPins`]: uncore_memory::SdramPins

mod bench;
mod chips;
mod design;
mod model;

pub use chips::SdramChips;
pub use design::local_memory;
