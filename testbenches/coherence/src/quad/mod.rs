//! The `quad` design: a node's processor side, with the bench as its controller and its store.

mod caches;
mod controller;
mod driver;
mod misses;
mod ports;
mod scenarios;
mod schedule;
mod store;
mod traffic;

use uncore_coherence::{Consistency, HOME, OFFSET, Quad, QuadShape};
use uncore_harness::{
    Design, Directed, Field, Language, Parameter, Params, Rig, Testbench, Traffic, Verb,
};
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use crate::layout::on_line;
use crate::{Layout, consistency, consistency_parameter};

const HOMES: u64 = 1 << HOME;

/// The quad as `numaq` has it.
pub fn quad() -> Design {
    let defaults = QuadShape {
        cpus: 4,
        consistency: Consistency::Sequential,
        line_bits: 4,
        index_bits: 3,
        first_home: 1,
        homes: 4,
        memory_bits: 14,
    };
    quad_of("quad", "numaq", defaults)
        .corners(&[
            "consistency=release",
            "cpus=1 line_words=8 nodes=1 first_node=0",
            "cpus=3 consistency=release line_words=2 cache_lines=2 memory_bits=4",
            "cpus=2 consistency=release line_words=4 cache_lines=1024 nodes=63 memory_bits=30",
        ])
        .quick_proofs(&[
            "cpus=1 consistency=release line_words=2 cache_lines=2 nodes=1 first_node=0 memory_bits=3",
        ])
        .long_proofs(&["cpus=2 line_words=2 cache_lines=2 nodes=1 first_node=0 memory_bits=3"])
}

/// The quad as a block of `family`, whose machine gives it the shape `defaults`.
pub fn quad_of(name: &str, family: &'static str, defaults: QuadShape) -> Design {
    let number =
        |name, default: usize, range, help| Parameter::number(name, default as u64, range, help);
    let power = |name, default: usize, most: usize, help| {
        let choices: Vec<u64> = (1..=most).map(|bits| 1 << bits).collect();
        Parameter::one_of(name, 1 << default, &choices, help)
    };
    let model = match defaults.consistency {
        Consistency::Sequential => "sequential",
        Consistency::Release => "release",
    };
    let summary = "Processor ports and MESI caches on a snooping bus";
    let memory = "a home has 2 to this power of words";
    Design::block_with_agents(name, family, summary, QuadBench)
        .parameter(number("cpus", defaults.cpus, 1..=4, "processors"))
        .parameter(consistency_parameter(model))
        .parameter(power(
            "line_words",
            defaults.line_bits,
            4,
            "words in a line",
        ))
        .parameter(power(
            "cache_lines",
            defaults.index_bits,
            13,
            "lines in a cache",
        ))
        .parameter(number(
            "nodes",
            defaults.homes,
            1..=HOMES - 1,
            "homes in the machine",
        ))
        .parameter(number(
            "first_node",
            defaults.first_home,
            0..=1,
            "the first home's number",
        ))
        .parameter(number(
            "memory_bits",
            defaults.memory_bits,
            3..=OFFSET as u64,
            memory,
        ))
        .cross_check(memory_is_larger_than_a_cache)
}

fn memory_is_larger_than_a_cache(params: &Params) -> Result<(), String> {
    let shape = shape(params);
    let (least, given) = (shape.line_bits + shape.index_bits + 1, shape.memory_bits);
    if given < least {
        return Err(format!(
            "a home must be larger than a cache, so memory_bits is at least {least}, not {given}"
        ));
    }
    Ok(())
}

fn shape(params: &Params) -> QuadShape {
    QuadShape {
        cpus: params.count("cpus"),
        consistency: consistency(params),
        line_bits: params.count("line_words").ilog2() as usize,
        index_bits: params.count("cache_lines").ilog2() as usize,
        first_home: params.count("first_node"),
        homes: params.count("nodes"),
        memory_bits: params.count("memory_bits"),
    }
}

struct QuadBench;

impl Testbench for QuadBench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&Quad::new(shape(params)), top_module)
    }

    fn language(&self, params: &Params) -> Language {
        let layout = Layout(shape(params));
        let mut language = layout.processor_language(layout.0.cpus, 0..=HOMES - 1);
        let on_line = |name, help| on_line(name, help, &["host"], layout.nodes());
        let help = "takes a line back, and gives its words VALUE times 1, 3, 5 and so on";
        language.verb(on_line("replace", help).takes(Field::bits("VALUE", 32)));
        let help = "makes a line read-only, and gives the store's word";
        language.verb(on_line("share", help).returns(Field::bits("VALUE", 32)));
        let help = "resets the quad once it is idle, which loses its modified lines";
        language.verb(Verb::new("reset", help).by(&["host"]));
        language
    }

    fn scenario(&self, params: &Params) -> String {
        scenarios::tour(Layout(shape(params)))
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        scenarios::directed(Layout(shape(params)))
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        driver::start(Layout(shape(params)), options)
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(traffic::QuadTraffic::new(Layout(shape(params))))
    }
}
