//! A test, once it has been read.

use crate::condition::{Condition, Observable};
use crate::instruction::Line;

/// Where the first location seems to be, and the distance to the next. Tests keep addresses in
/// registers and words, so they stay the same wherever a run puts the locations.
const FIRST_ADDRESS: i64 = 0x4C00_0000;
const SPACING: i64 = 0x1000;

/// What is wrong with a test, at a line of its file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {why}")]
pub struct Flaw {
    pub line: usize,
    pub why: String,
}

impl Flaw {
    pub(crate) fn at<T>(line: usize, why: impl Into<String>) -> Result<T, Self> {
        let why = why.into();
        Err(Self { line, why })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub name: String,
    pub(crate) locations: Vec<Location>,
    pub(crate) threads: Vec<Thread>,
    /// The line that names the threads.
    pub(crate) threads_line: usize,
    pub(crate) condition: Condition,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Location {
    pub name: String,
    pub initial: i32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Thread {
    pub code: Vec<Line>,
    pub registers: [i64; 32],
}

/// The final value of each of the condition's [`Observable`]s.
pub(crate) type State = Vec<i64>;

pub(crate) fn address_of(location: usize) -> i64 {
    FIRST_ADDRESS + SPACING * location as i64
}

impl Test {
    pub(crate) fn location_at(&self, address: i64) -> Option<usize> {
        let location = usize::try_from(address.checked_sub(FIRST_ADDRESS)? / SPACING).ok()?;
        (location < self.locations.len() && address_of(location) == address).then_some(location)
    }

    /// Such as `1:x5=0` or `p=x`.
    pub(crate) fn spell(&self, what: Observable, value: i64) -> String {
        let name = |location: usize| self.locations[location].name.clone();
        let value = self.location_at(value).map_or(value.to_string(), name);
        match what {
            Observable::Register { thread, number } => format!("{thread}:x{number}={value}"),
            Observable::Location(location) => format!("{}={value}", name(location)),
        }
    }

    pub(crate) fn spell_state(&self, state: &[i64]) -> String {
        let shown = self.condition.shown.iter().zip(state);
        let pairs = shown.map(|(&what, &value)| self.spell(what, value) + ";");
        Vec::from_iter(pairs).join(" ")
    }
}
