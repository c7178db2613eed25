use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use uncore_toolchain::Coverage;

/// How much of a design its tests reached, over all corners.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoverageReport {
    pub covers: Tally,
    pub states: Tally,
    pub transitions: Tally,
    pub toggles: Tally,
}

/// The points of one kind. It displays as `hit/total`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub hit: usize,
    pub total: usize,
    pub missed: Vec<String>,
}

impl CoverageReport {
    pub fn kinds(&self) -> [(&'static str, &Tally); 4] {
        [
            ("covers", &self.covers),
            ("states", &self.states),
            ("transitions", &self.transitions),
            ("toggles", &self.toggles),
        ]
    }
}

impl From<&Coverage> for CoverageReport {
    fn from(coverage: &Coverage) -> Self {
        Self {
            covers: Tally::of(&coverage.covers),
            states: Tally::of(&coverage.states),
            transitions: Tally::of(&coverage.transitions),
            toggles: Tally::of(&coverage.toggles),
        }
    }
}

impl Tally {
    fn of(points: &BTreeMap<String, u64>) -> Self {
        let missed = points.iter().filter(|(_, hits)| **hits == 0);
        let missed: Vec<String> = missed.map(|(point, _)| point.clone()).collect();
        Self {
            hit: points.len() - missed.len(),
            total: points.len(),
            missed,
        }
    }

    /// The missed points, with all the toggles of one signal on one line.
    pub fn missed_in_brief(&self) -> Vec<String> {
        fn signal(point: &str) -> &str {
            let is_toggle = point.ends_with("] rises") || point.ends_with("] falls");
            let parts = point.rsplit_once('[').filter(|_| is_toggle);
            parts.map_or(point, |(signal, _)| signal)
        }
        let groups = self
            .missed
            .chunk_by(|one, next| signal(one) == signal(next));
        let describe = |group: &[String]| match group {
            [point] => point.clone(),
            _ => format!("{}: {} edges", signal(&group[0]), group.len()),
        };
        groups.map(describe).collect()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.hit, self.total)
    }
}
