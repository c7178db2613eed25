//! Where two waves first differ. Signals are matched by their paths below each wave's root.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::changes::Value;
use crate::trace::{Kind, Trace};
use crate::{Error, Result};

#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// Compare the values at the end of each cycle, and not at every instant.
    pub by_cycle: bool,
    /// Signals and times that only one wave has make no difference.
    pub common: bool,
}

#[derive(Serialize)]
pub struct Comparison {
    pub same: bool,
    /// The signals that both have.
    pub compared: usize,
    pub first: Option<Difference>,
    pub spans: [String; 2],
    pub only_a: Vec<String>,
    pub only_b: Vec<String>,
}

/// The first moment with a difference, by the clock and in the unit of the first wave.
#[derive(Serialize)]
pub struct Difference {
    pub cycle: Option<u64>,
    pub time: String,
    /// The topmost of `signals`.
    pub signal: String,
    pub signals: Vec<Values>,
}

#[derive(Serialize)]
pub struct Values {
    pub signal: String,
    pub a: String,
    pub b: String,
}

/// A wave, and how its times become moments that the other shares.
struct Side<'a> {
    trace: &'a Trace,
    /// The moments in one unit of time; none if moments are cycles.
    scale: Option<u128>,
}

impl<'a> Side<'a> {
    fn moment(&self, time: u64) -> u128 {
        match (self.scale, &self.trace.clock) {
            (None, Some(clock)) => clock.cycle_at(time).into(),
            (scale, _) => u128::from(time).saturating_mul(scale.unwrap_or(1)),
        }
    }

    /// The first moment that cannot be compared. The last cycle has no edge to end it, and the
    /// last time of a wave that is cut off may lack some changes.
    fn limit(&self) -> u128 {
        let is_whole = self.scale.is_some() && self.trace.cut_off().is_none();
        let has_last = is_whole && !self.trace.is_ours;
        self.moment(self.trace.times.end)
            .saturating_add(has_last.into())
    }

    /// Each variable's path, whether it is text, and its signal.
    fn variables(&self) -> Vec<((String, bool), usize)> {
        let variables = self.trace.variables.iter().map(|variable| {
            let is_text = self.trace.signals[variable.signal].kind == Kind::Text;
            ((self.trace.short_path(variable), is_text), variable.signal)
        });
        variables.collect()
    }

    fn changes(&self, signal: usize) -> impl Iterator<Item = (u128, Value<'a>)> {
        let changes = self.trace.signals[signal].changes.iter();
        changes.map(|(time, value)| (self.moment(time), value))
    }
}

type Mismatch<'a> = (u128, [Option<Value<'a>>; 2]);

/// The first moment from `start` and before `limit` at which two signals differ.
fn first_mismatch<'a>(
    sides: &[Side<'a>; 2],
    signals: [usize; 2],
    [start, limit]: [u128; 2],
) -> Option<Mismatch<'a>> {
    let mut rest = [0, 1].map(|side| sides[side].changes(signals[side]).peekable());
    let is_event = sides[0].trace.signals[signals[0]].kind == Kind::Event;
    let (mut now, mut values) = (start, [None, None]);
    while now < limit {
        for (changes, value) in rest.iter_mut().zip(&mut values) {
            *value = value.filter(|_| !is_event);
            while let Some((_, next)) = changes.next_if(|(moment, _)| *moment <= now) {
                *value = Some(next);
            }
        }
        if values[0] != values[1] {
            return Some((now, values));
        }
        now = rest.iter_mut().filter_map(|it| Some(it.peek()?.0)).min()?;
    }
    None
}

fn sides(traces: [&Trace; 2], by_cycle: bool) -> Result<[Side<'_>; 2]> {
    if let Some(trace) = traces.iter().find(|it| by_cycle && it.clock.is_none()) {
        return Err(Error::bad(
            &trace.path,
            "it has no cycles; name its clock with --clock",
        ));
    }
    let units = traces[0].unit().zip(traces[1].unit());
    let units: [(u32, i8); 2] = units.map_or([(1, 0); 2], Into::into);
    let finest = units[0].1.min(units[1].1);
    Ok([0, 1].map(|side| {
        let (factor, exponent) = units[side];
        let scale = u128::from(factor) * 10_u128.pow((exponent - finest) as u32);
        Side {
            trace: traces[side],
            scale: (!by_cycle).then_some(scale),
        }
    }))
}

pub fn compare(traces: [&Trace; 2], rules: Rules) -> Result<Comparison> {
    let (sides, [a, b]) = (sides(traces, rules.by_cycle)?, traces);
    let [in_a, in_b] = sides.each_ref().map(Side::variables);
    let known_a = FxHashSet::from_iter(in_a.iter().map(|(key, _)| key));
    let known_b = FxHashMap::from_iter(in_b.iter().map(|(key, signal)| (key, *signal)));
    let pairs = in_a
        .iter()
        .filter_map(|(key, own)| Some((&key.0, [*own, *known_b.get(key)?])));
    let pairs = Vec::from_iter(pairs);
    let lacks = |what: &str| {
        let reason = format!("it shares no {what} with {}", a.path.display());
        Err(Error::bad(&b.path, reason))
    };
    if pairs.is_empty() {
        return lacks("signal, from --scope and --scope-b down,");
    }
    let starts = sides
        .each_ref()
        .map(|side| side.moment(side.trace.times.start));
    let ends = sides
        .each_ref()
        .map(|side| side.moment(side.trace.times.end));
    let (start, mut limit) = (
        starts[0].max(starts[1]),
        sides[0].limit().min(sides[1].limit()),
    );
    if start >= limit {
        return lacks("time");
    }

    let (mut seen, mut earliest) = (FxHashSet::default(), Vec::new());
    for &(path, signals) in pairs.iter().filter(|(_, signals)| seen.insert(*signals)) {
        let Some((moment, values)) = first_mismatch(&sides, signals, [start, limit]) else {
            continue;
        };
        if moment + 1 < limit {
            earliest.clear();
        }
        limit = moment + 1;
        let show = |value: Value| value.to_string().escape_debug().to_string();
        let [a, b] = values.map(|value| value.map_or("none".to_owned(), show));
        let signal = path.escape_debug().to_string();
        earliest.push(Values { signal, a, b });
    }
    let first = earliest.first().map(|it| it.signal.clone()).map(|signal| {
        let time = match (sides[0].scale, &a.clock) {
            (None, Some(clock)) => clock.start_of((limit - 1) as u64),
            (scale, _) => ((limit - 1) / scale.unwrap_or(1)) as u64,
        };
        Difference {
            cycle: a.clock.as_ref().map(|clock| clock.cycle_at(time)),
            time: a.show_time(time),
            signal,
            signals: earliest,
        }
    });

    let only_a = in_a.iter().filter(|(key, _)| !known_b.contains_key(key));
    let only_b = in_b.iter().filter(|(key, _)| !known_a.contains(key));
    let path = |(key, _): &((String, bool), usize)| key.0.escape_debug().to_string();
    let (only_a, only_b) = (
        Vec::from_iter(only_a.map(path)),
        Vec::from_iter(only_b.map(path)),
    );
    let alike =
        only_a.is_empty() && only_b.is_empty() && starts[0] == starts[1] && ends[0] == ends[1];
    Ok(Comparison {
        same: first.is_none() && (alike || rules.common),
        compared: pairs.len(),
        first,
        spans: traces.map(Trace::span),
        only_a,
        only_b,
    })
}
