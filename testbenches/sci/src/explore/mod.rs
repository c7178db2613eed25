//! The exhaustive search of the sharing-list protocol.

mod guards;
mod machine;
mod rows;
mod state;

use std::sync::Arc;

use uncore_coherence_bench::search::{Findings, search};
use uncore_toolchain::Result;

pub use self::guards::{GUARDS, Guard};
use self::machine::Line;
use self::rows::Rows;
pub use self::state::MOST_NODES;

pub struct Exploration {
    pub findings: Findings,
    pub rows: usize,
    pub unreached_rows: Vec<String>,
}

/// Explores one line in a machine of `nodes`, 2 to [`MOST_NODES`], of which one is its home.
pub fn explore(nodes: usize, without: Option<&'static Guard>, limit: usize) -> Result<Exploration> {
    let rows = Arc::new(Rows::new());
    let findings = search(Line::new(nodes, without, Arc::clone(&rows))?, limit);
    Ok(Exploration {
        findings,
        rows: rows.count(),
        unreached_rows: rows.unreached(),
    })
}

/// The protocol's table and state diagrams, as a page of Markdown.
pub fn table() -> String {
    Rows::new().page()
}
