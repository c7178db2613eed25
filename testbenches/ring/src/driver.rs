//! Drives the ring's ports for the agents, and shows the monitors and models what happens.

use uncore_harness::{Bench, Check, Cycle, Mismatch, Operation, Value};
use uncore_ring::Shape;
use uncore_toolchain::Sim;

use crate::agents::{Agent, Agents};
use crate::model::{Cluster, Job, Packet};
use crate::monitor::{Event, Monitor, Sample};
use crate::wires::{Taker, Wires};

/// An odd number that spreads a cycle count over every bit.
const NOISE: u64 = 0xD1B5_4A32_D192_ED03;

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Idle,
    Offering,
    /// Its request has been taken.
    Awaiting,
    Taking,
}

pub struct Driver {
    agents: Agents,
    wires: Wires,
    monitors: Vec<Monitor>,
    models: Vec<Cluster>,
    activities: Vec<Activity>,
    /// By agent: whether it takes a response or an interrupt in this cycle.
    willing: Vec<bool>,
    /// What `link.in` offers.
    incoming: Option<Packet>,
    sample: Sample,
}

impl Driver {
    pub fn new(shape: Shape, wires: Wires) -> Self {
        let (agents, clusters) = (Agents(shape), 0..shape.clusters());
        Self {
            agents,
            wires,
            monitors: clusters
                .clone()
                .map(|_| Monitor::new(shape.elements()))
                .collect(),
            models: clusters.map(|number| Cluster::new(shape, number)).collect(),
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

    fn is_willing(&self, agent: usize, activity: Activity) -> bool {
        self.willing[agent]
            && (self.activities[agent] == Activity::Taking) == (activity == Activity::Taking)
    }

    fn finish(&mut self, agent: usize, result: Value, cycle: &mut Cycle) {
        self.activities[agent] = Activity::Idle;
        cycle.checked();
        cycle.finish(agent, result);
    }

    fn watch_ring(&mut self, cluster: usize, sim: &mut Sim) -> Check {
        let (wires, sample, now) = (&self.wires.clusters[cluster], &mut self.sample, sim.cycle());
        sample.symbols.clear();
        (sample.requests, sample.grants, sample.expired) = (0, 0, sim.get(wires.expired));
        for (place, element) in wires.elements.iter().enumerate() {
            sample.symbols.push(sim.get_u64(element.symbol));
            sample.requests |= u32::from(sim.get(element.request)) << place;
            sample.grants |= u32::from(sim.get(element.grant)) << place;
        }
        let mut events = Vec::new();
        self.monitors[cluster].observe(sample, now, &mut events)?;
        for event in events {
            let model = &mut self.models[cluster];
            match event {
                Event::Opened { owner } => model.opened(owner, now)?,
                Event::Sent(bytes) => model.sent(&bytes)?,
                Event::Arrived => model.arrived(now),
                Event::Closed { expired } if model.closed(expired, now)? => {
                    self.check_copies(cluster, sim)?
                }
                Event::Closed { .. } => {}
            }
        }
        Ok(())
    }

    fn check_copies(&self, cluster: usize, sim: &mut Sim) -> Check {
        for (node, wires) in self.wires.clusters[cluster].nodes.iter().enumerate() {
            for &(address, copy) in &wires.copies {
                let (expected, actual) =
                    (self.models[cluster].copy(node, address), sim.get_u64(copy));
                if expected != Some(actual as u32) {
                    let what = format!("node {node}'s copy of {address:#06X}");
                    let expected = format!("{:#X}", expected.unwrap_or_default());
                    return Err(Mismatch::new(what, expected, format!("{actual:#X}")));
                }
            }
        }
        Ok(())
    }

    fn watch_port(&mut self, cluster: usize, node: usize, cycle: &mut Cycle) -> Check {
        let agent = self.agents.number(Agent::Node { cluster, node });
        let (wires, sim) = (&self.wires.clusters[cluster].nodes[node], &mut *cycle.sim);
        let taken = sim.get(wires.request.ready);
        let response = sim
            .get(wires.response_valid)
            .then(|| sim.get(wires.response));
        let response = response.map(|response| (response.error, response.data.to_u32()));
        let result = self.models[cluster].respond(node, taken, response, sim.cycle())?;
        if taken {
            self.activities[agent] = Activity::Awaiting;
        }
        if let Some(result) = result.filter(|_| self.is_willing(agent, Activity::Awaiting)) {
            match self.models[cluster].refusals(node) {
                0 => {}
                1 => cycle.note(agent, || "refused once, and repeated".to_owned()),
                times => cycle.note(agent, || format!("refused {times} times, and repeated")),
            }
            self.models[cluster].end(node);
            self.finish(agent, result, cycle);
        }
        Ok(())
    }

    fn watch_outlet(&mut self, cluster: usize, node: usize, cycle: &mut Cycle) -> Check {
        let (outlet, sim) = (
            &self.wires.clusters[cluster].nodes[node].outlet,
            &mut *cycle.sim,
        );
        let shown: Option<Packet> = sim.get(outlet.valid).then(|| sim.get(outlet.data).into());
        let now = sim.cycle();
        if let Taker::Peer(ready) = outlet.taker {
            let (ready, switch) = (sim.get(ready), node - self.agents.0.cpus());
            let peer = switch + usize::from(switch >= cluster);
            let far_end = self.models[peer]
                .switch_to(cluster)
                .expect("links go both ways");
            self.models[peer].inlet(far_end, shown, ready)?;
            return self.models[cluster].outlet(node, shown, ready, now);
        }
        let agent = self.taker(cluster, node);
        let ready = self.is_willing(agent, Activity::Taking);
        self.models[cluster].outlet(node, shown, ready, now)?;
        if let Some(packet) = shown.filter(|_| ready) {
            self.finish(
                agent,
                vec![packet.vector.into(), packet.data.into()].into(),
                cycle,
            );
        }
        Ok(())
    }

    fn watch_open_link(&mut self, cycle: &mut Cycle) -> Check {
        let Some(link) = &self.wires.link_in else {
            return Ok(());
        };
        let ready = cycle.sim.get(link.ready);
        self.models[0].inlet(0, self.incoming, ready)?;
        if ready {
            self.incoming = None;
            self.finish(self.agents.number(Agent::LinkIn), Value::OK, cycle);
        }
        Ok(())
    }
}

impl Bench for Driver {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        sim.get(self.wires.ready)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        if operation.verb == "take" {
            self.activities[operation.agent] = Activity::Taking;
            return Ok(());
        }
        self.activities[operation.agent] = Activity::Offering;
        let (job, now) = (self.job(operation), cycle.sim.cycle());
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
                let offering = self.activities[agent] == Activity::Offering;
                cycle.sim.set(wires.request.valid, offering);
                cycle.sim.set(
                    wires.response_ready,
                    self.is_willing(agent, Activity::Awaiting),
                );
                if let Taker::Bench(ready) = wires.outlet.taker {
                    cycle.sim.set(
                        ready,
                        self.is_willing(self.taker(cluster, node), Activity::Taking),
                    );
                }
            }
        }
        if let Some(link) = &self.wires.link_in {
            cycle.sim.set(link.valid, self.incoming.is_some());
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let (agents, shape) = (self.agents, self.agents.0);
        let blame = |who: String, mismatch: Mismatch| Mismatch {
            what: format!("{who}: {}", mismatch.what),
            ..mismatch
        };
        for cluster in 0..shape.clusters() {
            let seen = self.watch_ring(cluster, cycle.sim);
            seen.map_err(|mismatch| blame(format!("cluster {cluster}"), mismatch))?;
        }
        for cluster in 0..shape.clusters() {
            for node in 0..shape.nodes() {
                let seen = self.watch_outlet(cluster, node, cycle);
                let seen = seen.and_then(|()| self.watch_port(cluster, node, cycle));
                seen.map_err(|mismatch| blame(agents.name(cluster, node), mismatch))?;
            }
        }
        let seen = self.watch_open_link(cycle);
        seen.map_err(|mismatch| blame(agents.name(0, shape.cpus()), mismatch))?;
        let busy = self
            .monitors
            .iter()
            .any(|monitor| monitor.owner().is_some());
        if cycle.sim.get(self.wires.busy) != busy {
            return Err(Mismatch::new("the output `busy`", busy, !busy));
        }
        Ok(())
    }

    fn at_rest(&mut self, cycle: &mut Cycle) -> Check {
        (0..self.models.len()).try_for_each(|cluster| self.check_copies(cluster, cycle.sim))
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        let refusals = match self.agents.agent(agent) {
            Agent::Node { cluster, node } => self.models[cluster].refusals(node),
            Agent::LinkIn | Agent::LinkOut => 0,
        };
        Some(match self.activities[agent] {
            Activity::Taking => "an interrupt".to_owned(),
            _ if refusals > 0 => format!("a `take` at its receiver, after {refusals} refusals"),
            _ => "the ring".to_owned(),
        })
    }
}
