//! What `uncore explore` needs of a machine.

use std::ops::RangeInclusive;

use uncore_toolchain::Result;

use crate::search::{Findings, Renaming, SAME_NAMES};

pub struct Exploration {
    pub findings: Findings,
    pub rows: usize,
    pub unreached_rows: Vec<String>,
}

pub struct Explorable {
    /// The system's name in the catalogue.
    pub name: &'static str,
    /// What it calls a node other than the home.
    pub remote: &'static str,
    /// The sizes that can be searched, the home included.
    pub nodes: RangeInclusive<usize>,
    /// Each guard's name and rule.
    pub guards: Vec<(&'static str, &'static str)>,
    /// Takes the nodes, the place of a guard to remove, and the most states to look at.
    pub explore: fn(usize, Option<usize>, usize) -> Result<Exploration>,
    /// The protocol's table and state diagrams, as a page of Markdown.
    pub table: fn() -> String,
}

/// Every way to renumber the `alike` nodes among themselves.
pub fn renamings(alike: RangeInclusive<usize>) -> Vec<Renaming> {
    let first = *alike.start();
    alike.fold(vec![SAME_NAMES], |shorter, last| {
        let insert = |(mut names, place): (Renaming, usize)| {
            names.swap(place, last);
            names
        };
        let choices = shorter
            .iter()
            .flat_map(|&names| (first..=last).map(move |place| (names, place)));
        choices.map(insert).collect()
    })
}
