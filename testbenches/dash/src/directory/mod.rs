//! The directory alone, against a model with its own tables and its own reading of the protocol.

mod driver;
mod model;
mod rules;
mod traffic;

use heck::ToKebabCase;
use uncore_cells::Packed;
use uncore_coherence::variants;
use uncore_dash::protocol::{Event, Favour};
use uncore_dash::{CLUSTER, Directory, Header, LINE_BITS};
use uncore_harness::{Design, Field, Language, Parameter, Params, Rig, Testbench, Traffic, Verb};
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use self::model::Offer;
use crate::parameters::{self, briefly_swept, directory_shape};

pub fn dash_directory() -> Design {
    let summary = "A cluster's directory and remote access cache tags, with the DASH protocol";
    let id = "the number that the testbench gives the cluster";
    Design::block_with_agents("dash-directory", "dash", summary, DirectoryBench)
        .parameter(parameters::memory_lines())
        .parameter(parameters::remote_lines())
        .parameter(Parameter::number("id", 5, 0..=15, id))
        .parameter(Parameter::size())
        .cross_check(parameters::remote_cache_fits)
        .corners(&["id=10", "id=0 memory_lines=4 remote_lines=2"])
        .quick_proofs(&["memory_lines=2 remote_lines=2"])
}

fn name(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_kebab_case()
}

/// Reads the arguments of the verb `event`.
fn offer(argument: impl Fn(usize) -> u64) -> Offer {
    let job = Header {
        event: Event::unpack(&[argument(0)], 0),
        home: argument(1).into(),
        line: argument(2).into(),
        word: argument(3).into(),
        argument: argument(4).into(),
        repeated: argument(5) == 1,
    };
    Offer {
        job,
        may_ask: argument(6) == 1,
        favour: Favour::unpack(&[argument(7)], 0),
        can_forward: argument(8) == 1,
        can_invalidate: argument(9) == 1,
    }
}

struct DirectoryBench;

impl Testbench for DirectoryBench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&Directory::new(directory_shape(params)), top_module)
    }

    fn language(&self, params: &Params) -> Language {
        let mut language = Language::default();
        language.agent("cluster", "cluster");
        let states = ["uncached", "shared", "modified", "invalid", "dirty"];
        let help = "gives an event, and returns the line's state in the directory or the cache";
        let event = Verb::new("event", help)
            .takes(Field::word(
                "EVENT",
                variants::<Event>().into_iter().map(name),
            ))
            .takes(Field::bits("HOME", CLUSTER))
            .takes(Field::bits("LINE", directory_shape(params).memory_bits))
            .takes(Field::bits("WORD", LINE_BITS))
            .takes(Field::bits("ARGUMENT", CLUSTER))
            .takes(Field::bits("REPEATED", 1))
            .takes(Field::bits("MAY_ASK", 1))
            .takes(Field::word(
                "FAVOUR",
                variants::<Favour>().into_iter().map(name),
            ))
            .takes(Field::bits("CAN_FORWARD", 1))
            .takes(Field::bits("CAN_INVALIDATE", 1))
            .returns(Field::word("STATE", states));
        language.verb(event.or("illegal"));
        language
    }

    fn scenario(&self, params: &Params) -> String {
        let id = params.number("id");
        let (a, b) = (id ^ 1, id ^ 2);
        format!(
            "# Two clusters read line 1 of this home, one upgrades, and then writes it back.
            cluster event fetch {id} 1 0 {a} 0 0 nobody 1 1 -> shared
            cluster event fetch {id} 1 0 {b} 0 0 nobody 1 1 -> shared
            cluster event upgrade {id} 1 0 {a} 0 0 nobody 1 1 -> modified
            cluster event write-back {id} 1 0 {a} 0 0 nobody 1 1 -> uncached
            # This cluster writes a remote line, and one of two acknowledgements comes early.
            cluster event write {a} 1 0 0 0 1 nobody 1 1 -> invalid
            cluster event ack {a} 1 0 0 0 0 nobody 1 1 -> invalid
            cluster event exclusive-data {a} 1 0 2 0 0 nobody 1 1 -> invalid
            cluster event ack {a} 1 0 0 0 0 nobody 1 1 -> dirty
            cluster event ack {a} 1 0 0 0 0 nobody 1 1 -> illegal"
        )
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        let shape = briefly_swept(directory_shape(params));
        driver::start(shape, params.number("id"), options)
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(traffic::Events::new(
            directory_shape(params),
            params.number("id"),
        ))
    }
}
