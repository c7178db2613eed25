//! The `dash` system, its soak design and its quad.

mod driver;
mod scenarios;
mod traffic;

use uncore_coherence_bench::{
    BareMachine, Layout, bare_machine, consistency, consistency_parameter, lines_parameter, log2,
    quad_of,
};
use uncore_dash::{CLUSTER, Dash, DashSoak, MOST_DEPTH, Shape};
use uncore_harness::{Design, Directed, Language, Parameter, Params, Rig, Testbench, Traffic};
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use crate::parameters::{self, briefly_swept};

pub fn dash() -> Design {
    let summary = "The Stanford DASH: snooping clusters with directories, on two meshes";
    let number = Parameter::number;
    let cache = lines_parameter("cache_lines", 8, 12, "lines in a processor's cache");
    let depth = "packets in the queue of replies, and in that of forwarded requests";
    Design::system("dash", summary, DashBench)
        .parameter(number(
            "nodes",
            4,
            1..=1 << CLUSTER,
            "clusters, numbered from 0",
        ))
        .parameter(number("cpus", 4, 1..=4, "processors in a cluster"))
        .parameter(consistency_parameter("release"))
        .parameter(cache.at_full_size(4096))
        .parameter(parameters::remote_lines())
        .parameter(number("depth", 2, 1..=MOST_DEPTH as u64, depth))
        .parameter(Parameter::size())
        .cross_check(parameters::remote_cache_fits)
        .corners(&[
            "nodes=1 cpus=2",
            "nodes=5 cpus=2 consistency=sequential cache_lines=2 remote_lines=2 depth=1",
            "nodes=16 cpus=1 depth=4",
        ])
        .synthesized_at("nodes=2 cpus=1")
        .patience(|params| 10_000 + 2_000 * params.number("nodes"))
        .target_mhz(150)
}

pub fn dash_soak() -> Design {
    let build = |params: &Params| {
        DashSoak::new(shape(params), params.number("seed"), params.number("load"))
    };
    Design::soak(
        &dash(),
        build,
        |soak| &mut soak.clock,
        |soak| &mut soak.reset,
    )
    .corners(&["nodes=8 cpus=1 consistency=sequential remote_lines=2 depth=1"])
}

pub fn dash_quad() -> Design {
    let defaults = dash().params_at("").expect("the defaults are legal");
    quad_of("dash-quad", "dash", shape(&defaults).quad())
        .quick_proofs(&["cpus=1 line_words=2 cache_lines=2 nodes=1 memory_bits=3"])
}

pub fn bare_dash(params: &Params, options: &Options) -> Result<BareMachine, Error> {
    let shape = simulated(params);
    bare_machine!(Dash::new(shape), Layout(shape.quad()), options)
}

fn shape(params: &Params) -> Shape {
    Shape {
        nodes: params.count("nodes"),
        cpus: params.count("cpus"),
        consistency: consistency(params),
        cache_bits: log2(params, "cache_lines"),
        directory: parameters::directory_shape(params),
        depth: params.count("depth"),
    }
}

fn simulated(params: &Params) -> Shape {
    let mut shape = shape(params);
    shape.directory = briefly_swept(shape.directory);
    shape
}

struct DashBench;

impl Testbench for DashBench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&Dash::new(shape(params)), top_module)
    }

    fn language(&self, params: &Params) -> Language {
        Layout(shape(params).quad()).language(&driver::STATES)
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
        Box::new(traffic::DashTraffic::new(shape(params)))
    }

    fn chief_signals(&self, params: &Params) -> Vec<String> {
        let signals = ["job", "done", "decision"];
        let nodes = 0..params.count("nodes").min(4);
        let of_node = |node| signals.map(|it| format!("nodes_{node}.controller.directory.{it}"));
        nodes.flat_map(of_node).collect()
    }
}
