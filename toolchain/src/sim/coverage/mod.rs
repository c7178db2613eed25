//! What a run has exercised, named by block so that instances and runs merge.

mod collector;
mod transitions;

use std::collections::BTreeMap;

pub use collector::Collector;
use serde::{Deserialize, Serialize};

/// Each point, with how often it was hit: zero if never. Cycles in reset do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// `Block.property`, in cycles.
    pub covers: BTreeMap<String, u64>,
    /// `Block.register: State`, in cycles.
    pub states: BTreeMap<String, u64>,
    /// `Block.register: From -> To`, for the changes that the register's logic spells out.
    pub transitions: BTreeMap<String, u64>,
    /// `Block.signal[bit] rises` and `falls`, for ports and registers, in instances and runs.
    pub toggles: BTreeMap<String, u64>,
}

impl Coverage {
    pub fn merge(&mut self, other: &Self) {
        let all = [
            &mut self.covers,
            &mut self.states,
            &mut self.transitions,
            &mut self.toggles,
        ];
        for (own, (_, others)) in all.into_iter().zip(other.kinds()) {
            for (point, hits) in others {
                match own.get_mut(point) {
                    Some(total) => *total += hits,
                    None => drop(own.insert(point.clone(), *hits)),
                }
            }
        }
    }

    /// The four kinds of point, by name.
    pub fn kinds(&self) -> [(&'static str, &BTreeMap<String, u64>); 4] {
        [
            ("covers", &self.covers),
            ("states", &self.states),
            ("transitions", &self.transitions),
            ("toggles", &self.toggles),
        ]
    }
}
