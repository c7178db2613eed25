//! The sign-off flows. Each takes a [`Netlist`](uncore_toolchain::Netlist), so it serves any
//! block, and runs outside tools on its export in a temporary folder.
//!
//! A fault of the design is in a flow's report. A tool that is missing, crashes, times out or
//! prints something unexpected is an error.

mod abc;
mod folder;
pub mod lint;
pub mod mutate;
pub mod prove;
pub mod timing;
mod wrapping;
