//! The regression: every scenario and some seeds of each design, at each of its corners.
//!
//! A [`Plan`] lists [`Case`]s. [`run`] turns them into [`Results`] on this machine and [`Farm`]
//! on Slurm, and a [`Report`] sums those up.

mod case;
mod coverage;
mod junit;
mod report;
mod runner;
mod shard;
mod shrink;
mod slurm;

pub use case::{Case, Plan, Test, Verdict, first_failure, quote, sim_command};
pub use coverage::{CoverageReport, Tally};
pub use junit::junit;
pub use report::{DesignReport, Report};
pub use runner::{CaseResult, Results, run};
pub use shard::Shard;
pub use shrink::shrink_failures;
pub use slurm::Farm;
