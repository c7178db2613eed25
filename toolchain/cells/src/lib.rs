//! The cells that hold a block's state and properties, and the prelude for writing blocks.

mod copies;
mod lean_memory;
mod memory;
#[doc(hidden)]
pub mod origin;
pub mod packed;
mod property;
mod register;

pub use copies::Copies;
pub use lean_memory::LeanMemory;
pub use memory::Memory;
pub use packed::Packed;
pub use property::{Assert, Assume, Cover, PropertyKind};
pub use register::{DataReg, Reg};

/// All of `rust_hdl`'s prelude, with the cells and the checked `#[hdl_gen]`.
pub mod prelude {
    pub use rust_hdl::prelude::*;
    pub use uncore_macros::{Contract, Packed, hdl_gen};

    pub use crate::{
        Assert, Assume, Copies, Cover, DataReg, LeanMemory, Memory, Packed, Reg, origin, packed,
    };
}
