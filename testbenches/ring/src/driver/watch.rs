//! Shows the monitors and the models each cycle, and finishes the operations that end in it.

use uncore_harness::{Check, Cycle, Mismatch, Value};
use uncore_toolchain::Sim;

use super::{Activity, Driver};
use crate::agents::Agent;
use crate::model::{Packet, Shown};
use crate::monitor::Event;
use crate::wires::Taker;

impl Driver {
    pub(super) fn watch(&mut self, cycle: &mut Cycle) -> Check {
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

    pub(super) fn check_copies(&self, cluster: usize, sim: &mut Sim) -> Check {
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
        let (valid, response) = (sim.get(wires.response_valid), sim.get(wires.response));
        let data = (response.error, response.data.to_u32());
        let result =
            self.models[cluster].respond(node, taken, Shown { valid, data }, sim.cycle())?;
        if let (Activity::Offering(job), true) = (self.activities[agent], taken) {
            self.activities[agent] = Activity::Awaiting(job);
        }
        if let Some(result) = result.filter(|_| self.takes_response(agent)) {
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
        let (valid, data) = (sim.get(outlet.valid), Packet::from(sim.get(outlet.data)));
        let shown = Shown { valid, data };
        let now = sim.cycle();
        if let Taker::Peer(ready) = outlet.taker {
            let (ready, switch) = (sim.get(ready), node - self.agents.0.cpus());
            let peer = switch + usize::from(switch >= cluster);
            let far_end = self.models[peer]
                .switch_to(cluster)
                .expect("links go both ways");
            self.models[peer].inlet(far_end, shown.offered(), ready)?;
            return self.models[cluster].outlet(node, shown, ready, now);
        }
        let agent = self.taker(cluster, node);
        let ready = self.takes_interrupt(agent);
        self.models[cluster].outlet(node, shown, ready, now)?;
        if let Some(packet) = shown.offered().filter(|_| ready) {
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
