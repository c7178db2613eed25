//! The testbench of the whole network.

mod bench;
mod host;
mod model;
mod ports;
mod processor;
mod scenarios;
mod traffic;

use uncore_barrier::{BarrierNetwork, CIRCUITS};
use uncore_harness::{Directed, Field, Language, Params, Rig, Testbench, Traffic, Verb};
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use crate::shape;
pub use ports::Ports;

/// The verbs of the agents `pe` and `host`.
pub fn verbs() -> impl Iterator<Item = Verb> {
    let circuit = Field::number("CIRCUIT", 0..=CIRCUITS as u64 - 1);
    let pe = |name, help| Verb::new(name, help).by(&["pe"]).takes(circuit.clone());
    let host = |name, help| Verb::new(name, help).by(&["host"]).takes(circuit.clone());
    let number = |name| Field::number(name, 0..=u32::MAX.into());
    let verbs = [
        pe("barrier", "arrives, and polls until the release"),
        pe("arrive", "arrives, with the interrupt enabled"),
        pe(
            "wait",
            "waits for the interrupt of a release or a eureka, and takes it",
        ),
        pe(
            "arm",
            "sets the bit for a eureka, with the interrupt enabled",
        ),
        pe("eureka", "fires the eureka, and returns at once"),
        pe("poll", "reads the bit").returns(Field::bits("BIT", 1)),
        host("mode", "sets the circuit's mode").takes(Field::word("MODE", ["barrier", "eureka"])),
        host("group", "makes these PEs a group of their own")
            .takes(number("FIRST"))
            .takes(number("COUNT")),
        host("ungroup", "makes the circuit one group of all PEs again"),
    ];
    verbs.into_iter()
}

pub struct NetworkTestbench;

impl Testbench for NetworkTestbench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&BarrierNetwork::new(shape(params)), top_module)
    }

    /// Each PE's agent has the PE's number, and the host comes after them.
    fn language(&self, params: &Params) -> Language {
        let mut language = Language::default();
        language.verb(Verb::new("reset", "gives one clock edge with reset high").by(&["host"]));
        for pe in 0..params.count("pes") {
            language.agent("pe", format!("pe{pe}"));
        }
        language.agent("host", "host");
        verbs().for_each(|verb| language.verb(verb));
        language
    }

    fn scenario(&self, params: &Params) -> String {
        scenarios::textbook(shape(params))
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        scenarios::directed(shape(params))
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        bench::start(params, options)
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(traffic::Rounds::new(shape(params)))
    }

    fn chief_signals(&self, params: &Params) -> Vec<String> {
        let mut ends = vec![0, params.count("pes") - 1];
        ends.dedup();
        let of_pe = |pe| {
            let port = ["command", "circuits", "barrier", "mode", "interrupt"];
            let wires = ["up", "down"].map(|name| format!("registers_{pe}.{name}"));
            port.map(|name| format!("pes_{pe}_{name}"))
                .into_iter()
                .chain(wires)
        };
        let common = ["clock", "reset", "tree.points_0.bypass"].map(String::from);
        common
            .into_iter()
            .chain(ends.into_iter().flat_map(of_pe))
            .collect()
    }
}
