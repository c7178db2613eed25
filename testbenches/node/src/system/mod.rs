//! The testbench of a whole machine.

mod barriers;
mod bench;
mod console;
mod host;

use uncore_harness::{Directed, Language, Params, Rig, Testbench, Traffic};
use uncore_node::T3d;
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use crate::scenarios::{self, Stage};
use crate::{blueprint, traffic, verbs};

pub struct SystemTestbench;

impl Testbench for SystemTestbench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&T3d::new(&blueprint(params)), top_module)
    }

    /// Each PE's agent has the PE's logical number, and the host comes after them.
    fn language(&self, params: &Params) -> Language {
        let (stage, mut language) = (Stage::new(params), Language::default());
        for pe in 0..stage.pes {
            language.agent("pe", format!("pe{pe}"));
        }
        language.agent("host", "host");
        (verbs::of_a_processor())
            .chain(verbs::of_the_host(stage.gateway))
            .chain(uncore_barrier_bench::verbs())
            .for_each(|verb| language.verb(verb));
        language
    }

    fn scenario(&self, params: &Params) -> String {
        scenarios::tour(Stage::new(params))
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        scenarios::directed(Stage::new(params))
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        bench::start(params, options)
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(traffic::Workload::new(Stage::new(params)))
    }

    fn chief_signals(&self, _params: &Params) -> Vec<String> {
        let port = ["valid", "access", "answer", "interrupts"];
        let port = port.map(|name| format!("processors_0_{name}"));
        let flits = ["inject_0", "eject_1"]
            .map(|end| ["valid", "data"].map(|name| format!("nodes_0.{end}_{name}")));
        let common = [
            "clock",
            "reset",
            "ready",
            "quiet",
            "nodes_0.supports_0.phase",
        ];
        (common.map(String::from).into_iter())
            .chain(port)
            .chain(flits.into_iter().flatten())
            .collect()
    }
}
