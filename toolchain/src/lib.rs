//! Turns `rust_hdl` blocks into a netlist, and that into simulations, waves and Verilog.
//!
//! [`elaborate`] gives the [`Netlist`], [`verilog`] writes it, and [`Wiring`] starts a
//! [`Sim`] of it on any [`Engine`].

mod cache;
mod elaborate;
mod engine;
mod error;
pub mod file;
pub mod netlist;
mod sim;
pub mod tool;
pub mod verilator;
pub mod verilog;

pub use elaborate::{Part, elaborate, join};
pub use engine::Engine;
pub use error::{Error, Result};
pub use netlist::Netlist;
pub use sim::{CAPTION_SCOPE, Caption, PERIOD_NS, WAVE_VERSION, WaveLimits};
pub use sim::{Coverage, Edit, Input, Options, Output, Recording, Sim, Wiring};

/// Everything needed to write a block, test it and export it.
pub mod prelude {
    pub use uncore_cells::prelude::*;

    pub use crate::{Engine, Input, Options, Output, Sim, Wiring, elaborate, verilog};
}
