//! One router, with an agent on every lane.

use uncore_harness::{
    Design, Directed, Field, Language, Parameter, Params, Random, Rig, Script, Testbench, Traffic,
};
use uncore_network::{Flit, Geometry, LANES, Router};
use uncore_t3d::RoutingTag;
use uncore_toolchain::prelude::*;
use uncore_toolchain::{Netlist, Result};

use crate::bench::PacketBench;
use crate::packet::{Journey, Packet, add_verbs, random_send};
use crate::steering::{LEG_AT, Steering};
use crate::wires::{Links, Streams};

pub const CLASS_NAMES: [&str; 2] = ["request", "response"];
/// In a link agent's `ROUTE`, above the header's data: its parity is bad, its lane ends at this
/// router, and it claims to be a tail.
const BAD_PARITY: u64 = 1 << 16;
const AT_TERMINUS: u64 = 1 << 17;
const FALSE_TAIL: u64 = 1 << 18;
const ROUTE_BITS: usize = 19;

pub fn torus_router() -> Design {
    let summary = "A wormhole router with seven ports and four virtual channels";
    router("torus-router", "t3d", summary, [3, 2, 2])
        .corners(&["axes=1 classes=1", "axes=1 channels=1"])
        .long_proofs(&["axes=1 channels=1 classes=1"])
}

pub fn mesh_router() -> Design {
    let summary = "The same wormhole router, with five ports and one lane on each link";
    router("mesh-router", "dash", summary, [2, 1, 1])
        .corners(&["axes=1", "axes=3"])
        .long_proofs(&["axes=1"])
}

fn router(name: &str, family: &'static str, summary: &str, defaults: [u64; 3]) -> Design {
    let [axes, channels, classes] = defaults;
    let count = |name, default, most, help| Parameter::number(name, default, 1..=most, help);
    let rules = "0 leaves out the properties that a network's routers lack";
    Design::block_with_agents(name, family, summary, RouterBench)
        .target_mhz(272)
        .parameter(count("axes", axes, 3, "axes, each with two ports"))
        .parameter(count(
            "channels",
            channels,
            2,
            "virtual channels of a class",
        ))
        .parameter(count("classes", classes, 2, "classes of packets"))
        .parameter(Parameter::number("rules", 1, 0..=1, rules))
        .corners(&["rules=0"])
}

/// The agents are the node's classes, and then each port's lanes.
#[derive(Clone, Copy)]
struct Lanes {
    steering: Steering,
    classes: usize,
    has_rules: bool,
}

impl Lanes {
    fn new(params: &Params) -> Self {
        let [axes, channels, classes] = ["axes", "channels", "classes"].map(|it| params.count(it));
        Self {
            steering: Steering { axes, channels },
            classes,
            has_rules: params.number("rules") == 1,
        }
    }

    fn router(self) -> Router {
        let Steering { axes, channels } = self.steering;
        let geometry = Geometry::new(axes, channels, self.classes);
        match self.has_rules {
            true => Router::with_rules(geometry),
            false => Router::new(geometry),
        }
    }

    fn count(self) -> usize {
        self.classes * (self.steering.node() + 1)
    }

    fn agent(self, class: usize, way: usize) -> usize {
        let channels = self.steering.channels;
        if way == self.steering.node() {
            return class;
        }
        self.classes + (way / channels * self.classes + class) * channels + way % channels
    }

    fn class_and_way(self, agent: usize) -> (usize, usize) {
        let Some(lane) = agent.checked_sub(self.classes) else {
            return (agent, self.steering.node());
        };
        let channels = self.steering.channels;
        let (port, class) = (
            lane / channels / self.classes,
            lane / channels % self.classes,
        );
        (class, port * channels + lane % channels)
    }

    fn name(self, agent: usize) -> String {
        let ((class, way), channels) = (self.class_and_way(agent), self.steering.channels);
        let class = CLASS_NAMES[class];
        if way == self.steering.node() {
            return format!("node.{class}");
        }
        let port = ["xup", "xdown", "yup", "ydown", "zup", "zdown"][way / channels];
        format!("{port}.{class}{}", way % channels)
    }

    fn plan(self, packet: Packet) -> Journey {
        let ((class, way), route) = (self.class_and_way(packet.agent), packet.route);
        let (tag, mut sent) = (RoutingTag::unpack(&[route], 0), packet.payload());
        let at_terminus = route & AT_TERMINUS != 0;
        let (exit, expected) = if way == self.steering.node() {
            self.steering.inject(tag, &sent)
        } else {
            sent.insert(0, Flit::new(route as u16, route & FALSE_TAIL != 0));
            sent[0].parity ^= route & BAD_PARITY != 0;
            self.steering.forward(way, at_terminus, &sent)
        };
        Journey {
            tag,
            at_terminus,
            sent,
            exit: self.agent(class, exit),
            expected,
        }
    }
}

struct RouterBench;

impl Testbench for RouterBench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist> {
        elaborate(&Lanes::new(params).router(), top_module)
    }

    fn language(&self, params: &Params) -> Language {
        let (lanes, mut language) = (Lanes::new(params), Language::default());
        for agent in 0..lanes.count() {
            language.agent("lane", lanes.name(agent));
        }
        add_verbs(&mut language, &Field::bits("ROUTE", ROUTE_BITS));
        language
    }

    fn scenario(&self, _params: &Params) -> String {
        "# One hop up X: a header and four of payload.
        node.request time 0x1 4 0 -> 8
        sync
        # Straight on, with three hops left.
        xup.request0 time 0x3 4 0 -> 8
        sync
        # The last hop: the header is dropped.
        xup.request0 time 0x1 1 0 -> 5
        sync
        # Two packets for one lane, each kept whole.
        xup.request0 send 0x2 6 2
        node.request send 0x2 6 4"
            .to_owned()
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        let lanes = Lanes::new(params);
        let links = (lanes.classes..lanes.count()).map(|agent| lanes.name(agent));
        let lines = |write: &dyn Fn(String) -> String| links.clone().map(write).collect::<String>();
        // 0x822 has two hops left along every axis.
        let back_to_back = |lane| {
            let sends = format!("{lane} send 0x822 3 0\n").repeat(4);
            format!("{sends}{lane} time 0x822 3 0 -> 15\nsync\n")
        };
        let fill = |lane| format!("{lane} block 30\n{lane} time 0x822 40 0 -> 73\nsync\n");
        let flood = |agent| format!("{} flood 500 1\n", lanes.name(agent));
        let jam = (1..lanes.count())
            .map(|agent| format!("{} block 60\n", lanes.name(agent)) + &flood(agent));
        let reset = "node.request flood 40 3\nnode.request reset\n".to_owned();
        let mut all = vec![
            Directed::new("reset-in-a-jam", jam.chain([reset]).collect::<String>()),
            Directed::new(
                "full-load",
                (0..lanes.count()).map(flood).collect::<String>(),
            ),
            Directed::new("back-to-back", lines(&back_to_back)),
            Directed::new("fill-and-drain", lines(&fill)),
        ];
        if lanes.steering.axes > 1 {
            let sends = "xup.request0 send 0x11 8 0\n".repeat(2);
            let text = format!(
                "# From X to Y the header takes 7 cycles, and packets of 8 flits follow in 12.
                xup.request0 time 0x11 8 0 -> 15
                sync
                {sends}xup.request0 time 0x11 8 0 -> 21"
            );
            all.push(Directed::new("round-a-corner", text));
        }
        if lanes.classes == 2 {
            let text = "xup.request0 block 200
                xup.request0 send 0x2 30 0
                xup.response0 idle 40
                xup.response0 time 0x2 30 0 -> 34";
            all.push(Directed::new("responses-pass-blocked-requests", text));
        }
        if lanes.classes * lanes.steering.channels == LANES {
            let text = "# 123 flits for one link. They take turns, and so end together.
                node.request time 0x1 40 0 -> 124
                node.response time 0x1 40 0 -> 128
                xup.request1 time 0x2 40 0 -> 126";
            all.push(Directed::new("three-lanes-share-a-link", text));
        }
        all
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig> {
        let lanes = Lanes::new(params);
        let mut wiring = Wiring::new(lanes.router(), |router| &mut router.clock);
        let reset = wiring.input(|router| &mut router.reset);
        let streams = (0..lanes.classes).map(|class| {
            Streams::new(
                &mut wiring,
                class,
                |router| &mut router.inject,
                |router| &mut router.eject,
                |router| (&router.inject, &router.eject),
            )
        });
        let streams = streams.collect();
        let Steering { axes, channels } = lanes.steering;
        let links = (0..2 * axes).map(|port| Links::new(&mut wiring, port, channels));
        let plan = Box::new(move |packet| lanes.plan(packet));
        let bench = Box::new(PacketBench::new(
            &self.language(params),
            streams,
            links.collect(),
            plan,
            1 << ROUTE_BITS,
            reset,
        ));
        let (sim, reset) = (wiring.start(options)?, Some(reset));
        Ok(Rig { sim, reset, bench })
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(Crossings {
            lanes: Lanes::new(params),
            favourite: None,
        })
    }
}

struct Crossings {
    lanes: Lanes,
    /// The port that most packets of this batch want.
    favourite: Option<usize>,
}

impl Traffic for Crossings {
    fn new_batch(&mut self, random: &mut Random) {
        let ports = 2 * self.lanes.steering.axes + 1;
        self.favourite = random.chance(60).then(|| random.index(ports));
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let (steering, channels) = (self.lanes.steering, self.lanes.steering.channels);
        let agents = random.pick(&[
            self.lanes.classes,
            self.lanes.count(),
            self.lanes.count(),
            self.lanes.count(),
        ]);
        let agent = random.index(agents);
        let port = self.favourite.filter(|_| random.chance(90));
        let leg = |random: &mut Random, axis: usize| match port {
            Some(port) if axis < port / 2 => random.below(4) << 4,
            Some(port) if axis == port / 2 => random.below(64) & !16 | (port as u64 % 2) << 4,
            _ => random.below(64) & random.pick(&[0x30, 0x3F, 0x3F]),
        };
        let (_, way) = self.lanes.class_and_way(agent);
        let route = if way == steering.node() {
            (0..3).map(|axis| leg(random, axis) << (6 * axis)).sum()
        } else {
            let own = way / (2 * channels);
            let straight = port.map_or(random.chance(30), |port| port == way / channels);
            let mut header: u64 = (own + 1..3)
                .map(|axis| leg(random, axis) << LEG_AT[axis])
                .sum();
            header |= random.below(1 << LEG_AT[own]);
            header |= if straight { random.below(16) } else { 1 } << LEG_AT[own];
            header | random.pick(&[0, 0, 0, 0, 0, BAD_PARITY, AT_TERMINUS, FALSE_TAIL])
        };
        random_send(random, script, agent, "send", route);
    }
}
