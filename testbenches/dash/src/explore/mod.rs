//! The exhaustive search of the directory protocol.

mod guards;
mod machine;
mod state;
mod step;
mod table;

use std::sync::Arc;

use uncore_coherence_bench::search::search;
use uncore_coherence_bench::{Explorable, Exploration, Reached};

use self::guards::GUARDS;
use self::machine::Line;
use self::state::MOST_NODES;
use self::table::rulebook;

pub fn explorable() -> Explorable {
    Explorable {
        name: "dash",
        remote: "remote cluster",
        nodes: 1..=MOST_NODES,
        guards: GUARDS.iter().map(|it| (it.name, it.rule)).collect(),
        explore: |nodes, without, limit| Ok(explore(nodes, without, limit)),
        table: table::page,
    }
}

fn explore(nodes: usize, without: Option<usize>, limit: usize) -> Exploration {
    let reached = Arc::new(Reached::new(rulebook()));
    let line = Line::new(nodes, without.map(|at| &GUARDS[at]), Arc::clone(&reached));
    reached.report(search(line, limit))
}
