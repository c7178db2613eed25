//! A module's ports as a reader wants them: numbered copies once, with their fields and codes.

use std::collections::HashMap;
use std::sync::Arc;

use uncore_toolchain::netlist::{Enum, Module, Signal, Type};

/// The ports whose names differ only in their numbers.
pub struct Family<'a> {
    /// The name, with `N` for each number.
    pub pattern: String,
    pub first: &'a Signal,
    pub count: usize,
}

pub fn families(module: &Module) -> Vec<Family<'_>> {
    let (mut families, mut places) = (Vec::new(), HashMap::new());
    for (_, port) in module.ports() {
        let words = port.name.split('_');
        let words = words.map(|word| word.parse::<usize>().map_or(word, |_| "N"));
        let pattern = Vec::from_iter(words).join("_");
        let key = (pattern.clone(), port.role, port.width());
        let place = *places.entry(key).or_insert_with(|| {
            families.push(Family {
                pattern,
                first: port,
                count: 0,
            });
            families.len() - 1
        });
        families[place].count += 1;
    }
    families
}

/// The structured ports, each under its name without numbers.
pub fn structs(module: &Module) -> Vec<(String, &Type)> {
    let mut found = Vec::new();
    for Family { pattern, first, .. } in families(module) {
        let words = pattern.split('_').filter(|word| *word != "N");
        let named = (Vec::from_iter(words).join("_"), &first.ty);
        if matches!(first.ty, Type::Struct(_)) && !found.contains(&named) {
            found.push(named);
        }
    }
    found
}

/// The enums that ports are or hold.
pub fn enums(modules: &[Module]) -> Vec<Arc<Enum>> {
    let mut found = Vec::new();
    for Family { first, .. } in modules.iter().flat_map(families) {
        let leaves = first.ty.leaves().into_iter().map(|leaf| leaf.ty);
        for ty in leaves.chain([first.ty.clone()]) {
            if let Type::Enum(codes) = ty
                && !found.contains(&codes)
            {
                found.push(codes);
            }
        }
    }
    found
}
