//! Blocks written under `#[hdl_gen]` mean the same on every engine and in Verilog.

mod export;
mod expressions;
mod generated;
mod hierarchy;
mod lockstep;
mod observation;
mod properties;
mod refusals;
mod stock;
