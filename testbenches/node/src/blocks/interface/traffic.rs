//! Random packets in both directions, among a few nodes that have routes.

use uncore_harness::{Expected, Random, Script, Traffic};
use uncore_node::ADDRESS_BITS;
use uncore_t3d::{Axis, Grid, Machine, RoutingTag, TableEntry};
use uncore_toolchain::prelude::Packed;

use super::packets::{FAULTS, KINDS};
use super::{FIRST_LINK, HOST};

pub struct Packets {
    grid: Grid,
    entries: u64,
    /// The nodes of this batch. Empty until its first episode has given them routes.
    nodes: Vec<u64>,
    fault_percent: u64,
}

impl Packets {
    pub fn new(machine: &Machine) -> Self {
        Self {
            grid: machine.grid(),
            entries: machine.destinations().len() as u64,
            nodes: Vec::new(),
            fault_percent: 0,
        }
    }

    /// Some entries are empty, have bad parity, or lie beyond the machine.
    fn set_up(&mut self, random: &mut Random, script: &mut Script) {
        let mut host = |verb, arguments: &[u64]| script.line(HOST, verb, arguments);
        host("identify", &[random.bits(11)]);
        let sizes = Axis::ALL.map(|axis| self.grid.size(axis) as u64);
        let origin = sizes.map(|size| random.below(size));
        if random.chance(80) {
            let bits = sizes.map(|size| random.below(u64::from(size.ilog2()) + 1));
            host("partition", &[origin, bits].concat());
        }
        self.nodes = (0..8).map(|_| random.below(self.entries)).collect();
        self.nodes
            .push(origin[0] + sizes[0] * (origin[1] + sizes[1] * origin[2]));
        self.nodes.push(self.entries + (1 << random.below(10)) - 1);
        for &node in &self.nodes {
            let entry = TableEntry::new(RoutingTag::unpack(&[random.bits(18)], 0)).word();
            let damage = random.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 1 << 19, 3 << 18]);
            host("route", &[node, entry ^ damage]);
        }
        script.sync();
    }

    fn packet(&self, random: &mut Random, script: &mut Script, expected: Expected) {
        let (agent, node) = (
            random.pick(&[0, 1, 2, 3, 3, 3, 4, 4]),
            random.pick(&self.nodes),
        );
        let mut arguments = vec![
            random.index(KINDS.len()) as u64,
            node,
            // Often just before a carry.
            random.bits(ADDRESS_BITS)
                | (random.pick(&[0, 1]) * ((1 << random.index(ADDRESS_BITS)) - 1)),
            random.pick(&[1, 1, 2, 3, 4, 4]),
            random.bits(64),
        ];
        if agent >= FIRST_LINK {
            let faulty = random.chance(self.fault_percent);
            arguments.push(if faulty {
                random.index(FAULTS.len()) as u64
            } else {
                0
            });
            return script.expecting(agent, "arrive", &arguments, expected);
        }
        let (verb, pe) = match random.chance(30) {
            true => (
                "request-virtual",
                random.bits(11) >> random.pick(&[0, 7, 9, 10]),
            ),
            false => ("request", (2 * node + random.below(2)) % 2048),
        };
        arguments[1] = pe;
        script.expecting(agent, verb, &arguments, Expected::Any);
    }
}

impl Traffic for Packets {
    fn new_batch(&mut self, random: &mut Random) {
        self.nodes.clear();
        self.fault_percent = random.pick(&[5, 20, 50]);
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        if self.nodes.is_empty() {
            return self.set_up(random, script);
        }
        match random.below(200) {
            0 | 1 => script.line(HOST, "corrupt", &[]),
            2..6 => script.line(HOST, "bypass", &[random.bits(20)]),
            6 => {
                script.sync();
                (0..12).for_each(|_| self.packet(random, script, Expected::Any));
                script.line(HOST, "idle", &[random.below(40)]);
                script.line(HOST, "reset", &[]);
                script.sync();
                self.nodes.clear();
            }
            _ => self.packet(random, script, Expected::Success),
        }
    }
}
