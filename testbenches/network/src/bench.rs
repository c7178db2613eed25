//! Plays the agents of a router or a torus.

use uncore_harness::{Bench, Check, Cycle, Language, Operation, Random, Value};
use uncore_toolchain::prelude::{Bit, Input, Sim};

use crate::ledger::Ledger;
use crate::packet::{Journey, Packet};
use crate::wires::{Links, Streams, Terminal};

/// The reference model: what a `send` puts in, and what must come out where.
pub type Planner = Box<dyn Fn(Packet) -> Journey>;

struct Flood {
    agent: usize,
    until: u64,
    random: Random,
}

pub struct PacketBench {
    /// Those of the streams, and then those of each port's lanes.
    terminals: Vec<Terminal>,
    streams: Vec<Streams>,
    links: Vec<Links>,
    lanes: usize,
    plan: Planner,
    /// How many routes a flood draws from.
    routes: u64,
    floods: Vec<Flood>,
    ledger: Ledger,
    reset: Input<Bit>,
    /// The agents that ask for a reset in this cycle.
    resetters: Vec<usize>,
}

impl PacketBench {
    pub fn new(
        language: &Language,
        streams: Vec<Streams>,
        links: Vec<Links>,
        plan: Planner,
        routes: u64,
        reset: Input<Bit>,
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
            routes,
            reset,
            resetters: Vec::new(),
            floods: Vec::new(),
        }
    }

    fn start(&mut self, packet: Packet, timed_from: Option<u64>) {
        let (terminal, journey) = (&mut self.terminals[packet.agent], (self.plan)(packet));
        (terminal.flits, terminal.tag) = (journey.sent.into(), journey.tag);
        (terminal.may_pause, terminal.at_terminus) = (packet.may_pause(), journey.at_terminus);
        let way = (packet.agent, journey.exit);
        self.ledger
            .expect(way, journey.expected, packet.strays, timed_from);
    }
}

impl Bench for PacketBench {
    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let (agent, now) = (operation.agent, cycle.sim.cycle());
        self.terminals[agent].lingers = matches!(operation.verb, "time" | "flood");
        match operation.verb {
            "block" => {
                self.terminals[agent].blocked_until = now + operation.number(0);
                cycle.finish(agent, Value::OK);
            }
            "reset" => self.resetters.push(agent),
            "flood" => self.floods.push(Flood {
                agent,
                until: now + operation.number(0),
                random: Random::new((agent as u64) << 16 | operation.number(1)),
            }),
            verb => self.start(Packet::of(operation), (verb == "time").then_some(now)),
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        cycle.sim.set(self.reset, !self.resetters.is_empty());
        for place in 0..self.floods.len() {
            let Flood { agent, random, .. } = &mut self.floods[place];
            if self.terminals[*agent].flits.is_empty() {
                let route = random.below(self.routes);
                let packet = Packet::random(random, *agent, route);
                self.start(packet, None);
            }
        }
        for (streams, terminal) in self.streams.iter_mut().zip(&self.terminals) {
            streams.drive(terminal, cycle);
        }
        for (port, links) in self.links.iter_mut().enumerate() {
            let first = self.streams.len() + port * self.lanes;
            links.drive(&self.terminals[first..][..self.lanes], cycle);
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        if !self.resetters.is_empty() {
            self.ledger.reset(cycle);
            self.streams.iter_mut().for_each(Streams::reset);
            self.terminals.iter_mut().for_each(|it| it.reset(cycle));
            self.resetters
                .drain(..)
                .for_each(|agent| cycle.finish(agent, Value::OK));
            return Ok(());
        }
        for (streams, terminal) in self.streams.iter_mut().zip(&mut self.terminals) {
            if let Some(flit) = streams.observe(terminal, cycle) {
                self.ledger.arrive(terminal.agent, flit, cycle)?;
            }
        }
        for (port, links) in self.links.iter_mut().enumerate() {
            let first = self.streams.len() + port * self.lanes;
            let lanes = &mut self.terminals[first..][..self.lanes];
            if let Some((lane, flit)) = links.observe(lanes, cycle)? {
                self.ledger.arrive(first + lane, flit, cycle)?;
            }
        }
        let now = cycle.sim.cycle();
        let is_over = |it: &mut Flood| it.until <= now && self.terminals[it.agent].flits.is_empty();
        for flood in self.floods.extract_if(.., is_over) {
            cycle.finish(flood.agent, Value::OK);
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
