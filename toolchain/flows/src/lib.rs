//! The sign-off flows, and the [`companions`] that take an export into other flows. Each flow
//! takes a [`Netlist`](uncore_toolchain::Netlist), so it serves any block, and runs outside tools
//! on its export in a temporary folder.
//!
//! A fault of the design is in a flow's report. A tool that is missing, crashes, times out or
//! prints something unexpected is an error.

mod abc;
pub mod companions;
mod folder;
mod gates;
pub mod lint;
pub mod mutate;
pub mod prove;
pub mod testbench;
pub mod timing;
mod wrapping;
