//! The exhaustive search of the sharing-list protocol.

mod guards;
mod machine;
mod rows;
mod state;

use std::sync::Arc;

use uncore_coherence_bench::search::search;
use uncore_coherence_bench::{Explorable, Exploration, Reached};
use uncore_toolchain::Result;

pub use self::guards::{GUARDS, Guard};
use self::machine::Line;
use self::rows::rulebook;
pub use self::state::MOST_NODES;

pub fn explorable() -> Explorable {
    Explorable {
        name: "numaq",
        remote: "caching node",
        nodes: 2..=MOST_NODES,
        guards: GUARDS.iter().map(|it| (it.name, it.rule)).collect(),
        explore: |nodes, without, limit| explore(nodes, without.map(|at| &GUARDS[at]), limit),
        table,
    }
}

/// Explores one line in a machine of `nodes`, 2 to [`MOST_NODES`], of which one is its home.
pub fn explore(nodes: usize, without: Option<&'static Guard>, limit: usize) -> Result<Exploration> {
    let rows = Arc::new(Reached::new(rulebook()));
    let findings = search(Line::new(nodes, without, Arc::clone(&rows))?, limit);
    Ok(rows.report(findings))
}

/// The protocol's table and state diagrams, as a page of Markdown.
pub fn table() -> String {
    "# The sharing-list protocol\n\n\
        `uncore explore numaq --table` writes this page from the block that is synthesized.\n\
        [NUMA-Q](numaq.md) explains the states and events. Pointers on the right of `=`, and in\n\
        packets, are those from before the event.\n\n"
        .to_owned()
        + &rulebook().sections()
}
