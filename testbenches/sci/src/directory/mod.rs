//! The directory alone, against a model of its tables and of the protocol.

mod driver;
mod reference;
mod tables;
mod tour;

use heck::ToKebabCase;
use uncore_coherence::variants;
use uncore_harness::{
    Design, Directed, Field, Language, Parameter, Params, Random, Rig, Script, Testbench, Traffic,
    Verb,
};
use uncore_sci::protocol::{CacheState, Event};
use uncore_sci::{DirectoryShape, NarrowDirectory, WideDirectory};
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use self::driver::start;
use crate::parameters::{self, briefly_swept, directory_shape};

/// The node under test.
const ID: u64 = 1;
const SMALLEST: &str = "memory_lines=2 remote_lines=2";

pub fn sci_directory() -> Design {
    let summary = "A node's local memory table and cache directory, with the SCI protocol";
    Design::block_with_agents("sci-directory", "numaq", summary, DirectoryBench)
        .parameter(Parameter::one_of(
            "node_bits",
            6,
            &[6, 16],
            "bits of a node's number",
        ))
        .parameter(parameters::memory_lines())
        .parameter(parameters::remote_lines())
        .parameter(Parameter::size())
        .cross_check(parameters::remote_cache_fits)
        .corners(&["node_bits=16 remote_lines=2", "remote_lines=2", SMALLEST])
        .long_proofs(&[SMALLEST])
}

fn name(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_kebab_case()
}

struct DirectoryBench;

impl Testbench for DirectoryBench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        match params.number("node_bits") {
            6 => elaborate(&NarrowDirectory::new(directory_shape(params)), top_module),
            _ => elaborate(&WideDirectory::new(directory_shape(params)), top_module),
        }
    }

    fn language(&self, params: &Params) -> Language {
        let mut language = Language::default();
        language.agent("node", "n1");
        let node = |name| Field::bits(name, params.count("node_bits"));
        let event = Verb::new(
            "event",
            "gives node 1 an event, and returns the line's cache state",
        )
        .takes(Field::word(
            "EVENT",
            variants::<Event>().into_iter().map(name),
        ))
        .takes(node("HOME"))
        .takes(Field::bits("LINE", directory_shape(params).memory_bits))
        .takes(node("SENDER"))
        .takes(node("ARGUMENT"))
        .takes(Field::bits("MAY_ASK", 1))
        .returns(Field::word(
            "STATE",
            variants::<CacheState>().into_iter().map(name),
        ));
        language.verb(event.or("illegal"));
        language
    }

    fn scenario(&self, _params: &Params) -> String {
        "# Node 1 reads line 1 of node 2, behind node 3. Then node 4 joins, and purges it.
        n1 event read 2 1 0 0 1 -> joining-to-read
        n1 event fresh 2 1 2 3 1 -> attaching-fresh
        n1 event attach 2 1 4 0 1 -> attaching-fresh
        n1 event done 2 1 3 0 1 -> head-fresh
        n1 event attach 2 1 4 0 1 -> mid
        n1 event purge 2 1 4 0 1 -> invalid
        n1 event purge 2 1 4 0 1 -> illegal"
            .to_owned()
    }

    fn directed(&self, _params: &Params) -> Vec<Directed> {
        vec![Directed::new("every-case", tour::EVERY_CASE.as_str())]
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        let shape = briefly_swept(directory_shape(params));
        match params.number("node_bits") {
            6 => start(NarrowDirectory::new(shape), shape, options),
            _ => start(WideDirectory::new(shape), shape, options),
        }
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(Events {
            node_bits: params.count("node_bits"),
            shape: directory_shape(params),
            nodes: Vec::new(),
            lines: Vec::new(),
        })
    }
}

/// Any events at all on a few lines, which walks through every state.
struct Events {
    node_bits: usize,
    shape: DirectoryShape,
    nodes: Vec<u64>,
    lines: Vec<(u64, u64)>,
}

impl Traffic for Events {
    fn new_batch(&mut self, random: &mut Random) {
        let [a, b] = [(); 2].map(|()| random.bits(self.node_bits).max(1));
        let line = random.bits(self.shape.memory_bits);
        let rival = line ^ 1 << random.index(self.shape.memory_bits);
        self.nodes = vec![a, a, b];
        self.lines = vec![(a, line); 12];
        self.lines
            .extend([(ID, line), (ID, line), (ID, rival), (a, rival), (b, line)]);
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        use Event::{Attach, Done, Evict, Fresh, Gone, NewNext, Read, Write};
        let event = match random.chance(60) {
            true => random.pick(&[Read, Write, Evict, Fresh, Gone, Done, Attach, NewNext]),
            false => random.pick(&variants()),
        };
        let ((home, line), sender) = (random.pick(&self.lines), random.pick(&self.nodes));
        let argument = random.pick(&self.nodes) * u64::from(random.chance(60));
        if random.chance(10) {
            script.line(0, "idle", &[random.below(12)]);
        }
        let may_ask = random.chance(90).into();
        script.line(
            0,
            "event",
            &[event as u64, home, line, sender, argument, may_ask],
        );
    }
}
