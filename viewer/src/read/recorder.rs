//! Keeps the changes that fall in the window, as they stream past.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use rustc_hash::FxHashMap;
use uncore_toolchain::PERIOD_NS;
use wellen::{SignalRef, SignalValueRef};

use super::names::Names;
use super::{PAGE_BYTES, Selection, Window};
use crate::changes::{Changes, Value};
use crate::clock::Clock;
use crate::trace::{Kind, Run};
use crate::transactions::Lane;
use crate::{Error, Result, Trace};

/// Why the rest of the file is not read.
#[derive(Debug)]
pub enum Halt {
    Done,
    Full,
}

pub struct Recorder {
    /// For each of `wellen`'s signals, ours.
    numbers: Vec<Option<u32>>,
    slots: Vec<Slot>,
    whole: Range<u64>,
    /// Either end is `u64::MAX` until the edge that it waits for has come.
    window: Range<u64>,
    cycles: Option<RangeInclusive<u64>>,
    /// The signal whose edges are counted, unless the period is known.
    counted: Option<usize>,
    clock: Clock,
    /// The signal with the verdict, which is read past the end of the window.
    verdict: Option<usize>,
    room: usize,
}

/// A signal's latest value waits here, since another at the same time would replace it.
#[derive(Default)]
struct Slot {
    changes: Changes,
    time: Option<u64>,
    bytes: Vec<u8>,
    is_text: bool,
    is_event: bool,
    states: Option<Box<FxHashMap<String, String>>>,
}

impl Slot {
    fn hold(&mut self, time: u64, value: SignalValueRef) {
        self.bytes.clear();
        (self.time, self.is_text) = (Some(time), true);
        match value {
            SignalValueRef::BitVec(bits) => match (bits.be_bytes(), &self.states) {
                (Some(bytes), None) => {
                    let zeros = bytes.iter().take_while(|byte| **byte == 0).count();
                    self.bytes.extend_from_slice(&bytes[zeros..]);
                    self.is_text = false;
                }
                (_, states) => {
                    let bits = bits.bit_string();
                    let name = states.as_ref().and_then(|states| states.get(&bits));
                    self.bytes.extend(name.unwrap_or(&bits).bytes());
                }
            },
            SignalValueRef::String(text) => self.bytes.extend(text.bytes()),
            SignalValueRef::Real(real) => self.bytes.extend(format!("{real:?}").bytes()),
            SignalValueRef::Event => {}
        }
    }

    /// Records the waiting value if it is from before `now`, and returns the bytes that took.
    fn settle(&mut self, start: u64, now: u64) -> usize {
        let Some(time) = self.time.filter(|time| start.max(*time) < now) else {
            return 0;
        };
        let value = match self.is_text {
            true => Value::Text(&self.bytes),
            false => Value::Number(&self.bytes),
        };
        let before = self.changes.bytes.len();
        let is_news = match self.is_event {
            true => time >= start,
            false => self.changes.last() != Some(value),
        };
        if is_news {
            self.changes.push(time.max(start), value);
        }
        self.changes.bytes.len() - before
    }
}

impl Recorder {
    pub fn new(names: &Names, selection: &Selection, whole: Range<u64>) -> Result<Self, String> {
        let periodic = names.is_ours && selection.clock.is_none();
        let scaled = |range: &RangeInclusive<u64>, unit: u64| {
            range.start().saturating_mul(unit)..range.end().saturating_add(1).saturating_mul(unit)
        };
        let (window, cycles) = match &selection.window {
            Window::Whole => (0..u64::MAX, None),
            Window::Header => (0..whole.start.saturating_add(1), None),
            Window::Times(times) => (scaled(times, 1), None),
            Window::Cycles(cycles) if periodic => (scaled(cycles, PERIOD_NS), None),
            Window::Cycles(_) if names.clock.is_none() => {
                return Err("no signal is named like a clock; use --clock or --time".to_owned());
            }
            Window::Cycles(cycles) if *cycles.start() == 0 => (0..u64::MAX, Some(cycles.clone())),
            Window::Cycles(cycles) => (u64::MAX..u64::MAX, Some(cycles.clone())),
        };
        let highest = names.sources.iter().map(SignalRef::index).max();
        let mut numbers = vec![None; highest.map_or(0, |index| index + 1)];
        for (source, number) in names.sources.iter().zip(0..) {
            numbers[source.index()] = Some(number);
        }
        let slots = names
            .signals
            .iter()
            .enumerate()
            .map(|(number, signal)| Slot {
                is_event: signal.kind == Kind::Event,
                states: names.states.get(&number).cloned().map(Box::new),
                ..Slot::default()
            });
        let verdict = names.captions.iter().find(|(name, _)| name == "verdict");
        Ok(Self {
            numbers,
            slots: slots.collect(),
            window,
            cycles,
            counted: names.clock.filter(|_| !periodic),
            clock: match periodic {
                true => Clock::steady(PERIOD_NS, whole.end / PERIOD_NS + 1),
                false => Clock::new(),
            },
            whole,
            verdict: (verdict.map(|(_, signal)| *signal))
                .filter(|_| selection.window != Window::Header),
            room: if selection.limited {
                PAGE_BYTES
            } else {
                usize::MAX
            },
        })
    }

    pub fn see(&mut self, time: u64, source: SignalRef, value: SignalValueRef) -> Result<(), Halt> {
        let Some(&Some(number)) = self.numbers.get(source.index()) else {
            return Ok(());
        };
        let number = number as usize;
        if time >= self.window.end && self.verdict.ok_or(Halt::Done)? != number {
            return Ok(());
        }
        let slot = &mut self.slots[number];
        let used = slot.settle(self.window.start, time);
        self.room = self.room.checked_sub(used).ok_or(Halt::Full)?;
        let was_low = slot.time.is_some() && !slot.is_text && slot.bytes.is_empty();
        slot.hold(time, value);
        if self.counted == Some(number) && was_low && slot.bytes == [1] {
            let cycle = self.clock.rise(time);
            match &self.cycles {
                Some(cycles) if cycle > *cycles.end() => self.window.end = time,
                Some(cycles) if cycle == *cycles.start() => {
                    self.window.start = self.window.start.min(time);
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn finish(mut self, mut names: Names, path: &Path) -> Result<Trace> {
        let verdict = (self.verdict.map(|signal| &self.slots[signal].bytes))
            .map(|text| String::from_utf8_lossy(text).into_owned());
        for (slot, signal) in self.slots.iter_mut().zip(&mut names.signals) {
            slot.settle(self.window.start, self.window.end);
            signal.changes = std::mem::take(&mut slot.changes);
        }
        let run = (!names.captions.is_empty()).then(|| run(&mut names, verdict));
        let mut trace = Trace {
            path: path.to_owned(),
            scopes: names.scopes,
            variables: names.variables,
            signals: names.signals,
            root: names.root,
            times: self.whole.clone(),
            timescale: None,
            clock: Some(self.clock).filter(|clock| clock.cycle_at(u64::MAX) > 0),
            is_ours: names.is_ours,
            run,
            broken_line: None,
        };
        let (start, end) = (self.window.start, self.window.end);
        if end <= self.whole.start || start >= self.whole.end.max(1) && start > self.whole.start {
            let reason = format!("nothing is left in that range; it has {}", trace.span());
            return Err(Error::bad(path, reason));
        }
        trace.times = start.max(self.whole.start)..end.min(self.whole.end);
        Ok(trace)
    }
}

/// Takes the captions' changes out of the signals.
fn run(names: &mut Names, verdict: Option<String>) -> Run {
    let said = |text: &String| !text.is_empty() && text != "-";
    let mut run = Run {
        verdict: verdict.filter(said),
        ..Run::default()
    };
    for (name, signal) in names.captions.drain(..) {
        let changes = std::mem::take(&mut names.signals[signal].changes);
        let text = changes.last().map(|text| text.to_string()).filter(said);
        match name.as_str() {
            "design" => run.design = text.unwrap_or_default(),
            "command" => run.command = text,
            "layout" => run
                .layout
                .extend(text.iter().flat_map(|it| it.split(' ')).map(String::from)),
            "verdict" => {}
            _ => run.lanes.push(Lane {
                agent: name,
                changes,
            }),
        }
    }
    run
}
