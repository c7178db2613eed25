use uncore_harness::{Design, Directed, Language, Parameter, Params, Rig, Testbench, Traffic};
use uncore_ring::{Ring, RingSoak, Shape, ShapeError};
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use crate::agents::Agents;
use crate::driver::Driver;
use crate::traffic::RingTraffic;
use crate::{scenarios, wires};

const MOST_CPUS: u64 = Shape::MAX_ELEMENTS as u64 - 2;

pub fn ring() -> Design {
    let summary = "The Elbrus-S register and interrupt ring";
    let cpus = "processors in a cluster, whose ring has at most 32 elements";
    let clusters = 1..=Shape::MAX_CLUSTERS as u64;
    Design::system("ring", summary, RingBench)
        .parameter(Parameter::number("cpus", 4, 1..=MOST_CPUS, cpus))
        .parameter(Parameter::number(
            "clusters",
            1,
            clusters,
            "linked clusters",
        ))
        .cross_check(|params| try_shape(params).map(drop).map_err(|why| why.to_string()))
        // Rings of 3, 3, 7, 8 and 32 elements, beside the default's 6.
        .corners(&[
            "cpus=1",
            "cpus=1 clusters=2",
            "clusters=3",
            "clusters=4",
            "cpus=30",
        ])
        .long_proofs(&["cpus=1"])
        .register_map(uncore_ring::map::ENTRIES)
}

pub fn ring_soak() -> Design {
    let build = |params: &Params| {
        RingSoak::new(shape(params), params.number("seed"), params.number("load"))
    };
    Design::soak(
        &ring(),
        build,
        |soak| &mut soak.clock,
        |soak| &mut soak.reset,
    )
    .corners(&["cpus=1", "cpus=2 clusters=4"])
}

fn try_shape(params: &Params) -> Result<Shape, ShapeError> {
    Shape::new(params.count("cpus"), params.count("clusters"))
}

fn shape(params: &Params) -> Shape {
    try_shape(params).expect("the cross check has passed")
}

struct RingBench;

impl Testbench for RingBench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&Ring::new(shape(params)), top_module)
    }

    fn language(&self, params: &Params) -> Language {
        Agents(shape(params)).language()
    }

    fn scenario(&self, params: &Params) -> String {
        scenarios::tour(shape(params))
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        scenarios::directed(shape(params))
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        let (sim, wires) = wires::start(shape(params), options)?;
        let reset = Some(wires.reset);
        let bench = Box::new(Driver::new(shape(params), wires));
        Ok(Rig { sim, reset, bench })
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(RingTraffic::new(shape(params)))
    }

    /// Cluster 0: the first nodes' ports, and then each element with its grant.
    fn chief_signals(&self, params: &Params) -> Vec<String> {
        let shape = shape(params);
        let ports = (0..shape.nodes().min(3)).flat_map(|i| {
            let request = ["valid", "data.operation", "data.address"];
            let response = ["valid", "data.error", "data.data"];
            let request = request.map(|field| format!("request_{i}_{field}"));
            (request.into_iter()).chain(response.map(|field| format!("response_{i}_{field}")))
        });
        let interrupt = ["valid", "ready", "data.vector", "data.data"];
        let elements = (0..shape.elements()).flat_map(|i| {
            let signals = ["grant", "symbol.header", "symbol.byte", "listener.heard"];
            signals.map(|signal| format!("cluster_0.stations_{i}.{signal}"))
        });
        let interrupt = interrupt.map(|field| format!("interrupt_0_{field}"));
        ports.chain(interrupt).chain(elements).collect()
    }
}
