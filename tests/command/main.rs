//! The `uncore` command, as users' scripts see it.

mod catalogue;
mod export;
mod list;
mod regression;
mod routes;
mod shell;
mod signoff;
mod sim;
mod slurm;
