//! Recompiles a long run for the activity that it shows.
//!
//! Skipping a group pays only if it is mostly idle. A *busy* group runs in every cycle instead:
//! nothing tests its bit, and nothing looks for the changes that would set it. Code with busy
//! groups cannot tell when they fall idle, so the plain code returns now and then for a survey.

use std::collections::BTreeMap;

use super::compiler::{Code, Function};
use super::dispatch::{self, Gating};
use super::frame::Frame;
use super::program::Wakes;
use super::schedule::uses;
use super::unit::Units;
use crate::Result;
use crate::netlist::ModuleId;

/// A survey looks at this many cycles, this far apart.
const SAMPLES: u64 = 128;
const STRIDE: u64 = 7;
/// New code must promise to save this share of the time.
const WORTH_COMPILING: f64 = 0.1;

/// What skipping costs, in operations: a mispredicted test of a bit, each run's waking, the
/// share of a group that looks for changes, and a call.
const MISPREDICTION: f64 = 30.0;
const WAKING: f64 = 6.0;
const COMPARING: f64 = 0.25;
const CALL: f64 = 24.0;

/// Something for each group and call of each unit.
type Table<T> = BTreeMap<ModuleId, Vec<T>>;

pub struct Tuner {
    /// The cycles between surveys.
    period: u64,
    /// The looks that the present survey has had, and how often they saw each bit run.
    survey: Option<(u64, Table<u32>)>,
    surveys: u64,
    /// Compiling takes time too, so each waits twice as long as the one before.
    next_compile: u64,
    tuned: Option<(Table<bool>, BTreeMap<ModuleId, Code>)>,
    in_use: bool,
}

impl Tuner {
    pub fn new(period: u64) -> Self {
        Self {
            period,
            survey: None,
            surveys: 0,
            next_compile: 0,
            tuned: None,
            in_use: false,
        }
    }

    pub fn is_in_use(&self) -> bool {
        self.in_use
    }

    /// The function that the instances of a unit should run now.
    pub fn function(&self, units: &Units, module: ModuleId) -> Function {
        let tuned = self.tuned.as_ref().filter(|_| self.in_use);
        let code = tuned.and_then(|(_, code)| code.get(&module));
        code.unwrap_or(&units[module].code).last()
    }

    /// Takes the next step after a cycle, in which the top `ran` or slept. Returns the cycles
    /// until the step after it.
    pub fn step(&mut self, units: &Units, frame: &mut Frame, ran: bool) -> Result<u64> {
        let Some((looks, runs)) = &mut self.survey else {
            let never = units
                .iter()
                .map(|(id, unit)| (id, vec![0; unit.program.bits()]));
            (self.survey, self.in_use) = (Some((0, never.collect())), false);
            return Ok(STRIDE);
        };
        if ran {
            frame.each_awake(units, (units.top_id(), 0), &mut |frame, module, start| {
                let runs = runs.get_mut(&module).expect("it is a unit");
                let ran = start + units[module].program.interface.ran;
                frame.each_bit(ran, 0..runs.len(), |_, bit| runs[bit] += 1);
            });
        }
        *looks += 1;
        if *looks < SAMPLES.min(self.period) {
            return Ok(STRIDE);
        }
        let (looks, runs) = self.survey.take().expect("it was just used");
        self.decide(units, &runs, looks)?;
        Ok(self.period)
    }

    fn decide(&mut self, units: &Units, runs: &Table<u32>, looks: u64) -> Result<()> {
        let (cost, savings) = estimate(units, runs, looks);
        let saved_by = |busy: &Table<bool>| -> f64 {
            let pairs = busy.values().flatten().zip(savings.values().flatten());
            pairs
                .filter(|(busy, _)| **busy)
                .map(|(_, saving)| saving)
                .sum()
        };
        let best = choose(units, &savings);
        let present = self.tuned.as_ref().map_or(0.0, |(busy, _)| saved_by(busy));
        self.in_use = present > 0.0;
        self.surveys += 1;
        if self.surveys >= self.next_compile
            && saved_by(&best) - present.max(0.0) > WORTH_COMPILING * cost
        {
            let code = compile(units, &best)?;
            (self.tuned, self.in_use) = (Some((best, code)), true);
            self.next_compile = 2 * self.surveys;
        }
        Ok(())
    }
}

/// The cost of a cycle of the plain code, and what making each bit busy would save of it,
/// both in operations.
fn estimate(units: &Units, runs: &Table<u32>, looks: u64) -> (f64, Table<f64>) {
    let mut instances = BTreeMap::from([(units.top_id(), 1.0)]);
    let (mut cost, mut savings) = (0.0, Table::new());
    for (id, unit) in units.iter().rev() {
        let (program, count) = (&unit.program, instances[&id]);
        for call in &program.calls {
            *instances.entry(call.module).or_default() += count;
        }
        let saving = |(bit, &runs): (usize, &u32)| {
            let operations = program.groups.get(bit).map_or(CALL, |group| {
                uses(&program.exprs, group.roots().collect()).len() as f64
            });
            let active = f64::from(runs) / (looks as f64 * count);
            let overhead = active * (WAKING + COMPARING * operations)
                + active.min(1.0 - active) * MISPREDICTION;
            cost += count * (active * operations + overhead);
            count * (overhead - (1.0 - active) * operations)
        };
        savings.insert(id, runs[&id].iter().enumerate().map(saving).collect());
    }
    (cost, savings)
}

/// The bits that are better busy. A unit with any never sleeps, so its calls are busy too.
fn choose(units: &Units, savings: &Table<f64>) -> Table<bool> {
    let mut busy: Table<bool> = Table::new();
    for (id, unit) in units.iter() {
        let is_busy = |(bit, saving): (usize, &f64)| {
            let callee = unit.program.call(bit).map(|call| &busy[&call.module]);
            *saving > 0.0 || callee.is_some_and(|bits| bits.contains(&true))
        };
        let bits = savings[&id].iter().enumerate().map(is_busy).collect();
        busy.insert(id, bits);
    }
    busy
}

/// Code for the units that have busy bits.
fn compile(units: &Units, busy: &Table<bool>) -> Result<BTreeMap<ModuleId, Code>> {
    let bits_of =
        |id: ModuleId| (busy[&id].iter().enumerate()).filter_map(|(bit, on)| on.then_some(bit));
    // Parents go first, since they know which of a unit's changes anything still waits for.
    let mut awaited: Table<bool> = Table::new();
    let mut code = BTreeMap::new();
    for (id, unit) in units.iter().rev() {
        let (program, own) = (&unit.program, &unit.program.interface);
        let mut needless = Wakes::default();
        for bit in bits_of(id) {
            needless.add(own.now, bit);
            needless.add(own.pending, bit);
        }
        for call in &program.calls {
            let now = call.frame + units[call.module].program.interface.now;
            bits_of(call.module).for_each(|bit| needless.add(now, bit));
        }
        for (bit, awaited) in awaited.remove(&id).unwrap_or_default().iter().enumerate() {
            if !awaited {
                needless.add(own.changes, bit);
            }
        }
        let is_tuned = busy[&id].contains(&true);
        let gating = match is_tuned {
            true => Gating::without(program, &needless, &busy[&id]),
            false => Gating::of_all(program),
        };
        for call in &program.calls {
            let visible = &units[call.module].program.interface.visible;
            let marks = (awaited.entry(call.module)).or_insert_with(|| vec![false; visible.len()]);
            for (mark, offset) in marks.iter_mut().zip(visible) {
                *mark |= gating.wakes.contains_key(&(call.frame + offset));
            }
        }
        if is_tuned {
            code.insert(id, dispatch::unit(program, &gating, units)?);
        }
    }
    Ok(code)
}
