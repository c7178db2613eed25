//! Identifiers that every tool accepts.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

static RESERVED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("reserved.txt").lines();
    (lines.filter(|line| !line.starts_with('#')))
        .flat_map(str::split_whitespace)
        .collect()
});

/// Verilator shortens longer names, and file systems refuse much longer ones.
const MAX_TOP_NAME: usize = 80;

/// Whether `name` can name a top module and its file.
pub fn is_top_name(name: &str) -> bool {
    name.len() <= MAX_TOP_NAME
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && plain(name) == name
        && !RESERVED.contains(name)
}

/// The ASCII letters and digits of `text`, with one underscore for each run of anything else.
fn plain(text: &str) -> String {
    let text = text.strip_prefix("r#").unwrap_or(text);
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let name = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name
    } else {
        format!("n{name}")
    }
}

/// The names taken in one scope, each with the last number tried after it.
#[derive(Default)]
pub struct Identifiers(FxHashMap<String, usize>);

impl Identifiers {
    /// A legal, new identifier as close to `wanted` as can be. A keyword gains an underscore.
    pub fn claim(&mut self, wanted: &str) -> String {
        let name = self.unique(wanted);
        if RESERVED.contains(name.as_str()) {
            name + "_"
        } else {
            name
        }
    }

    /// A new name made of legal letters, numbered if `wanted` is taken.
    pub fn unique(&mut self, wanted: &str) -> String {
        let stem = plain(wanted);
        let mut name = stem.clone();
        while self.0.contains_key(&name) {
            let tried = self.0.entry(stem.clone()).or_default();
            *tried += 1;
            name = format!("{stem}_{tried}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
