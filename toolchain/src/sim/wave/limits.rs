//! The part of a run that a wave holds.

use std::ops::RangeInclusive;

use crate::netlist::{Hierarchy, Role, Signal, SignalRef};
use crate::{Error, Result};

/// The most instances that an error offers in place of an unknown one.
const OFFERED: usize = 12;

/// Narrows a wave. The top module's ports are always in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WaveLimits {
    /// The instances to trace, such as `nodes_0.controller`; with none, the top module.
    pub scopes: Vec<String>,
    /// The levels to trace: 1 is those instances without the ones below them.
    pub depth: usize,
    pub cycles: RangeInclusive<u64>,
}

impl Default for WaveLimits {
    fn default() -> Self {
        Self {
            scopes: Vec::new(),
            depth: usize::MAX,
            cycles: 0..=u64::MAX,
        }
    }
}

/// The instances that some limits leave.
pub struct Reach<'a> {
    pub design: &'a Hierarchy,
    /// For each place, the levels that are traced from it down.
    levels: Vec<usize>,
    /// For each place, whether it or one below it is traced.
    pub needed: Vec<bool>,
}

impl<'a> Reach<'a> {
    pub fn new(design: &'a Hierarchy, limits: &WaveLimits) -> Result<Self> {
        let mut levels = vec![0; design.places.len()];
        if limits.scopes.is_empty() {
            levels[0] = limits.depth;
        }
        for scope in &limits.scopes {
            levels[find(design, scope)?] = limits.depth;
        }
        let parents = design.places.iter().enumerate();
        let parents = parents.filter_map(|(place, it)| Some((place, it.parent?.0)));
        for (place, above) in parents.clone() {
            levels[place] = levels[place].max(levels[above].saturating_sub(1));
        }
        let mut needed = Vec::from_iter(levels.iter().map(|&levels| levels > 0));
        for (place, above) in parents.rev() {
            needed[above] |= needed[place];
        }
        Ok(Self {
            design,
            levels,
            needed,
        })
    }

    pub fn signals(&self, place: usize) -> impl Iterator<Item = (SignalRef, &'a Signal)> + use<'a> {
        let traced = self.levels[place] > 0;
        (self.design.own_signals(place))
            .filter(move |(_, signal)| traced || (place == 0 && signal.role != Role::Internal))
    }
}

/// The place that a dotted path leads to. The top module's name may be left out.
fn find(design: &Hierarchy, path: &str) -> Result<usize> {
    let mut names = path.trim().split('.').peekable();
    names.next_if_eq(&design.netlist.name());
    names.try_fold(0, |place, name| {
        let instances = design.module(place).instances.iter();
        let choices = Vec::from_iter(instances.map(|instance| instance.name.as_str()));
        let found = choices.iter().position(|choice| *choice == name);
        let child = found.map(|index| design.places[place].children[index]);
        child.ok_or_else(|| Error::Refused {
            instance: design.path(place),
            reason: format!(
                "there is no instance {name:?} to trace; {}",
                match choices.len() {
                    0 => "it has none".to_owned(),
                    1..=OFFERED => format!("it has {}", choices.join(", ")),
                    all => format!("its {all} start with {}", choices[..OFFERED].join(", ")),
                }
            ),
        })
    })
}
