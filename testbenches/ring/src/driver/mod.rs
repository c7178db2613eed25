//! Drives the ring's ports for the agents.

mod watch;

use uncore_harness::{Bench, Check, Cycle, Mismatch, Operation, Value};
use uncore_ring::Shape;
use uncore_toolchain::Sim;

use crate::agents::{Agent, Agents};
use crate::model::{Cluster, Job, Packet};
use crate::monitor::{Monitor, Sample};
use crate::wires::{Taker, Wires};

/// An odd number that spreads a cycle count over every bit.
const NOISE: u64 = 0xD1B5_4A32_D192_ED03;

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Idle,
    Offering(Job),
    /// Its request has been taken.
    Awaiting(Job),
    Taking,
    Resetting,
}

pub struct Driver {
    agents: Agents,
    wires: Wires,
    monitors: Vec<Monitor>,
    models: Vec<Cluster>,
    was_reset: bool,
    activities: Vec<Activity>,
    /// By agent: whether it takes a response or an interrupt in this cycle.
    willing: Vec<bool>,
    /// What `link.in` offers.
    incoming: Option<Packet>,
    sample: Sample,
}

impl Driver {
    pub fn new(shape: Shape, wires: Wires) -> Self {
        let (agents, (monitors, models)) = (Agents(shape), watchers(shape));
        Self {
            agents,
            wires,
            monitors,
            models,
            was_reset: true,
            activities: vec![Activity::Idle; agents.count()],
            willing: vec![false; agents.count()],
            incoming: None,
            sample: Sample::default(),
        }
    }

    fn job(&self, operation: &Operation) -> Job {
        let packet = |cluster, node, rest: usize| {
            Job::Interrupt(Packet {
                cluster,
                node,
                vector: operation.number(rest) as u8,
                data: operation.number(rest + 1) as u32,
            })
        };
        let nodes = self.agents.0.nodes();
        match operation.verb {
            "read" => Job::Read(operation.number(0) as u16),
            "write" => Job::Write(operation.number(0) as u16, operation.number(1) as u32),
            "copy" => Job::Copy(operation.number(0) as u16),
            "interrupt" => packet(operation.index(0) / nodes, operation.index(0) % nodes, 1),
            "send" => packet(operation.index(0), operation.index(1), 2),
            _ => Job::Hang,
        }
    }

    /// The agent that would take a node's interrupts.
    fn taker(&self, cluster: usize, node: usize) -> usize {
        self.agents.number(match node < self.agents.0.cpus() {
            true => Agent::Node { cluster, node },
            false => Agent::LinkOut,
        })
    }

    fn takes_response(&self, agent: usize) -> bool {
        self.willing[agent] && self.activities[agent] != Activity::Taking
    }

    fn takes_interrupt(&self, agent: usize) -> bool {
        self.willing[agent] && self.activities[agent] == Activity::Taking
    }

    fn finish(&mut self, agent: usize, result: Value, cycle: &mut Cycle) {
        self.activities[agent] = Activity::Idle;
        cycle.checked();
        cycle.finish(agent, result);
    }

    /// Starts the models afresh, and offers again what the reset has cut short.
    fn start_again(&mut self, now: u64) {
        (self.monitors, self.models) = watchers(self.agents.0);
        for (agent, activity) in self.activities.iter_mut().enumerate() {
            if let (
                Activity::Offering(job) | Activity::Awaiting(job),
                Agent::Node { cluster, node },
            ) = (*activity, self.agents.agent(agent))
            {
                *activity = Activity::Offering(job);
                self.models[cluster].begin(node, job, now + 1);
            }
        }
    }
}

fn watchers(shape: Shape) -> (Vec<Monitor>, Vec<Cluster>) {
    let watcher = |number| (Monitor::new(shape.elements()), Cluster::new(shape, number));
    (0..shape.clusters()).map(watcher).unzip()
}

impl Bench for Driver {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        sim.get(self.wires.ready)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        self.activities[operation.agent] = match operation.verb {
            "take" => Activity::Taking,
            "reset" => Activity::Resetting,
            _ => Activity::Offering(self.job(operation)),
        };
        let Activity::Offering(job) = self.activities[operation.agent] else {
            return Ok(());
        };
        let now = cycle.sim.cycle();
        match (self.agents.agent(operation.agent), job, &self.wires.link_in) {
            (Agent::Node { cluster, node }, ..) => {
                // Under stalls, the fields that an operation does not use hold noise.
                let noise = u64::from(cycle.stalls(usize::MAX)) * now.wrapping_mul(NOISE);
                let request = &self.wires.clusters[cluster].nodes[node].request;
                cycle.sim.set(request.data, job.request(noise));
                self.models[cluster].begin(node, job, now);
            }
            (_, Job::Interrupt(packet), Some(link)) => {
                cycle.sim.set(link.data, packet.into());
                self.incoming = Some(packet);
            }
            _ => unreachable!("a link only sends and takes interrupts"),
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        for (agent, activity) in self.activities.iter().enumerate() {
            self.willing[agent] = *activity != Activity::Idle && !cycle.stalls(agent);
        }
        for (cluster, wires) in self.wires.clusters.iter().enumerate() {
            for (node, wires) in wires.nodes.iter().enumerate() {
                let agent = self.agents.number(Agent::Node { cluster, node });
                let offering = matches!(self.activities[agent], Activity::Offering(_));
                cycle.sim.set(wires.request.valid, offering);
                cycle
                    .sim
                    .set(wires.response_ready, self.takes_response(agent));
                if let Taker::Bench(ready) = wires.outlet.taker {
                    cycle
                        .sim
                        .set(ready, self.takes_interrupt(self.taker(cluster, node)));
                }
            }
        }
        let board = self.activities[self.agents.number(Agent::Board)];
        cycle
            .sim
            .set(self.wires.reset, board == Activity::Resetting);
        if let Some(link) = &self.wires.link_in {
            cycle.sim.set(link.valid, self.incoming.is_some());
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let board = self.agents.number(Agent::Board);
        let resetting = self.activities[board] == Activity::Resetting;
        let was_reset = std::mem::replace(&mut self.was_reset, resetting);
        if cycle.sim.get(self.wires.ready) == was_reset {
            return Err(Mismatch::new("the output `ready`", !was_reset, was_reset));
        }
        if !resetting {
            return self.watch(cycle);
        }
        self.start_again(cycle.sim.cycle());
        self.finish(board, Value::OK, cycle);
        Ok(())
    }

    fn at_rest(&mut self, cycle: &mut Cycle) -> Check {
        (0..self.models.len()).try_for_each(|cluster| self.check_copies(cluster, cycle.sim))
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        let refusals = match self.agents.agent(agent) {
            Agent::Node { cluster, node } => self.models[cluster].refusals(node),
            _ => 0,
        };
        Some(match self.activities[agent] {
            Activity::Taking => "an interrupt".to_owned(),
            _ if refusals > 0 => format!("a `take` at its receiver, after {refusals} refusals"),
            _ => "the ring".to_owned(),
        })
    }
}
