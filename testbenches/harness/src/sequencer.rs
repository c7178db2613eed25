//! Runs a scenario's agents side by side. A cycle costs only what starts or ends in it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::bench::{Cycle, Events, Mismatch, Rig};
use crate::failure::Cause;
use crate::journal::Journal;
use crate::language::IDLE;
use crate::run::{SUSPICIOUS_CYCLES, Stop, apply_reset, check_for_interrupt};
use crate::scenario::{Line, Operation, Scenario, Step};
use crate::value::{Expected, Value};

/// The most waiting agents that a stalled run names.
const NAMED: usize = 8;

/// What became of one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub start: Option<u64>,
    pub end: Option<u64>,
    pub result: Option<Value>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct Agent {
    /// Its line in progress, and the one after, as places in the section.
    busy: Option<usize>,
    next: Option<usize>,
    latest_record: usize,
}

/// The lines between two `sync`s.
struct Section<'a> {
    scenario: &'a Scenario,
    lines: Vec<&'a Line>,
    /// For each line, the next of the same agent.
    following: Vec<Option<usize>>,
    first_record: usize,
    unfinished: usize,
}

pub(crate) struct Sequencer {
    pub rig: Rig,
    /// One for each line so far, if they are wanted.
    pub records: Option<Vec<Record>>,
    /// The cycle at which to stop, unless the design seems to have hung.
    pub deadline: u64,
    journal: Option<Journal>,
    patience: u64,
    events: Events,
    finished: u64,
    agents: Vec<Agent>,
    runnable: VecDeque<usize>,
    sleepers: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Sequencer {
    pub fn new(rig: Rig, patience: u64, keep_records: bool, journal: Option<Journal>) -> Self {
        Self {
            rig,
            records: keep_records.then(Vec::new),
            deadline: u64::MAX,
            patience,
            events: Events {
                notes: (keep_records || journal.is_some()).then(Vec::new),
                ..Events::default()
            },
            journal,
            finished: 0,
            agents: Vec::new(),
            runnable: VecDeque::new(),
            sleepers: BinaryHeap::new(),
        }
    }

    /// The operations that ended and were compared with a model.
    pub fn checked(&self) -> u64 {
        self.finished.min(self.events.checks)
    }

    pub fn reset(&mut self) -> Result<(), Stop> {
        if let Some(reset) = self.rig.reset {
            apply_reset(&mut self.rig.sim, reset, self.deadline)?;
        }
        while !self.rig.bench.is_ready(&mut self.rig.sim) {
            self.unattended_cycle("every agent waits for the design to be ready")?;
        }
        Ok(())
    }

    /// Runs all of `scenario`, and then a `sync`.
    pub fn run(&mut self, scenario: &Scenario) -> Result<(), Stop> {
        (self.agents).resize(scenario.language.agent_count(), Agent::default());
        let mut section = Section {
            scenario,
            lines: Vec::new(),
            following: Vec::new(),
            first_record: 0,
            unfinished: 0,
        };
        for step in &scenario.steps {
            match step {
                Step::Line(line) => section.lines.push(line),
                Step::Sync => self.run_section(&mut section)?,
                Step::Stalls(stalls) => {
                    self.run_section(&mut section)?;
                    self.events.stalls = *stalls;
                    self.events.stalls_began = self.rig.sim.cycle();
                }
            }
        }
        self.run_section(&mut section)
    }

    fn run_section(&mut self, section: &mut Section) -> Result<(), Stop> {
        if section.lines.is_empty() {
            return Ok(());
        }
        self.deal(section);
        loop {
            self.start_lines(section)?;
            if section.unfinished == 0 {
                break;
            }
            self.check_clock(|this| this.who_waits(section))?;
            let seen = self.drive_and_observe();
            self.collect(section)?;
            seen?;
            self.tick()?;
        }
        section.lines.clear();
        while !self.rig.bench.is_quiet(&mut self.rig.sim) {
            self.unattended_cycle("`sync` waits for posted work to land")?;
        }
        let (sim, events) = (&mut self.rig.sim, &mut self.events);
        Ok(self.rig.bench.at_rest(&mut Cycle { sim, events })?)
    }

    /// Chains each agent's lines, and makes the agents that have any runnable.
    fn deal(&mut self, section: &mut Section) {
        section.unfinished = section.lines.len();
        section.following.resize(section.lines.len(), None);
        for (place, line) in section.lines.iter().enumerate().rev() {
            section.following[place] = self.agents[line.agent].next.replace(place);
        }
        for (place, line) in section.lines.iter().enumerate() {
            if self.agents[line.agent].next == Some(place) {
                self.runnable.push_back(line.agent);
            }
        }
        if let Some(records) = &mut self.records {
            section.first_record = records.len();
            records.resize(records.len() + section.lines.len(), Record::default());
        }
        self.events.last_progress = self.rig.sim.cycle();
    }

    fn start_lines(&mut self, section: &mut Section) -> Result<(), Stop> {
        let now = self.rig.sim.cycle();
        while let Some(&Reverse((_, agent))) = self.sleepers.peek().filter(|top| top.0.0 <= now) {
            self.sleepers.pop();
            self.end(section, agent, Value::OK)?;
        }
        while let Some(agent) = self.events.after_edge.pop() {
            self.finished += 1;
            self.end(section, agent, Value::OK)?;
        }
        while let Some(number) = self.runnable.pop_front() {
            let agent = &mut self.agents[number];
            let Some(place) = agent.next else { continue };
            (agent.busy, agent.next) = (Some(place), section.following[place]);
            agent.latest_record = section.first_record + place;
            if let Some(records) = &mut self.records {
                records[agent.latest_record].start = Some(now);
            }
            let line = section.lines[place];
            let operation = section.scenario.operation(line);
            if let Some(journal) = &mut self.journal {
                journal.begin(&operation);
            }
            if line.verb != IDLE {
                let (sim, events) = (&mut self.rig.sim, &mut self.events);
                let begun = self.rig.bench.begin(&operation, &mut Cycle { sim, events });
                self.collect(section)?;
                begun?;
            } else if operation.number(0) == 0 {
                self.end(section, number, Value::OK)?;
            } else {
                (self.sleepers).push(Reverse((now + operation.number(0), number)));
            }
        }
        Ok(())
    }

    fn drive_and_observe(&mut self) -> Result<(), Mismatch> {
        let (sim, events) = (&mut self.rig.sim, &mut self.events);
        let mut cycle = Cycle { sim, events };
        self.rig.bench.drive(&mut cycle);
        self.rig.bench.observe(&mut cycle)
    }

    /// A cycle in which no agent has an operation.
    fn unattended_cycle(&mut self, waiting: &str) -> Result<(), Stop> {
        self.check_clock(|_| waiting.to_owned())?;
        self.drive_and_observe()?;
        self.collect_notes();
        if let Some((agent, _)) = self.events.finished.pop() {
            return Err(unasked(&format!("agent {agent}")));
        }
        self.tick()
    }

    fn tick(&mut self) -> Result<(), Stop> {
        self.publish();
        Ok(self.rig.sim.tick()?)
    }

    /// Puts this cycle's transactions in the wave.
    pub fn publish(&mut self) {
        if let Some(journal) = &mut self.journal {
            journal.publish(&mut self.rig.sim);
        }
    }

    fn collect_notes(&mut self) {
        let Some(notes) = &mut self.events.notes else {
            return;
        };
        for (agent, note) in notes.drain(..) {
            if let Some(journal) = &mut self.journal {
                journal.note(agent, &note);
            }
            if let (Some(records), Some(agent)) = (&mut self.records, self.agents.get(agent))
                && let Some(record) = records.get_mut(agent.latest_record)
            {
                record.notes.push(note);
            }
        }
    }

    /// Takes in the notes and results that the bench has given.
    fn collect(&mut self, section: &mut Section) -> Result<(), Stop> {
        self.collect_notes();
        let mut finished = std::mem::take(&mut self.events.finished);
        for (agent, result) in finished.drain(..) {
            self.finished += 1;
            self.end(section, agent, result)?;
        }
        self.events.finished = finished;
        Ok(())
    }

    fn end(&mut self, section: &mut Section, agent: usize, result: Value) -> Result<(), Stop> {
        let Some(place) = self.agents[agent].busy.take() else {
            return Err(unasked(section.scenario.language.agent_name(agent)));
        };
        let (line, now) = (section.lines[place], self.rig.sim.cycle());
        let verdict = if line.expected.allows(&result) {
            Ok(())
        } else {
            Err(disappointed(&section.scenario.operation(line), &result))
        };
        if let Some(journal) = &mut self.journal {
            journal.end(&section.scenario.operation(line), &result);
        }
        if let Some(records) = &mut self.records {
            let record = &mut records[section.first_record + place];
            (record.end, record.result) = (Some(now), Some(result));
        }
        section.unfinished -= 1;
        self.events.last_progress = now;
        self.runnable.push_back(agent);
        verdict
    }

    fn check_clock(&mut self, waiting: impl FnOnce(&Self) -> String) -> Result<(), Stop> {
        check_for_interrupt()?;
        let (now, cycles) = (self.rig.sim.cycle(), self.patience);
        let quiet = if self.sleepers.is_empty() {
            now - self.events.last_progress
        } else {
            0
        };
        if quiet >= cycles {
            let waiting = waiting(self);
            return Err(Cause::Stall { cycles, waiting }.into());
        }
        if now >= self.deadline && quiet < SUSPICIOUS_CYCLES {
            return Err(Stop::Deadline);
        }
        Ok(())
    }

    fn who_waits(&self, section: &Section) -> String {
        let busy: Vec<usize> = self.agents.iter().filter_map(|agent| agent.busy).collect();
        let named = busy.iter().take(NAMED).map(|&place| {
            let operation = section.scenario.operation(section.lines[place]);
            let need = self.rig.bench.waits_for(operation.agent);
            let need = need.as_deref().unwrap_or("its result");
            format!("{} waits for {need}", cite(&operation))
        });
        let more = (busy.len() > NAMED).then(|| format!("and {} more", busy.len() - NAMED));
        named.chain(more).collect::<Vec<_>>().join("; ")
    }
}

fn cite(operation: &Operation) -> String {
    match operation.line {
        0 => format!("`{operation}`"),
        line => format!("line {line}, `{operation}`"),
    }
}

fn disappointed(operation: &Operation, result: &Value) -> Stop {
    let expected = match operation.expected {
        Expected::Exactly(value) => operation.show(value),
        Expected::Success | Expected::Any => "no error".to_owned(),
    };
    let mismatch = Mismatch::new(cite(operation), expected, operation.show(result));
    Cause::Expectation(mismatch).into()
}

fn unasked(agent: &str) -> Stop {
    Mismatch::new(format!("{agent}, with no operation"), "no result", "one").into()
}
