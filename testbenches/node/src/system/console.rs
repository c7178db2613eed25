//! The operating system: keeps each node's identity and routing table, through its control port.

use std::collections::VecDeque;

use uncore_node::{Control, Identity, Order, T3d};
use uncore_t3d::{Machine, Partition, Tables};
use uncore_toolchain::prelude::{Bit, ToBits};
use uncore_toolchain::{Input, Output, Sim, Wiring};

/// A control word that is still to be given. A large machine boots with a million of them.
#[derive(Clone, Copy)]
enum Chore {
    Route(u16),
    Identify,
    Corrupt,
    Flip {
        pe: bool,
        address: u32,
        position: u8,
    },
}

struct Port {
    valid: Input<Bit>,
    data: Input<Control>,
    ready: Output<Bit>,
    chores: VecDeque<Chore>,
}

pub struct Console {
    pub machine: Machine,
    tables: Tables,
    /// For each logical node, its partition and its virtual number there.
    seats: Vec<Option<(Partition, usize)>>,
    ports: Vec<Port>,
    /// The physical nodes whose ports have chores, or must yet go idle.
    busy: Vec<usize>,
}

fn shortest(machine: &Machine) -> Tables {
    Tables::shortest(machine).expect("shortest paths have no cycle")
}

impl Console {
    /// Wires the ports, with the work of booting waiting at each.
    pub fn wire(wiring: &mut Wiring<T3d>, machine: Machine) -> Self {
        let (nodes, entries) = (machine.torus().nodes(), machine.destinations().len());
        let routes = (0..entries as u16).map(Chore::Route);
        let port = |n: usize| Port {
            valid: wiring.input(move |b| &mut b.controls[n].valid),
            data: wiring.input(move |b| &mut b.controls[n].data),
            ready: wiring.output(move |b| &b.controls[n].ready),
            chores: [Chore::Identify]
                .into_iter()
                .chain(routes.clone())
                .collect(),
        };
        Self {
            ports: (0..nodes).map(port).collect(),
            busy: (0..nodes).collect(),
            seats: vec![None; entries],
            tables: shortest(&machine),
            machine,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.busy.is_empty()
    }

    pub fn is_partitioned(&self, node: usize) -> bool {
        self.seats[node].is_some()
    }

    fn add(&mut self, physical: usize, chore: Chore) {
        if self.ports[physical].chores.is_empty() && !self.busy.contains(&physical) {
            self.busy.push(physical);
        }
        self.ports[physical].chores.push_back(chore);
    }

    /// The physical node that answers to a logical number.
    fn physical(&self, node: usize) -> Result<usize, String> {
        let last = self.machine.grid().nodes() - 1;
        let found = (node <= last).then(|| self.machine.destinations()[node]);
        found.ok_or_else(|| format!("there is no node {node}: the nodes are 0 to {last}"))
    }

    pub fn partition(&mut self, partition: Partition) -> Result<(), String> {
        let nodes: Vec<usize> = partition.pes().step_by(2).map(|pe| pe / 2).collect();
        if let Some(node) = nodes.iter().find(|&&node| self.is_partitioned(node)) {
            return Err(format!("node {node} is in another partition"));
        }
        for (number, node) in nodes.into_iter().enumerate() {
            self.seats[node] = Some((partition, number));
            self.add(self.physical(node)?, Chore::Identify);
        }
        Ok(())
    }

    /// Takes on `machine`, which has made one more replacement.
    pub fn replace(&mut self, machine: Machine) {
        let latest = *machine.replacements().last().expect("a node was replaced");
        self.machine = machine;
        self.add(latest.failed, Chore::Identify);
        self.add(latest.spare, Chore::Identify);
        self.reroute();
    }

    /// Loads every entry that is not what it should be.
    pub fn reroute(&mut self) {
        let old = std::mem::replace(&mut self.tables, shortest(&self.machine));
        for from in 0..self.ports.len() {
            let pairs = (0..).zip(old.table(from).zip(self.tables.table(from)));
            let changed: Vec<u16> = pairs
                .filter(|(_, (a, b))| a != b)
                .map(|(to, _)| to)
                .collect();
            changed
                .into_iter()
                .for_each(|to| self.add(from, Chore::Route(to)));
        }
    }

    /// Makes the entry lead to the next logical node. With no other node, it gets bad parity.
    pub fn misroute(&mut self, from: usize, to: usize) -> Result<(), String> {
        let (from, _) = (self.physical(from)?, self.physical(to)?);
        let other = (to + 1) % self.machine.grid().nodes();
        let mut entry = shortest(&self.machine).entry(from, other);
        entry.parity ^= other == to;
        self.tables.set(from, to, entry);
        self.add(from, Chore::Route(to as u16));
        Ok(())
    }

    pub fn corrupt(&mut self, node: usize) -> Result<(), String> {
        self.add(self.physical(node)?, Chore::Corrupt);
        Ok(())
    }

    pub fn flip(&mut self, pe: usize, address: u32, position: u8) -> Result<(), String> {
        let chore = Chore::Flip {
            pe: pe % 2 == 1,
            address,
            position,
        };
        self.add(self.physical(pe / 2)?, chore);
        Ok(())
    }

    fn identity(&self, physical: usize) -> Identity {
        let Some(node) = self.machine.logical(physical) else {
            return Identity::default();
        };
        let seat = self.seats[node];
        Identity {
            present: true,
            node: node.to_bits(),
            partitioned: seat.is_some(),
            virtual_node: seat.map_or(0, |(_, number)| number).to_bits(),
            partition: seat
                .map(|(partition, _)| partition.setting())
                .unwrap_or_default(),
        }
    }

    fn word(&self, physical: usize, chore: Chore) -> Control {
        let blank = Control::default();
        match chore {
            Chore::Route(to) => Control {
                order: Order::LoadRoute,
                node: u64::from(to).into(),
                route: self.tables.entry(physical, to.into()),
                ..blank
            },
            Chore::Identify => Control {
                order: Order::Identify,
                identity: self.identity(physical),
                ..blank
            },
            Chore::Corrupt => Control {
                order: Order::Corrupt,
                ..blank
            },
            Chore::Flip {
                pe,
                address,
                position,
            } => Control {
                order: Order::Flip,
                pe,
                address: u64::from(address).into(),
                position: u64::from(position).into(),
                ..blank
            },
        }
    }

    pub fn drive(&mut self, sim: &mut Sim) {
        for &physical in &self.busy {
            let port = &self.ports[physical];
            sim.set(port.valid, !port.chores.is_empty());
            if let Some(&chore) = port.chores.front() {
                sim.set(port.data, self.word(physical, chore));
            }
        }
        (self.busy).retain(|&physical| !self.ports[physical].chores.is_empty());
    }

    pub fn observe(&mut self, sim: &mut Sim) {
        for &physical in &self.busy {
            if sim.get(self.ports[physical].ready) {
                self.ports[physical].chores.pop_front();
            }
        }
    }
}
