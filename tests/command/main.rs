//! The `uncore` command, as users' scripts see it.

mod bench;
mod catalogue;
mod companions;
mod export;
mod handover;
mod list;
mod litmus;
mod regression;
mod routes;
mod shell;
mod signoff;
mod sim;
mod slurm;
mod usage;
