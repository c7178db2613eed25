//! A machine's agents, addresses and verbs.

use std::ops::RangeInclusive;

use uncore_coherence::{Consistency, OFFSET, Operation as Access, QuadShape, Request};
use uncore_harness::{Field, Language, Operation, Parameter, Params, Verb};

pub fn consistency_parameter(default: &str) -> Parameter {
    let help = "`release` lets writes be posted, and reads pass them";
    Parameter::word("consistency", default, &["sequential", "release"], help)
}

pub fn consistency(params: &Params) -> Consistency {
    match params.word("consistency") {
        "release" => Consistency::Release,
        _ => Consistency::Sequential,
    }
}

/// A power of two from 2 to 2^`most_bits`.
pub fn lines_parameter(
    name: &'static str,
    default: u64,
    most_bits: usize,
    help: &'static str,
) -> Parameter {
    let choices: Vec<u64> = (1..=most_bits).map(|bits| 1 << bits).collect();
    Parameter::one_of(name, default, &choices, help)
}

pub fn log2(params: &Params, name: &str) -> usize {
    params.number(name).ilog2() as usize
}

/// The processors are the first agents, node by node, and `host` comes after them.
#[derive(Clone, Copy)]
pub struct Layout(pub QuadShape);

impl Layout {
    pub fn processors(self) -> usize {
        self.0.homes * self.0.cpus
    }

    pub fn host(self) -> usize {
        self.processors()
    }

    pub fn nodes(self) -> RangeInclusive<u64> {
        self.0.first_home as u64..=(self.0.first_home + self.0.homes - 1) as u64
    }

    pub fn line_bytes(self) -> u64 {
        4 << self.0.line_bits
    }

    pub fn memory_bytes(self) -> u64 {
        4 << self.0.memory_bits
    }

    /// The offsets of words that differ from the first in one address bit.
    pub fn one_bit_offsets(self) -> impl Iterator<Item = u64> {
        (2..self.memory_bytes().ilog2()).map(|bit| 1 << bit)
    }

    pub fn name(self, processor: usize) -> String {
        let node = self.0.first_home + processor / self.0.cpus;
        format!("n{node}.cpu{}", processor % self.0.cpus)
    }

    /// Scenario lines in which every processor does `action` at once, and then a `sync`.
    pub fn everyone(self, action: &str) -> String {
        let lines = (0..self.processors()).map(|cpu| format!("{} {action}\n", self.name(cpu)));
        lines.collect::<String>() + "sync\n"
    }

    /// The word address that an operation's `HOME OFFSET` names.
    pub fn address(operation: &Operation) -> u64 {
        (operation.number(0) << OFFSET) | (operation.number(1) / 4)
    }

    /// Whether a port carries the request out, and gives no error.
    pub(crate) fn accepts(self, request: Request) -> bool {
        let address = request.address.to_u64();
        request.operation == Access::Fence
            || (self.nodes().contains(&(address >> OFFSET))
                && address % (1 << OFFSET) < 1 << self.0.memory_bits)
    }

    /// The verbs of every coherent machine. `states` are those of a line at its home.
    pub fn language(self, states: &[&str]) -> Language {
        let mut language = self.processor_language(self.processors(), self.nodes());
        let on_line = |name, help| on_line(name, help, &["host"], self.nodes());
        let sharers = Field::number("NODE", self.nodes()).repeated(0..=self.0.homes);
        let state = Field::word("STATE", states.iter().copied());
        language.verb(on_line("sharers", "lists the nodes recorded for a line").returns(sharers));
        language.verb(on_line("state", "gives a line's state at its home").returns(state));
        language
    }

    /// `host` and the first `count` processors, whose verbs may name any of `homes`.
    pub(crate) fn processor_language(self, count: usize, homes: RangeInclusive<u64>) -> Language {
        let mut language = Language::default();
        for processor in 0..count {
            language.agent("cpu", self.name(processor));
        }
        language.agent("host", "host");
        let on_line = |name, help| on_line(name, help, &["cpu"], homes.clone());
        let on_word = |name, help| {
            on_line(name, help).check(|line| match line.number(1) {
                offset if offset % 4 == 0 => Ok(()),
                offset => Err(format!(
                    "OFFSET {offset:#X} is inside a word; use a multiple of 4, such as {:#X}",
                    offset & !3
                )),
            })
        };
        let value = || Field::bits("VALUE", 32);
        for verb in [
            on_word("read", "reads a word").returns(value()),
            on_word("write", "writes a word").takes(value()),
            (on_word("swap", "writes a word and gives the old one").takes(value()))
                .returns(value()),
            Verb::new("fence", "waits for the agent's earlier writes").by(&["cpu"]),
            on_line("evict", "makes the agent's node give up a line"),
        ] {
            language.verb(verb);
        }
        language
    }
}

pub(crate) fn on_line(
    name: &'static str,
    help: &'static str,
    class: &'static [&'static str],
    homes: RangeInclusive<u64>,
) -> Verb {
    (Verb::new(name, help).by(class))
        .takes(Field::number("HOME", homes))
        .takes(Field::bits("OFFSET", 32))
}
