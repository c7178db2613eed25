//! The support circuitry of PE 0, with a memory, a network and peers that the bench plays.

mod bench;
mod memory;
mod misuse;
mod neighbours;
mod visitors;

use uncore_harness::{Directed, Field, Language, Params, Rig, Testbench, Traffic, Verb};
use uncore_node::Support;
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use super::stage;
use crate::scenarios;
use crate::traffic::Workload;
pub use bench::NOTES;
pub use misuse::is_misuse;

pub struct SupportTestbench;

impl Testbench for SupportTestbench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&Support::new(crate::memory_map(params)), top_module)
    }

    fn language(&self, _params: &Params) -> Language {
        let mut language = super::language(1, |class, verb| match class {
            "pe" => !verb.name.starts_with("blt"),
            _ => matches!(verb.name, "read" | "write" | "send" | "receive"),
        });
        neighbours::verbs().for_each(|verb| language.verb(verb));
        language.verb(misuse::verb());
        let lag = Verb::new("lag", "holds back the replies of PE 0's memory for a while");
        language.verb(lag.by(&["host"]).takes(Field::number("CYCLES", 0..=60)));
        language
    }

    fn scenario(&self, _params: &Params) -> String {
        "pe0 write 3 8 1 2
        pe0 swap-cached 3 9 5 -> 2
        pe0 read-ahead 0 0 -> 0
        pe0 prefetch 3 8
        pe0 pop -> 1
        pe1 write 0 4 7
        pe1 send 0 1 2 3 4
        pe0 receive -> 1 2 3 4
        pe0 read 0 4 -> 7"
            .to_owned()
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        scenarios::for_one_pe(stage(params))
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        bench::start(params, options)
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(Workload::for_one_pe(stage(params)))
    }
}
