//! A whole torus, with an agent for each class of each physical node.

use uncore_harness::{
    Design, Directed, Field, Language, Parameter, Params, Random, Rig, Script, Testbench, Traffic,
    Verb,
};
use uncore_network::{CLASSES, Fabric};
use uncore_t3d::{Axis, Grid, Machine, RoutingTag, Tables};
use uncore_toolchain::prelude::*;
use uncore_toolchain::{Netlist, Result};

use crate::bench::PacketBench;
use crate::packet::{Journey, Packet, add_verbs, random_send, with_packet};
use crate::router::CLASS_NAMES;
use crate::wires::Streams;

pub fn torus() -> Design {
    let summary = "The routers of a T3D and their links, without the nodes";
    let size = |name, default, axis: Axis, help| {
        Parameter::number(name, default, 1..=axis.most_nodes() as u64, help)
    };
    let spares = 0..=Machine::MOST_SPARES as u64;
    Design::block_with_agents("torus", "t3d", summary, TorusBench)
        .parameter(size("x", 2, Axis::X, "logical nodes along X"))
        .parameter(size("y", 1, Axis::Y, "logical nodes along Y"))
        .parameter(size("z", 1, Axis::Z, "logical nodes along Z"))
        .parameter(Parameter::number(
            "spares",
            1,
            spares,
            "spare nodes, all put to use",
        ))
        .parameter(Parameter::number(
            "gateway",
            0,
            0..=1,
            "1 adds the I/O gateway",
        ))
        .corners(&["x=1 spares=0", "x=5 spares=0 gateway=1", "y=2 z=2"])
}

/// Spare n stands in for logical node n, counted round. The failed nodes still send.
fn machine(params: &Params) -> Machine {
    let [x, y, z, spares] = ["x", "y", "z", "spares"].map(|name| params.count(name));
    let grid = Grid::new(x, y, z).expect("the parameters are legal");
    let machine = Machine::new(grid, spares, params.number("gateway") == 1);
    let mut machine = machine.expect("the parameters are legal");
    for spare in 0..spares {
        machine
            .replace(spare % grid.nodes())
            .expect("a spare is left");
    }
    machine
}

fn plan(machine: &Machine, tables: &Tables, packet: Packet) -> Journey {
    let (mut node, class) = (packet.agent / CLASSES, packet.agent % CLASSES);
    let tag = if packet.strays {
        let (tag, torus) = (RoutingTag::unpack(&[packet.route], 0), machine.torus());
        for (axis, leg) in Axis::ALL.map(|axis| (axis, tag.along(axis))) {
            for _ in 0..leg.hops.index() {
                node = torus.neighbour(node, axis, leg.negative).unwrap_or(node);
                if torus.is_terminus(node, axis, leg.negative, leg.channel) {
                    break;
                }
            }
        }
        tag
    } else {
        let entry = tables.table(node).nth(packet.route as usize);
        node = machine.destinations()[packet.route as usize];
        entry.expect("the table has every destination").tag
    };
    let sent = packet.payload();
    Journey {
        tag,
        at_terminus: false,
        expected: sent.clone(),
        sent,
        exit: node * CLASSES + class,
    }
}

struct TorusBench;

impl Testbench for TorusBench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist> {
        elaborate(&Fabric::new(machine(params).torus()), top_module)
    }

    fn language(&self, params: &Params) -> Language {
        let (machine, mut language) = (machine(params), Language::default());
        for node in 0..machine.torus().nodes() {
            for class in CLASS_NAMES {
                language.agent("node", format!("node{node}.{class}"));
            }
        }
        let last = machine.destinations().len() as u64 - 1;
        add_verbs(&mut language, &Field::number("LOGICAL", 0..=last));
        let stray = Verb::new("stray", "sends a packet with a tag that is in no table");
        language.verb(with_packet(stray, Field::bits("TAG", RoutingTag::BITS)));
        language
    }

    fn scenario(&self, params: &Params) -> String {
        let machine = machine(params);
        let last = machine.destinations().len() - 1;
        let tables = Tables::shortest(&machine).expect("shortest paths pass the check");
        let tag = tables.table(0).last().expect("a table has entries").tag;
        let legs = Axis::ALL.map(|axis| tag.along(axis).hops.index());
        let cycles = match legs.iter().filter(|&&hops| hops > 0).count() {
            0 => 3,
            legs_with_hops => 5 + 4 * legs.iter().sum::<usize>() + 3 * (legs_with_hops - 1),
        };
        format!(
            "# Four cycles a hop, three more round a corner, and five to get out.
            node0.request time {last} 1 0 -> {cycles}
            sync
            node0.request send {last} 5 2
            node0.response send {last} 18 4
            node0.request send 0 5 6"
        )
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        let tags = ["0x0_0000", "0x3_1C71", "0x0_1041", "0x2_1861", "0x1_1451"];
        let strays = tags.map(|tag| format!("node0.request stray {tag} 30 0\nsync\n"));
        let language = self.language(params);
        let flood = |agent| format!("{} flood 1000 1\n", language.agent_name(agent));
        let floods: String = (0..language.agent_count()).map(flood).collect();
        // Long packets for blocked exits fill each lane in turn, and run into its terminus.
        let jam = |way: u64| {
            let tag = |hops| (way % 4 * 16 + hops) << (6 * (way / 4));
            let (two, three) = (tag(2), tag(3));
            let lines = |agent| {
                let name = language.agent_name(agent);
                format!("{name} block 40\n{name} stray {two} 40 0\n{name} stray {three} 1 2\n")
            };
            (0..language.agent_count()).map(lines).collect::<String>() + "sync\n"
        };
        vec![
            Directed::new("every-lane-stops", (0..12).map(jam).collect::<String>()),
            Directed::new("wrong-tags-end-somewhere", strays.concat()),
            Directed::new("full-load", floods),
        ]
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig> {
        let machine = machine(params);
        let mut wiring = Wiring::new(Fabric::new(machine.torus()), |fabric| &mut fabric.clock);
        let reset = wiring.input(|fabric| &mut fabric.reset);
        let streams = (0..machine.torus().nodes() * CLASSES).map(|index| {
            Streams::new(
                &mut wiring,
                index,
                |fabric| &mut fabric.inject,
                |fabric| &mut fabric.eject,
                |fabric| (&fabric.inject, &fabric.eject),
            )
        });
        let tables = Tables::shortest(&machine).expect("shortest paths pass the check");
        let routes = machine.destinations().len() as u64;
        let plan = Box::new(move |packet| plan(&machine, &tables, packet));
        let language = self.language(params);
        let bench = Box::new(PacketBench::new(
            &language,
            streams.collect(),
            Vec::new(),
            plan,
            routes,
            reset,
        ));
        let (sim, reset) = (wiring.start(options)?, Some(reset));
        Ok(Rig { sim, reset, bench })
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        let machine = machine(params);
        Box::new(AllToAll {
            agents: machine.torus().nodes() * CLASSES,
            destinations: machine.destinations().len() as u64,
            hot_spot: None,
            strays: 0,
        })
    }
}

struct AllToAll {
    agents: usize,
    destinations: u64,
    hot_spot: Option<u64>,
    /// The percentage of packets with random tags.
    strays: u64,
}

impl Traffic for AllToAll {
    fn new_batch(&mut self, random: &mut Random) {
        self.hot_spot = random.chance(10).then(|| random.below(self.destinations));
        self.strays = random.pick(&[0, 0, 10, 90]);
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let hot_spot = self.hot_spot.filter(|_| random.chance(30));
        let to = hot_spot.unwrap_or(random.below(self.destinations));
        let agent = random.index(self.agents);
        if random.chance(self.strays) {
            let tag = random.bits(RoutingTag::BITS);
            random_send(random, script, agent, "stray", tag);
        } else {
            random_send(random, script, agent, "send", to);
        }
    }
}
