//! Tells a wave, in text signals, what ran, what each agent does, and how it all ended.
//!
//! An agent's text is `-`, or its transactions of the cycle, apart by ` | `. One of them is
//! `NUMBER: ACTION`, then ` -> RESULT` in its last cycle, then ` # NOTE` for each note.

use uncore_toolchain::{Caption, Sim};

use crate::design::Design;
use crate::parameter::Params;
use crate::scenario::Operation;
use crate::value::Value;

const NOTHING: &str = "-";

pub(crate) struct Journal {
    /// The caption that the verdict goes in. The agents' come after it.
    pub verdict: usize,
    /// Each agent's transactions. The latest stays when it is over, for notes that come late.
    agents: Vec<Vec<Entry>>,
    /// The agents whose text may have changed.
    touched: Vec<usize>,
    begun: usize,
}

struct Entry {
    text: String,
    notes: String,
    ended: bool,
    /// Whether the wave has shown its end.
    over: bool,
}

impl Journal {
    /// Adds the run's captions to those that it has.
    pub fn new(design: &Design, params: &Params, captions: &mut Vec<Caption>) -> Self {
        let mut add = |name: &str, text: &str| {
            let text = Some(text.trim()).filter(|text| !text.is_empty());
            let (name, text) = (name.to_owned(), text.unwrap_or(NOTHING).to_owned());
            captions.push(Caption { name, text });
            captions.len() - 1
        };
        add("design", &format!("{} {params}", design.name));
        add("layout", &design.chief_signals(params).join(" "));
        let verdict = add("verdict", NOTHING);
        let mut agents = Vec::new();
        if let Ok(language) = design.language(params) {
            for agent in 0..language.agent_count() {
                add(language.agent_name(agent), NOTHING);
                agents.push(Vec::new());
            }
        }
        Self {
            verdict,
            agents,
            touched: Vec::new(),
            begun: 0,
        }
    }

    /// A scenario's transactions have their lines' numbers, and random ones are counted.
    pub fn begin(&mut self, operation: &Operation) {
        self.begun += 1;
        let number = match operation.line {
            0 => self.begun,
            line => line,
        };
        let entries = &mut self.agents[operation.agent];
        entries.retain(|entry| !entry.over);
        entries.push(Entry {
            text: format!("{number}: {}", operation.action()),
            notes: String::new(),
            ended: false,
            over: false,
        });
        self.touched.push(operation.agent);
    }

    pub fn end(&mut self, operation: &Operation, result: &Value) {
        if let Some(entry) = self.latest(operation.agent) {
            entry.text.extend([" -> ", &operation.show(result)]);
            entry.ended = true;
        }
    }

    pub fn note(&mut self, agent: usize, note: &str) {
        if let Some(entry) = self.latest(agent) {
            entry.notes.extend([" # ", note]);
            entry.over = false;
        }
    }

    fn latest(&mut self, agent: usize) -> Option<&mut Entry> {
        let entry = self.agents.get_mut(agent)?.last_mut()?;
        self.touched.push(agent);
        Some(entry)
    }

    /// Call it once in each cycle, when all that happens in it is known.
    pub fn publish(&mut self, sim: &mut Sim) {
        self.touched.sort_unstable();
        self.touched.dedup();
        let mut text = String::new();
        self.touched.retain(|&agent| {
            let mut ending = false;
            text.clear();
            for entry in self.agents[agent].iter_mut().filter(|entry| !entry.over) {
                let gap = if text.is_empty() { "" } else { " | " };
                text.extend([gap, &entry.text, &entry.notes]);
                entry.over = entry.ended;
                ending |= entry.ended;
            }
            let text = if text.is_empty() { NOTHING } else { &text };
            sim.caption(self.verdict + 1 + agent, text);
            ending
        });
    }
}
