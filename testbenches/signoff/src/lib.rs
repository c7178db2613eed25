//! The sign-off flows on designs of the catalogue: which parameters and tests each one uses,
//! what counts as a pass, and the reports that `--json` prints.

pub mod lint;
pub mod mutate;
pub mod prove;
mod report;
pub mod status;
pub mod timing;

pub use report::{Report, Run, Subject};
