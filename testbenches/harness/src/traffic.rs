//! Random traffic. It is written as scenario lines before it runs, never seeing the design,
//! so every random run has a scenario that repeats it cycle for cycle.

use std::ops::Range;
use std::sync::Arc;

use crate::language::Language;
use crate::random::Random;
use crate::scenario::{Line, Scenario, Stalls, Step};
use crate::value::Expected;

/// A batch has at least this many lines, and this many for each agent. Batches are apart by a
/// `sync`, so they must be long for the design to be busy most of the time.
const BATCH_LINES: usize = 256;
const BATCH_LINES_PER_AGENT: usize = 8;
const STALL_PERCENTS: [u64; 6] = [0, 0, 10, 30, 60, 90];

/// A design's source of random operations. Its bench's model judges the results.
pub trait Traffic {
    /// Called before each batch of a few hundred lines, when all earlier lines are done: the
    /// time to pick another mix, such as a flood or a few hot addresses.
    fn new_batch(&mut self, _random: &mut Random) {}

    /// Writes one episode: the fewest lines that end by themselves, such as a read, an
    /// interrupt with its `take`, or one barrier for each PE. Shrinking drops whole episodes.
    fn episode(&mut self, random: &mut Random, script: &mut Script);
}

/// Where [`Traffic`] writes.
pub struct Script {
    pub(crate) scenario: Scenario,
}

impl Script {
    /// Adds a line, which may end in anything but `error`. `idle` is a verb like any other.
    ///
    /// # Panics
    /// If the agent has no such verb.
    pub fn line(&mut self, agent: usize, verb: &str, arguments: &[u64]) {
        self.expecting(agent, verb, arguments, Expected::Success);
    }

    /// Adds a line with a `->`.
    pub fn expecting(&mut self, agent: usize, verb: &str, arguments: &[u64], expected: Expected) {
        let arguments = arguments.iter().map(|&argument| argument.into());
        self.push(agent, verb, arguments, expected);
    }

    pub fn sync(&mut self) {
        self.scenario.steps.push(Step::Sync);
    }

    pub(crate) fn push(
        &mut self,
        agent: usize,
        verb: &str,
        arguments: impl IntoIterator<Item = u128>,
        expected: Expected,
    ) {
        let scenario = &mut self.scenario;
        let verb = scenario.language.find_verb(agent, verb);
        let first = scenario.arguments.len();
        scenario.arguments.extend(arguments);
        scenario.steps.push(Step::Line(Line {
            number: 0,
            agent,
            verb: verb.unwrap_or_else(|why| panic!("random traffic: {why}")),
            arguments: first..scenario.arguments.len(),
            expected,
        }));
    }
}

pub(crate) struct Generator {
    traffic: Box<dyn Traffic>,
    random: Random,
    pub script: Script,
}

impl Generator {
    pub fn new(language: Language, traffic: Box<dyn Traffic>, seed: u64) -> Self {
        let scenario = Scenario::new(Arc::new(language));
        Self {
            traffic,
            random: Random::new(seed),
            script: Script { scenario },
        }
    }

    /// Replaces the script with the next batch.
    pub fn next_batch(&mut self) -> &Scenario {
        self.script.scenario.steps.clear();
        self.script.scenario.arguments.clear();
        self.add_batch(|_| {});
        &self.script.scenario
    }

    /// Appends a batch, and reports the steps of its `stalls` line and of each episode.
    fn add_batch(&mut self, mut report: impl FnMut(Range<usize>)) {
        let scenario = &mut self.script.scenario;
        let first = scenario.steps.len();
        let lines = BATCH_LINES.max(BATCH_LINES_PER_AGENT * scenario.language.agent_count());
        scenario.steps.push(Step::Stalls(Stalls {
            percent: self.random.pick(&STALL_PERCENTS),
            seed: self.random.below(1 << 16),
        }));
        report(first..first + 1);
        self.traffic.new_batch(&mut self.random);
        let mut written = first + 1;
        while written <= first + lines {
            self.traffic.episode(&mut self.random, &mut self.script);
            let before = std::mem::replace(&mut written, self.script.scenario.steps.len());
            report(before..written);
        }
    }

    pub fn episodes(mut self, batches: u64) -> Episodes {
        let mut spans = Vec::new();
        for _ in 0..batches {
            self.add_batch(|span| spans.push(span));
        }
        let whole = self.script.scenario;
        Episodes { whole, spans }
    }
}

/// A random run as a scenario, in parts that can be left out.
pub struct Episodes {
    whole: Scenario,
    /// The lines of each episode, counted from 0.
    pub spans: Vec<Range<usize>>,
}

impl Episodes {
    /// The scenario of only these lines.
    pub fn scenario(&self, spans: &[Range<usize>]) -> Scenario {
        let mut scenario = Scenario::new(Arc::clone(&self.whole.language));
        for (place, number) in spans.iter().cloned().flatten().zip(1..) {
            let mut step = self.whole.steps[place].clone();
            if let Step::Line(line) = &mut step {
                let first = scenario.arguments.len();
                (scenario.arguments).extend(&self.whole.arguments[line.arguments.clone()]);
                (line.number, line.arguments) = (number, first..scenario.arguments.len());
            }
            scenario.steps.push(step);
        }
        scenario
    }
}
