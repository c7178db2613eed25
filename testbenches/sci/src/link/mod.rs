//! One link interface, as node 1, against a model of the rest of its ring.

mod driver;
mod packet;
mod ring;

use uncore_harness::{
    Design, Directed, Field, Language, Parameter, Params, Random, Rig, Script, Testbench, Traffic,
    Verb,
};
use uncore_sci::link::{DATA_BYTES, Link, LinkShape};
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
        .long_proofs(&[SMALLEST])
        .patience(|params| 10_000 + 1_000 * params.number("nodes"))
}

fn shape(params: &Params) -> LinkShape {
    LinkShape {
        largest: params.count("largest"),
        ..link_shape(params)
    }
}

fn sizes(params: &Params) -> Vec<u64> {
    let all = DATA_BYTES.into_iter().map(|bytes| bytes as u64);
    all.filter(|&bytes| bytes <= params.number("largest"))
        .collect()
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
        let packet = |name, help, class, first| {
            (Verb::new(name, help).by(class).takes(first))
                .takes(Field::one_of("BYTES", &sizes(params)))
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
            (Verb::new("hops", "gives the count in the node's latest idle symbol").by(&["ring"]))
                .returns(Field::bits("HOPS", 8)),
        ] {
            language.verb(verb);
        }
        language
    }

    fn scenario(&self, params: &Params) -> String {
        let [short, long] = [16, 64].map(|bytes| params.number("largest").min(bytes));
        format!(
            "n2 pass 2 {short} 1 -> 4
            n2 pass 0x100 {short} 2 -> none
            sync
            ring refuse 1
            n1 request 2 {long} 3
            sync
            ring damage 5 0
            n2 send 1 {long} 4"
        )
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        let hungry = params.number("nodes") - 1;
        let stopped = "ring hold 9\nring idle 20\nring hops -> 8\nsync\nn1 request 2 0 1\n\
            ring idle 300\nring hops -> 8\nring hold 0\nring idle 100\nring hops -> 0\n";
        let largest = params.number("largest");
        let flood = format!("n2 pass 2 {largest} 7\n").repeat(2);
        let hunger = format!(
            "{flood}n1 idle 30\nn1 request 2 0 1\nring idle 145\nring hops -> {hungry}\nsync\n\
            ring idle 20\nring hops -> 0\n"
        );
        let overdue = "ring hold 1\nring idle 20\nsync\nn1 respond 2 0 1\n";
        vec![
            Directed::new("stopped", stopped),
            Directed::new("hunger", hunger),
            Directed::new("overdue", overdue),
        ]
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        driver::start(shape(params), options)
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(Packets {
            nodes: params.number("nodes"),
            slots: 2 * params.number("depth"),
            sizes: sizes(params),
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
        match random.below(20) {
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
                    _ => script.line(ring, "damage", &[random.below(256), random.below(16)]),
                }
            }
        }
    }
}
