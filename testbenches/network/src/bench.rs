//! Plays the agents of a router or a torus.

use uncore_harness::{Bench, Check, Cycle, Language, Operation, Value};
use uncore_toolchain::Sim;

use crate::ledger::Ledger;
use crate::packet::{Journey, may_pause};
use crate::wires::{Links, Streams, Terminal};

/// The reference model: what a `send` puts in, and what must come out where.
pub type Planner = Box<dyn Fn(&Operation) -> Journey>;

pub struct PacketBench {
    /// Those of the streams, and then those of each port's lanes.
    terminals: Vec<Terminal>,
    streams: Vec<Streams>,
    links: Vec<Links>,
    lanes: usize,
    plan: Planner,
    ledger: Ledger,
}

impl PacketBench {
    pub fn new(
        language: &Language,
        streams: Vec<Streams>,
        links: Vec<Links>,
        plan: Planner,
    ) -> Self {
        let agents = 0..language.agent_count();
        let terminal = |agent| Terminal {
            agent,
            ..Terminal::default()
        };
        let names = agents
            .clone()
            .map(|agent| language.agent_name(agent).to_owned());
        Self {
            lanes: (agents.len() - streams.len())
                .checked_div(links.len())
                .unwrap_or(0),
            terminals: agents.map(terminal).collect(),
            ledger: Ledger::new(names.collect()),
            streams,
            links,
            plan,
        }
    }
}

impl Bench for PacketBench {
    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let (terminal, now) = (&mut self.terminals[operation.agent], cycle.sim.cycle());
        if operation.verb == "block" {
            terminal.blocked_until = now + operation.number(0);
            cycle.finish(operation.agent, Value::OK);
            return Ok(());
        }
        let journey = (self.plan)(operation);
        (terminal.flits, terminal.tag) = (journey.sent.into(), journey.tag);
        (terminal.may_pause, terminal.timed) = (may_pause(operation), operation.verb == "time");
        let way = (operation.agent, journey.exit);
        self.ledger
            .expect(way, journey.expected, terminal.timed.then_some(now));
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        for (streams, terminal) in self.streams.iter_mut().zip(&self.terminals) {
            streams.drive(terminal, cycle);
        }
        for (port, links) in self.links.iter_mut().enumerate() {
            let first = self.streams.len() + port * self.lanes;
            links.drive(&self.terminals[first..][..self.lanes], cycle);
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        for (streams, terminal) in self.streams.iter_mut().zip(&mut self.terminals) {
            if let Some(flit) = streams.observe(terminal, cycle) {
                self.ledger.arrive(terminal.agent, flit, cycle)?;
            }
        }
        for (port, links) in self.links.iter_mut().enumerate() {
            let first = self.streams.len() + port * self.lanes;
            let lanes = &mut self.terminals[first..][..self.lanes];
            if let Some((lane, flit)) = links.observe(lanes, cycle) {
                self.ledger.arrive(first + lane, flit, cycle)?;
            }
        }
        Ok(())
    }

    fn is_quiet(&mut self, _sim: &mut Sim) -> bool {
        self.ledger.is_empty()
    }

    fn at_rest(&mut self, _cycle: &mut Cycle) -> Check {
        self.ledger.check_nothing_is_left()
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        Some(match self.terminals[agent].flits.len() {
            0 => "its packet to come out".to_owned(),
            flits => format!("room for {flits} flits"),
        })
    }
}
