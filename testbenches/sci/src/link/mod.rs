//! One link interface, as node 1, against a model of the rest of its ring.

mod driver;
mod packet;
mod ring;
mod scenarios;
mod verdicts;

use uncore_harness::{
    Design, Directed, Field, Language, Parameter, Params, Random, Rig, Script, Testbench, Traffic,
    Verb,
};
use uncore_sci::link::{Admission, DATA_BYTES, Inbox, Link, LinkShape, Outbox, Station};
use uncore_toolchain::{Error, Netlist, Options, elaborate};

use crate::parameters::{self, link_shape};

const SMALLEST: &str = "nodes=2 depth=1 largest=0";

pub fn sci_link() -> Design {
    let summary = "A node's place on an SCI ring: data pump, CRC, echoes and retries";
    Design::block_with_agents("sci-link", "numaq", summary, LinkBench)
        .parameter(parameters::nodes())
        .parameter(parameters::depth())
        .parameter(Parameter::one_of(
            "largest",
            256,
            &DATA_BYTES.map(|bytes| bytes as u64),
            "data bytes in the largest packet",
        ))
        .corners(&[
            "nodes=2 depth=1",
            "nodes=63 depth=3",
            "depth=2 largest=64",
            SMALLEST,
        ])
        .proved_in_parts(parts)
        .long_proofs(&[SMALLEST])
        .patience(|params| 10_000 + 1_000 * params.number("nodes"))
}

fn shape(params: &Params) -> LinkShape {
    LinkShape {
        largest: params.count("largest"),
        ..link_shape(params)
    }
}

/// The checker and the rule of fairness assert nothing, so these hold all the link's assertions.
fn parts(params: &Params) -> Result<Vec<Netlist>, Error> {
    let shape = shape(params);
    Ok(vec![
        elaborate(&Admission::new(shape), "admission")?,
        elaborate(&Inbox::new(shape), "inbox")?,
        elaborate(&Outbox::new(shape), "outbox")?,
        elaborate(&Station::new(shape), "station")?,
    ])
}

fn sizes(largest: usize) -> Vec<u64> {
    let fitting = DATA_BYTES.into_iter().filter(|&bytes| bytes <= largest);
    fitting.map(|bytes| bytes as u64).collect()
}

struct LinkBench;

impl Testbench for LinkBench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&Link::new(shape(params)), top_module)
    }

    /// Agent i is node i + 1, and the last is `ring`.
    fn language(&self, params: &Params) -> Language {
        let (mut language, nodes) = (Language::default(), params.number("nodes"));
        language.agent("user", "n1");
        for peer in 2..=nodes {
            language.agent("peer", format!("n{peer}"));
        }
        language.agent("ring", "ring");
        let (all, own) = (sizes(DATA_BYTES[3]), sizes(params.count("largest")));
        let packet = |name, help, class, first| {
            (Verb::new(name, help).by(class).takes(first))
                .takes(Field::one_of(
                    "BYTES",
                    if name == "pass" { &all } else { &own },
                ))
                .takes(Field::bits("SEED", 32))
        };
        let setting = |name, help, field| Verb::new(name, help).by(&["ring"]).takes(field);
        let (peer, count) = (
            || Field::number("TARGET", 2..=nodes),
            || Field::number("COUNT", 0..=8),
        );
        let slot = Field::number("SLOT", 0..=2 * params.number("depth") - 1);
        let passes =
            "sends node 1 a packet that is not for it; gives the delay, or none if scrubbed";
        for verb in [
            packet(
                "request",
                "gives the link a request, filled from SEED",
                &["user"],
                peer(),
            ),
            packet("respond", "gives the link a response", &["user"], peer()),
            packet(
                "send",
                "sends node 1 a packet until it is accepted",
                &["peer"],
                slot,
            ),
            packet(
                "pass",
                passes,
                &["peer"],
                Field::number("TARGET", 2..=0xFFFF),
            )
            .returns(Field::bits("CYCLES", 8))
            .or("none"),
            setting(
                "refuse",
                "answers the next packets with busy echoes",
                count(),
            ),
            setting("lose", "loses the node's next packets or echoes", count()),
            setting(
                "damage",
                "inverts a bit of the next packet for the node",
                Field::bits("SYMBOL", 8),
            )
            .takes(Field::number("BIT", 0..=15)),
            setting(
                "hold",
                "sets the count in idle symbols",
                Field::number("HOPS", 0..=62),
            ),
            Verb::new("stretch", "makes the next packet for the node too long").by(&["ring"]),
            (Verb::new("listen", "gives the cycles until the node's next packet").by(&["ring"]))
                .returns(Field::bits("CYCLES", 32)),
            (Verb::new("hops", "gives the count in the node's latest idle symbol").by(&["ring"]))
                .returns(Field::bits("HOPS", 8)),
        ] {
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
        driver::start(shape(params), options)
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(Packets {
            nodes: params.number("nodes"),
            slots: 2 * params.number("depth"),
            sizes: sizes(params.count("largest")),
            used: 1,
        })
    }
}

struct Packets {
    nodes: u64,
    slots: u64,
    sizes: Vec<u64>,
    /// How many of the sizes this batch uses.
    used: usize,
}

impl Traffic for Packets {
    fn new_batch(&mut self, random: &mut Random) {
        self.used = 1 + random.index(self.sizes.len());
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let (ring, peer) = (self.nodes as usize, 2 + random.below(self.nodes - 1));
        let (bytes, seed) = (random.pick(&self.sizes[..self.used]), random.below(1 << 32));
        let (agent, other) = (peer as usize - 1, 2 + random.below(self.nodes - 1));
        match random.below(21) {
            0..=5 => script.line(
                0,
                random.pick(&["request", "respond"]),
                &[peer, bytes, seed],
            ),
            6..=11 => script.line(agent, "send", &[random.below(self.slots), bytes, seed]),
            12..=15 => script.line(agent, "pass", &[other, bytes, seed]),
            16 => script.line(agent, "pass", &[random.bits(16).max(2), bytes, seed]),
            trouble => {
                script.line(ring, "idle", &[random.below(200)]);
                match trouble {
                    17 => script.line(ring, "refuse", &[random.below(4)]),
                    18 => script.line(ring, "lose", &[random.below(3)]),
                    19 => script.line(ring, "stretch", &[]),
                    _ => script.line(ring, "damage", &[random.below(256), random.below(16)]),
                }
            }
        }
    }
}
