//! A checked scenario, and its text.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::field::Domain;
use crate::language::Language;
use crate::value::{Expected, Value};
use crate::verb::field_at;

/// Lines for the agents of one language. It displays as a file that reads back the same.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) language: Arc<Language>,
    pub(crate) steps: Vec<Step>,
    /// The arguments of all lines, end to end, so that a line needs no allocation.
    pub(crate) arguments: Vec<u128>,
}

#[derive(Clone)]
pub(crate) enum Step {
    Line(Line),
    Sync,
    /// A `sync`, after which the bench stalls the design at random.
    Stalls(Stalls),
}

#[derive(Clone)]
pub(crate) struct Line {
    /// Its place in the file, from 1; 0 in random traffic.
    pub number: usize,
    pub agent: usize,
    pub verb: usize,
    pub arguments: Range<usize>,
    pub expected: Expected,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Stalls {
    pub percent: u64,
    pub seed: u64,
}

/// One line of a scenario, with every argument inside its field's range.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub line: usize,
    pub agent: usize,
    pub verb: &'static str,
    pub arguments: &'a [u128],
    pub(crate) expected: &'a Expected,
    verb_place: usize,
    language: &'a Language,
}

impl<'a> Operation<'a> {
    /// The argument at `place`, whose field has at most 64 bits.
    pub fn number(&self, place: usize) -> u64 {
        self.arguments[place] as u64
    }

    /// The argument at `place` as an agent's number, a word's place or any other index.
    pub fn index(&self, place: usize) -> usize {
        self.arguments[place] as usize
    }

    pub fn agent_name(&self) -> &'a str {
        self.language.agent_name(self.agent)
    }

    /// The verb and its arguments, as a file spells them.
    pub fn action(&self) -> String {
        let fields = &self.language.verbs()[self.verb_place].arguments;
        let mut text = self.verb.to_owned();
        for (place, &value) in self.arguments.iter().enumerate() {
            text.push(' ');
            match field_at(fields, place) {
                Some(field) if matches!(field.domain, Domain::Agent(_)) => {
                    text += self.language.agent_name(value as usize);
                }
                Some(field) => text += &field.show(value),
                None => text += &value.to_string(),
            }
        }
        text
    }

    /// A result of this operation, as a file spells it.
    pub fn show(&self, result: &Value) -> String {
        let fields = &self.language.verbs()[self.verb_place].results;
        let show = |place, number: u128| {
            field_at(fields, place).map_or_else(|| number.to_string(), |field| field.show(number))
        };
        match result {
            Value::Number(number) => show(0, *number),
            Value::List(numbers) if numbers.is_empty() => "none".to_owned(),
            Value::List(numbers) => (numbers.iter().enumerate())
                .map(|(place, &number)| show(place, number.into()))
                .collect::<Vec<_>>()
                .join(" "),
            Value::Word(word) => word.to_string(),
        }
    }
}

impl fmt::Display for Operation<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.agent_name(), self.action())
    }
}

impl Scenario {
    pub(crate) fn new(language: Arc<Language>) -> Self {
        Self {
            language,
            steps: Vec::new(),
            arguments: Vec::new(),
        }
    }

    /// The agents' lines, in file order.
    pub fn operations(&self) -> impl Iterator<Item = Operation<'_>> + Clone {
        self.steps.iter().filter_map(|step| match step {
            Step::Line(line) => Some(self.operation(line)),
            Step::Sync | Step::Stalls(_) => None,
        })
    }

    pub(crate) fn operation<'a>(&'a self, line: &'a Line) -> Operation<'a> {
        Operation {
            line: line.number,
            agent: line.agent,
            verb: self.language.verbs()[line.verb].name,
            arguments: &self.arguments[line.arguments.clone()],
            expected: &line.expected,
            verb_place: line.verb,
            language: &self.language,
        }
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.steps.iter().try_for_each(|step| match step {
            Step::Sync => writeln!(formatter, "sync"),
            Step::Stalls(Stalls { percent, seed }) => {
                writeln!(formatter, "stalls {percent} {seed}")
            }
            Step::Line(line) => {
                let operation = self.operation(line);
                match &line.expected {
                    Expected::Success => writeln!(formatter, "{operation}"),
                    Expected::Any => writeln!(formatter, "{operation} -> any"),
                    Expected::Exactly(value) => {
                        writeln!(formatter, "{operation} -> {}", operation.show(value))
                    }
                }
            }
        })
    }
}
