use rustc_hash::FxHashMap;

use crate::field::Field;
use crate::verb::Verb;
use crate::wording::{either, quoted, unknown};

/// The place of `idle`, which every language has, among the verbs.
pub(crate) const IDLE: usize = 0;
const LONGEST_IDLE: u64 = 1_000_000_000;

/// The agents and verbs that a design's scenarios may use.
pub struct Language {
    agents: Vec<Agent>,
    numbers: FxHashMap<String, usize>,
    verbs: Vec<Verb>,
}

struct Agent {
    class: &'static str,
    name: String,
}

impl Default for Language {
    fn default() -> Self {
        let cycles = Field::number("CYCLES", 0..=LONGEST_IDLE);
        Self {
            agents: Vec::new(),
            numbers: FxHashMap::default(),
            verbs: vec![Verb::new("idle", "waits").takes(cycles)],
        }
    }
}

impl Language {
    /// Adds an agent with a lower-case name, and returns its number: 0 for the first, and so
    /// on. Its class, such as `cpu`, decides which verbs it has.
    pub fn agent(&mut self, class: &'static str, name: impl Into<String>) -> usize {
        let (name, number) = (name.into(), self.agents.len());
        self.alias(number, name.clone());
        self.agents.push(Agent { class, name });
        number
    }

    /// Gives an agent another name.
    pub fn alias(&mut self, agent: usize, name: impl Into<String>) {
        self.numbers.insert(name.into(), agent);
    }

    pub fn verb(&mut self, verb: Verb) {
        self.verbs.push(verb);
    }

    pub fn verbs(&self) -> &[Verb] {
        &self.verbs
    }

    pub fn agent_count(&self) -> usize {
        self.agents.len()
    }

    pub fn agent_name(&self, agent: usize) -> &str {
        &self.agents[agent].name
    }

    /// The agents of each class, such as `cpu0 to cpu3, switch0`.
    pub fn agent_summary(&self) -> String {
        let mut spans: Vec<(&Agent, &Agent)> = Vec::new();
        for agent in &self.agents {
            match spans.iter_mut().find(|span| span.0.class == agent.class) {
                Some(span) => span.1 = agent,
                None => spans.push((agent, agent)),
            }
        }
        let spans = spans.iter().map(|(first, last)| {
            if first.name == last.name {
                first.name.clone()
            } else {
                format!("{} to {}", first.name, last.name)
            }
        });
        spans.collect::<Vec<_>>().join(", ")
    }

    /// The agent called `name`, which must be of one of `classes` if there are any.
    pub(crate) fn find_agent(&self, name: &str, classes: &[&str]) -> Result<usize, String> {
        let fits = |agent: &Agent| classes.is_empty() || classes.contains(&agent.class);
        let found = self.numbers.get(name);
        match found.or_else(|| self.numbers.get(&name.to_ascii_lowercase())) {
            Some(&number) if fits(&self.agents[number]) => Ok(number),
            Some(_) => Err(format!("{} is not a {}", quoted(name), either(classes))),
            None => {
                let agents = self.agents.iter().filter(|agent| fits(agent));
                let sync = classes.is_empty().then_some("sync");
                let choices = agents.map(|agent| agent.name.as_str()).chain(sync);
                let message = unknown("agent", name, choices);
                Err(format!("{message} (agents: {})", self.agent_summary()))
            }
        }
    }

    pub(crate) fn find_verb(&self, agent: usize, name: &str) -> Result<usize, String> {
        let Agent { class, name: who } = &self.agents[agent];
        let named = |verb: &Verb| verb.name.eq_ignore_ascii_case(name);
        let place = (self.verbs.iter()).position(|verb| named(verb) && verb.is_for(class));
        place.ok_or_else(|| match self.verbs.iter().find(|verb| named(verb)) {
            Some(verb) => {
                let owners = either(verb.classes);
                format!("{who} cannot `{}`; that is for a {owners}", verb.name)
            }
            None => {
                let own = self.verbs.iter().filter(|verb| verb.is_for(class));
                unknown("verb", name, own.map(|verb| verb.name))
            }
        })
    }
}
