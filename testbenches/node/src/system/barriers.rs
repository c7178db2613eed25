//! Drives the barrier ports: each PE's verbs, and the host's modes and groups.

use rustc_hash::FxHashMap;
use uncore_barrier::{CIRCUITS, Command, Plan, TreeShape};
use uncore_barrier_bench::Ports;
use uncore_harness::{Check, Mismatch, Value};
use uncore_node::{COMMANDS, Register, T3d};
use uncore_t3d::Machine;
use uncore_toolchain::{Sim, Wiring};

const ALL: u16 = u16::MAX;

pub struct Barriers {
    shape: TreeShape,
    /// Its PEs are the physical ones, the tree's leaves.
    pub ports: Ports,
    /// What the host last wrote to each bypass point.
    bypasses: Vec<u16>,
    /// Each circuit's groups, by logical PE.
    groups: [Vec<Vec<usize>>; CIRCUITS],
    /// What the host gives in the next cycle, which must all arrive together.
    orders: Vec<(usize, Command, u16)>,
    rewritten: Vec<usize>,
    /// A leaf that shows when the host's last change has settled.
    witness: usize,
    /// The first cycle in which the host's last orders show.
    shows: u64,
    /// For a leaf whose processor is reading a barrier register: that, and what its port has shown.
    watched: FxHashMap<usize, (Register, Vec<Value>)>,
}

fn leaves_of(
    machine: &Machine,
    pes: impl IntoIterator<Item = usize>,
) -> Result<Vec<usize>, String> {
    let leaf = |pe| {
        machine
            .physical_pe(pe)
            .ok_or_else(|| format!("there is no PE {pe}"))
    };
    pes.into_iter().map(leaf).collect()
}

fn working(machine: &Machine) -> impl Iterator<Item = usize> {
    (0..).map_while(|pe| machine.physical_pe(pe))
}

impl Barriers {
    /// Wires the ports, with the orders that mask the spares waiting.
    pub fn wire(wiring: &mut Wiring<T3d>, shape: TreeShape, machine: &Machine) -> Self {
        let spares = 2 * machine.grid().nodes()..shape.pes();
        Self {
            shape,
            ports: Ports::wire(
                wiring,
                shape,
                |b| &b.barriers,
                |b| &mut b.barriers,
                |b| &mut b.bypasses,
            ),
            bypasses: vec![0; shape.points().count()],
            groups: Default::default(),
            orders: spares.map(|leaf| (leaf, Command::Leave, ALL)).collect(),
            rewritten: Vec::new(),
            watched: FxHashMap::default(),
            witness: 0,
            shows: 0,
        }
    }

    fn plan(&self, machine: &Machine, groups: &[Vec<usize>]) -> Result<Plan, String> {
        let leaves = groups
            .iter()
            .map(|pes| leaves_of(machine, pes.iter().copied()));
        let leaves: Vec<_> = leaves.collect::<Result<_, _>>()?;
        Plan::new(self.shape, leaves).map_err(|why| why.to_string())
    }

    fn bypass(&mut self, c: usize, plan: &Plan) {
        for (port, point) in self.shape.points().enumerate() {
            if plan.bypasses(point) != (self.bypasses[port] >> c & 1 == 1) {
                self.bypasses[port] ^= 1 << c;
                self.rewritten.push(port);
            }
        }
    }

    fn order(&mut self, leaves: impl IntoIterator<Item = usize>, command: Command, circuits: u16) {
        for leaf in leaves {
            self.orders.push((leaf, command, circuits));
            if command != Command::Leave {
                self.witness = leaf;
            }
        }
    }

    pub fn set_bypass(&mut self, port: usize, circuits: u16) -> Result<(), String> {
        let last = self.bypasses.len() - 1;
        let absent = || format!("there is no bypass point {port}: the points are 0 to {last}");
        *self.bypasses.get_mut(port).ok_or_else(absent)? = circuits;
        self.rewritten.push(port);
        Ok(())
    }

    pub fn set_mode(&mut self, c: usize, eureka: bool) {
        let command = if eureka {
            Command::UseEureka
        } else {
            Command::UseBarrier
        };
        self.order(0..self.shape.pes(), command, 1 << c);
    }

    pub fn group(
        &mut self,
        machine: &Machine,
        c: usize,
        pes: impl Iterator<Item = usize> + Clone,
    ) -> Result<(), String> {
        let leaves = leaves_of(machine, pes.clone())?;
        let groups = [self.groups[c].clone(), vec![pes.collect()]].concat();
        let plan = self.plan(machine, &groups)?;
        if self.groups[c].is_empty() {
            self.order(
                working(machine).filter(|&leaf| plan.masks(leaf)),
                Command::Leave,
                1 << c,
            );
        }
        self.order(leaves, Command::Join, 1 << c);
        self.bypass(c, &plan);
        self.groups[c] = groups;
        Ok(())
    }

    pub fn ungroup(&mut self, machine: &Machine, c: usize) {
        self.groups[c].clear();
        self.order(working(machine), Command::Join, 1 << c);
        self.bypass(c, &Plan::whole(self.shape));
    }

    /// Masks the node that `machine` has just replaced, and plans every group again.
    pub fn replace(&mut self, machine: &Machine, failed: usize) -> Result<(), String> {
        let plans = self.groups.iter().map(|groups| self.plan(machine, groups));
        let plans: Vec<Plan> = plans.collect::<Result<_, _>>()?;
        self.order([2 * failed, 2 * failed + 1], Command::Leave, ALL);
        for leaf in working(machine) {
            let joins = plans.iter().rev().map(|plan| u16::from(!plan.masks(leaf)));
            let circuits = joins.fold(0, |word, bit| word << 1 | bit);
            self.order((circuits != 0).then_some(leaf), Command::Join, circuits);
        }
        (plans.iter().enumerate()).for_each(|(c, plan)| self.bypass(c, plan));
        Ok(())
    }

    pub fn has_settled(&self, sim: &mut Sim) -> bool {
        self.orders.is_empty()
            && self.rewritten.is_empty()
            && sim.cycle() >= self.shows
            && self.ports.read(sim, self.witness).settling == 0
    }

    /// Begins a cycle: idles the ports, and gives the host's orders.
    pub fn drive_host(&mut self, sim: &mut Sim) {
        self.ports.rest(sim);
        for port in self.rewritten.drain(..) {
            self.ports.write(sim, port, self.bypasses[port]);
        }
        for (leaf, command, circuits) in self.orders.drain(..) {
            self.shows = sim.cycle() + 2;
            self.ports.give(sim, leaf, command, circuits);
        }
    }

    pub fn drive(&mut self, sim: &mut Sim, leaf: usize) {
        if let Some((command, circuits)) = self.ports.next_command(leaf) {
            self.ports.give(sim, leaf, command, circuits);
        }
    }

    /// Returns the result of the leaf's verb once it has ended.
    pub fn observe(&mut self, sim: &mut Sim, leaf: usize) -> Option<Value> {
        if let Some((register, shown)) = self.watched.get_mut(&leaf) {
            let status = self.ports.read(sim, leaf);
            let [low, high] = match register {
                Register::Barrier => [status.barrier, status.pending],
                Register::BarrierSettings => [status.mask, status.mode],
                _ => [status.firing, status.settling],
            };
            // A refusal lasts for a cycle, and the processor has given no command meanwhile.
            if status.refused == 0 {
                shown.push((u64::from(high) << 16 | u64::from(low)).into());
            }
        }
        self.ports.pes[leaf].software.task?;
        let (status, pe) = (self.ports.read(sim, leaf), &mut self.ports.pes[leaf]);
        let result = pe.software.observe(pe.given, status)?;
        pe.software.task = None;
        Some(result)
    }

    /// Notes that the leaf's processor begins to get a register, or to set it to `value`.
    pub fn overhear(&mut self, leaf: usize, register: Register, value: Option<u64>) {
        match (register, value) {
            (Register::Barrier, Some(value)) => {
                let software = &mut self.ports.pes[leaf].software;
                software.overhear(COMMANDS[(value >> 16) as usize - 1], value as u16);
            }
            (Register::Barrier | Register::BarrierSettings | Register::BarrierProgress, None) => {
                self.watched.insert(leaf, (register, Vec::new()));
            }
            _ => {}
        }
    }

    /// The processor's barrier interrupt, in the lines that it has just read, must be the port's.
    pub fn confirm_interrupt(&self, sim: &mut Sim, leaf: usize, lines: &Value) -> Check {
        let expected = self.ports.read(sim, leaf).interrupt;
        match lines {
            Value::Number(lines) if (lines & 8 != 0) == expected => Ok(()),
            _ => Err(Mismatch::new(
                format!("physical PE {leaf}'s barrier interrupt"),
                expected,
                !expected,
            )),
        }
    }

    /// A barrier register must read as the leaf's port has shown it at some time meanwhile.
    pub fn confirm(&mut self, leaf: usize, result: &Value) -> Check {
        match self.watched.remove(&leaf) {
            Some((register, shown)) if !shown.contains(result) => {
                let what = format!("physical PE {leaf}'s register {register:?}");
                Err(Mismatch::new(
                    what,
                    format!("one of {shown:X?}"),
                    format!("{result:X?}"),
                ))
            }
            _ => Ok(()),
        }
    }
}
