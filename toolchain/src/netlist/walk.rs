//! Depth-first evaluation without recursion, since logic can be thousands of levels deep.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

pub enum Step<K, V> {
    Done(V),
    /// Evaluate these first, then ask again.
    Needs(Vec<K>),
}

/// The keys among `keys` that have no value yet, as a step; `None` if all have one.
pub fn missing<K: Hash + Eq, V>(
    done: &FxHashMap<K, V>,
    keys: impl IntoIterator<Item = K>,
) -> Option<Step<K, V>> {
    let keys: Vec<K> = keys
        .into_iter()
        .filter(|key| !done.contains_key(key))
        .collect();
    (!keys.is_empty()).then_some(Step::Needs(keys))
}

/// Puts a value for `root`, and for all that it needs, into `done`. Fails with the keys
/// around a cycle.
pub fn evaluate<K: Hash + Eq + Copy, V>(
    root: K,
    done: &mut FxHashMap<K, V>,
    mut step: impl FnMut(K, &FxHashMap<K, V>) -> Step<K, V>,
) -> Result<(), Vec<K>> {
    let mut stack = vec![root];
    let mut path: Vec<K> = Vec::new();
    let mut on_path: FxHashSet<K> = FxHashSet::default();
    while let Some(&key) = stack.last() {
        if done.contains_key(&key) {
            stack.pop();
            continue;
        }
        match step(key, done) {
            Step::Done(value) => {
                done.insert(key, value);
                if on_path.remove(&key) {
                    path.pop();
                }
            }
            Step::Needs(keys) => {
                if on_path.insert(key) {
                    path.push(key);
                }
                if let Some(again) = keys.iter().find(|key| on_path.contains(key)) {
                    return Err(path.into_iter().skip_while(|key| key != again).collect());
                }
                stack.extend(keys.into_iter().rev());
            }
        }
    }
    Ok(())
}
