//! The verbs that send packets, and the flits that they stand for.

use uncore_harness::{Field, Language, Operation, Random, Script, Verb};
use uncore_network::Flit;
use uncore_t3d::RoutingTag;

/// A tail's data names its sender, above these bits.
const SENDER_AT: usize = 4;
const MOST_FLITS: u64 = 64;

/// A packet as a scenario describes it.
#[derive(Clone, Copy)]
pub struct Packet {
    pub agent: usize,
    pub route: u64,
    /// `route` is a tag, where it would otherwise name a node.
    pub strays: bool,
    flits: usize,
    seed: u64,
}

/// A packet as it goes in, and as it must come out.
pub struct Journey {
    pub tag: RoutingTag,
    /// The lane by which it comes in ends at this router.
    pub at_terminus: bool,
    pub sent: Vec<Flit>,
    /// The exit, numbered like the agents.
    pub exit: usize,
    pub expected: Vec<Flit>,
}

/// Adds `send`, `time`, `flood`, `block` and `reset`. The first two start with `route`.
pub fn add_verbs(language: &mut Language, route: &Field) {
    let send = Verb::new("send", "sends a packet, and ends when its tail has gone in");
    let time = Verb::new("time", "sends a packet, and waits until its tail comes out");
    language.verb(with_packet(send, route.clone()));
    let cycles = || Field::number("CYCLES", 0..=u32::MAX.into());
    language.verb(with_packet(time, route.clone()).returns(cycles()));
    let flood = Verb::new("flood", "sends random packets everywhere, back to back");
    language.verb(flood.takes(cycles()).takes(Field::bits("SEED", 16)));
    language.verb(Verb::new(
        "reset",
        "resets the network, which loses every packet under way",
    ));
    let block = Verb::new("block", "takes nothing from this agent's exit for a while");
    language.verb(block.takes(Field::number("CYCLES", 0..=1000)));
}

/// Gives `verb` the arguments that [`Packet::of`] reads.
pub fn with_packet(verb: Verb, route: Field) -> Verb {
    let flits = Field::number("FLITS", 1..=MOST_FLITS);
    verb.takes(route)
        .takes(flits)
        .takes(Field::bits("SEED", 16))
}

impl Packet {
    pub fn of(operation: &Operation) -> Self {
        Self {
            agent: operation.agent,
            route: operation.number(0),
            strays: operation.verb == "stray",
            flits: operation.index(1),
            seed: operation.number(2),
        }
    }

    pub fn random(random: &mut Random, agent: usize, route: u64) -> Self {
        let longest = random.pick(&[1, 2, 6, 24]);
        Self {
            agent,
            route,
            strays: false,
            flits: 1 + random.index(longest),
            seed: random.below(1 << 16),
        }
    }

    /// Random flits, some with bad parity.
    pub fn payload(self) -> Vec<Flit> {
        let mut random = Random::new(self.seed);
        let flit = |place| {
            let (mut data, tail) = (random.bits(16) as u16, place + 1 == self.flits);
            if tail {
                data = (self.agent << SENDER_AT) as u16 | (data % (1 << SENDER_AT));
            }
            let mut flit = Flit::new(data, tail);
            flit.parity ^= random.chance(5);
            flit
        };
        (0..self.flits).map(flit).collect()
    }

    /// Only packets with odd seeds pause when the scenario stalls, so that the others queue up.
    pub fn may_pause(self) -> bool {
        self.seed % 2 == 1
    }
}

pub fn sender(tail: Flit) -> usize {
    tail.data.index() >> SENDER_AT
}

/// Writes a random `send` or `stray`, and now and then a `block` or a `reset`.
pub fn random_send(random: &mut Random, script: &mut Script, agent: usize, verb: &str, route: u64) {
    let packet = Packet::random(random, agent, route);
    script.line(agent, verb, &[route, packet.flits as u64, packet.seed]);
    if random.chance(3) {
        script.line(agent, "block", &[random.below(60)]);
    }
    if random.below(1000) == 0 {
        script.line(agent, "reset", &[]);
    }
}
