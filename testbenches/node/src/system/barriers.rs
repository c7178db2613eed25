//! Drives the barrier ports: each PE's verbs, and the host's modes and groups.

use uncore_barrier::{CIRCUITS, Circuits, Command, Plan, TreeShape};
use uncore_barrier_bench::{Processor, Status, WORDS};
use uncore_harness::Value;
use uncore_node::T3d;
use uncore_t3d::Machine;
use uncore_toolchain::prelude::Bit;
use uncore_toolchain::{Input, Output, Sim, Wiring};

const ALL: u16 = u16::MAX;

struct Leaf {
    command: Input<Command>,
    circuits: Input<Circuits>,
    words: [Output<Circuits>; 7],
    interrupt: Output<Bit>,
    software: Processor,
    given: Command,
}

struct BypassRegister {
    write: Input<Bit>,
    circuits: Input<Circuits>,
    holds: u16,
}

pub struct Barriers {
    shape: TreeShape,
    /// By physical PE.
    leaves: Vec<Leaf>,
    points: Vec<BypassRegister>,
    /// Each circuit's groups, by logical PE.
    groups: [Vec<Vec<usize>>; CIRCUITS],
    /// What the host gives in the next cycle, which must all arrive together.
    orders: Vec<(usize, Command, u16)>,
    rewritten: Vec<usize>,
    /// The leaves and points whose ports must go idle in the next cycle.
    driven: (Vec<usize>, Vec<usize>),
    /// A leaf that shows when the host's last change has settled.
    witness: usize,
    /// The first cycle in which the host's last orders show.
    shows: u64,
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
        let leaf = |i: usize| Leaf {
            command: wiring.input(move |b| &mut b.barriers[i].command),
            circuits: wiring.input(move |b| &mut b.barriers[i].circuits),
            words: WORDS.map(|(_, word)| wiring.output(move |b| word(&b.barriers[i]))),
            interrupt: wiring.output(move |b| &b.barriers[i].interrupt),
            software: Processor::default(),
            given: Command::Idle,
        };
        let leaves = (0..shape.pes()).map(leaf).collect();
        let point = |p: usize| BypassRegister {
            write: wiring.input(move |b| &mut b.bypasses[p].write),
            circuits: wiring.input(move |b| &mut b.bypasses[p].circuits),
            holds: 0,
        };
        let spares = 2 * machine.grid().nodes()..shape.pes();
        Self {
            shape,
            leaves,
            points: (0..shape.points().count()).map(point).collect(),
            groups: Default::default(),
            orders: spares.map(|leaf| (leaf, Command::Leave, ALL)).collect(),
            rewritten: Vec::new(),
            driven: Default::default(),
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
            if plan.bypasses(point) != (self.points[port].holds >> c & 1 == 1) {
                self.points[port].holds ^= 1 << c;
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

    pub fn set_mode(&mut self, c: usize, eureka: bool) {
        let command = if eureka {
            Command::UseEureka
        } else {
            Command::UseBarrier
        };
        self.order(0..self.leaves.len(), command, 1 << c);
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

    fn status(&self, sim: &mut Sim, leaf: usize) -> Status {
        let Leaf {
            words, interrupt, ..
        } = &self.leaves[leaf];
        Status::new(
            words.map(|word| sim.get_u64(word) as u16),
            sim.get(*interrupt),
        )
    }

    pub fn has_settled(&self, sim: &mut Sim) -> bool {
        self.orders.is_empty()
            && sim.cycle() >= self.shows
            && self.status(sim, self.witness).settling == 0
    }

    pub fn begin(&mut self, leaf: usize, verb: &'static str, c: usize, now: u64) {
        self.leaves[leaf].software.begin(verb, c, now);
    }

    pub fn is_busy(&self, leaf: usize) -> bool {
        let software = &self.leaves[leaf].software;
        software.task.is_some() || !software.queue.is_empty()
    }

    fn give(&mut self, sim: &mut Sim, leaf: usize, command: Command, circuits: u16) {
        sim.set(self.leaves[leaf].command, command);
        sim.set_u64(self.leaves[leaf].circuits, circuits.into());
        self.leaves[leaf].given = command;
        self.driven.0.push(leaf);
    }

    /// Begins a cycle: idles the ports, and gives the host's orders.
    pub fn drive_host(&mut self, sim: &mut Sim) {
        for leaf in self.driven.0.drain(..) {
            self.leaves[leaf].given = Command::Idle;
            sim.set(self.leaves[leaf].command, Command::Idle);
        }
        for port in self.driven.1.drain(..) {
            sim.set(self.points[port].write, false);
        }
        for port in self.rewritten.drain(..) {
            let point = &self.points[port];
            sim.set(point.write, true);
            sim.set_u64(point.circuits, point.holds.into());
            self.driven.1.push(port);
        }
        for (leaf, command, circuits) in std::mem::take(&mut self.orders) {
            self.shows = sim.cycle() + 2;
            self.give(sim, leaf, command, circuits);
        }
    }

    pub fn drive(&mut self, sim: &mut Sim, leaf: usize) {
        if self.leaves[leaf].given == Command::Idle
            && let Some((command, circuits)) = self.leaves[leaf].software.queue.pop_front()
        {
            self.give(sim, leaf, command, circuits);
        }
    }

    /// Returns the result of the leaf's verb once it has ended.
    pub fn observe(&mut self, sim: &mut Sim, leaf: usize) -> Option<Value> {
        self.leaves[leaf].software.task?;
        let status = self.status(sim, leaf);
        let Leaf {
            software, given, ..
        } = &mut self.leaves[leaf];
        let result = software.observe(*given, status)?;
        software.task = None;
        Some(result)
    }

    pub fn waits_for(&self, leaf: usize) -> Option<String> {
        self.leaves[leaf].software.waits_for()
    }
}
