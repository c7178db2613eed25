//! A wave in memory.

use std::ops::Range;
use std::path::PathBuf;

use serde::Serialize;
use wellen::Timescale;

use crate::changes::Changes;
use crate::clock::Clock;
use crate::transactions::Lane;

pub struct Trace {
    pub(crate) path: PathBuf,
    /// Each scope's dotted path. The first is empty, for variables outside any.
    pub(crate) scopes: Vec<String>,
    pub variables: Vec<Variable>,
    pub(crate) signals: Vec<Signal>,
    /// The scope that paths may start from: the only one that was chosen, or the only top one.
    pub(crate) root: String,
    /// The first time and the last.
    pub(crate) times: Range<u64>,
    pub(crate) timescale: Option<Timescale>,
    pub(crate) clock: Option<Clock>,
    /// Uncore wrote the wave, so its last time has no values.
    pub(crate) is_ours: bool,
    /// What Uncore's testbench says of the run, if it wrote the wave.
    pub(crate) run: Option<Run>,
    /// The line in which the file stops short.
    pub(crate) broken_line: Option<u64>,
}

pub struct Variable {
    pub(crate) scope: usize,
    pub(crate) name: String,
    /// Variables that show one value share a signal.
    pub(crate) signal: usize,
}

pub(crate) struct Signal {
    pub kind: Kind,
    pub width: u32,
    pub changes: Changes,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Bits,
    Text,
    Real,
    Event,
}

#[derive(Default)]
pub(crate) struct Run {
    /// The design's name and its parameters.
    pub design: String,
    pub command: Option<String>,
    /// The design's chief signals.
    pub layout: Vec<String>,
    /// `passed`, or `cycle N: …`. A wave that was not completed has none.
    pub verdict: Option<String>,
    pub lanes: Vec<Lane>,
}

impl Run {
    /// The cycle of the failure, and its cause.
    pub fn failure(&self) -> Option<(u64, &str)> {
        let (cycle, cause) = (self.verdict.as_ref()?.strip_prefix("cycle "))?.split_once(": ")?;
        Some((cycle.parse().ok()?, cause))
    }
}

/// The path of `name` in `scope`. An array's elements need no dot.
pub(crate) fn join(scope: &str, name: &str) -> String {
    if scope.is_empty() || name.starts_with('[') {
        format!("{scope}{name}")
    } else {
        format!("{scope}.{name}")
    }
}

/// What is left of `path` below `scope`, if it is there or is that scope.
pub(crate) fn below<'a>(path: &'a str, scope: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(scope)?;
    let whole = scope.is_empty() || rest.is_empty() || rest.starts_with('[');
    rest.strip_prefix('.').or(whole.then_some(rest))
}

impl Trace {
    pub(crate) fn full_path(&self, variable: &Variable) -> String {
        join(&self.scopes[variable.scope], &variable.name)
    }

    /// A variable's path from the root.
    pub(crate) fn short_path(&self, variable: &Variable) -> String {
        let path = self.full_path(variable);
        let short = below(&path, &self.root).filter(|short| !short.is_empty());
        short.unwrap_or(&path).to_owned()
    }

    /// The first cycle and the last, if there is a clock.
    pub fn cycles(&self) -> Option<(u64, u64)> {
        let (clock, Range { start, end }) = (self.clock.as_ref()?, &self.times);
        let last = end.saturating_sub(1).max(*start);
        Some((clock.cycle_at(*start), clock.cycle_at(last)))
    }

    /// Such as `cycles 0 to 212`.
    pub fn span(&self) -> String {
        match self.cycles() {
            Some((first, last)) => format!("cycles {first} to {last}"),
            None => format!(
                "{} to {}",
                self.show_time(self.times.start),
                self.show_time(self.times.end)
            ),
        }
    }

    /// The wave's unit of time, as a factor and the power of ten of a second.
    pub(crate) fn unit(&self) -> Option<(u32, i8)> {
        let timescale = self.timescale?;
        Some((timescale.factor.max(1), timescale.unit.to_exponent()?))
    }

    pub(crate) fn show_time(&self, time: u64) -> String {
        const UNITS: [&str; 8] = ["s", "ms", "us", "ns", "ps", "fs", "as", "zs"];
        match self.unit() {
            Some((factor, exponent)) => format!(
                "{} {}",
                u128::from(time) * u128::from(factor),
                UNITS[usize::from(exponent.unsigned_abs() / 3)]
            ),
            None => format!("time {time}"),
        }
    }

    /// Says so if the file is not whole.
    pub fn cut_off(&self) -> Option<String> {
        let unjudged = self.run.as_ref().is_some_and(|run| run.verdict.is_none());
        let how = match self.broken_line {
            Some(line) => format!("in the middle of line {line}"),
            None if unjudged => "before the run's verdict".to_owned(),
            None => return None,
        };
        Some(format!("the wave is cut off {how}; it has {}", self.span()))
    }
}
