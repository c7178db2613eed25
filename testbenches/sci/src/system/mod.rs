//! The `numaq` system and its soak design.

mod blocks;
mod driver;
mod host;
mod noise;
mod scenarios;
mod traffic;

use uncore_coherence_bench::{
    BareMachine, Layout, bare_machine, consistency, consistency_parameter, lines_parameter, log2,
};
use uncore_harness::{Design, Directed, Language, Parameter, Params, Rig, Testbench, Traffic};
use uncore_sci::{Numaq, NumaqSoak, Shape};
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use crate::parameters::{self, briefly_swept};

/// The smallest caches and queues.
const TINY: &str = "nodes=5 cpus=2 cache_lines=2 remote_lines=2 depth=1";

pub fn numaq() -> Design {
    let summary = "The Sequent NUMA-Q: snooping quads on an SCI ring";
    let cache = lines_parameter("cache_lines", 8, 13, "lines in a processor's cache");
    let built = "`one` builds only node 1, with its link looped back, to time it";
    Design::system("numaq", summary, NumaqBench)
        .parameter(parameters::nodes())
        .parameter(Parameter::number("cpus", 4, 1..=4, "processors in a node"))
        .parameter(consistency_parameter("sequential"))
        .parameter(cache.at_full_size(1024))
        .parameter(parameters::remote_lines())
        .parameter(parameters::depth())
        .parameter(Parameter::size())
        .parameter(Parameter::word("built", "all", &["all", "one"], built))
        .cross_check(parameters::remote_cache_fits)
        .corners(&[
            TINY,
            "nodes=2 cpus=1",
            "nodes=3 cpus=3 consistency=release depth=3",
        ])
        .synthesized_at("built=one")
        .patience(|params| 10_000 + 2_000 * params.number("nodes"))
        .target_mhz(150)
}

pub fn numaq_soak() -> Design {
    let build = |params: &Params| {
        NumaqSoak::new(shape(params), params.number("seed"), params.number("load"))
    };
    Design::soak(
        &numaq(),
        build,
        |soak| &mut soak.clock,
        |soak| &mut soak.reset,
    )
    .corners(&[
        "nodes=2 cpus=1",
        "nodes=3 cpus=2 consistency=release depth=1",
    ])
}

pub fn bare_numaq(params: &Params, options: &Options) -> Result<BareMachine, Error> {
    let shape = simulated(params);
    bare_machine!(Numaq::new(shape), Layout(shape.quad()), options)
}

fn shape(params: &Params) -> Shape {
    let mut link = parameters::link_shape(params);
    if params.word("built") == "one" {
        link.built = 1;
    }
    Shape {
        cpus: params.count("cpus"),
        consistency: consistency(params),
        cache_bits: log2(params, "cache_lines"),
        directory: parameters::directory_shape(params),
        link,
    }
}

fn simulated(params: &Params) -> Shape {
    let mut shape = shape(params);
    shape.directory = briefly_swept(shape.directory);
    shape
}

struct NumaqBench;

impl Testbench for NumaqBench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&Numaq::new(shape(params)), top_module)
    }

    fn language(&self, params: &Params) -> Language {
        let layout = Layout(shape(params).quad());
        let mut language = layout.language(&host::STATES);
        for verb in blocks::verbs(layout)
            .into_iter()
            .chain([noise::verb(layout)])
        {
            language.verb(verb);
        }
        language
    }

    fn scenario(&self, params: &Params) -> String {
        scenarios::tour(shape(params))
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        scenarios::directed(shape(params))
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        driver::start(simulated(params), options)
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(traffic::NumaqTraffic::new(shape(params)))
    }

    fn chief_signals(&self, params: &Params) -> Vec<String> {
        let signals = [
            "link_out",
            "controller.job",
            "controller.directory.decision",
        ];
        let nodes = 0..shape(params).nodes().min(4);
        let of_node = |node| signals.map(|signal| format!("nodes_{node}.{signal}"));
        nodes.flat_map(of_node).collect()
    }
}
