//! Random traffic for the ring.
//!
//! An agent runs its lines in order, so one that both sends and takes interrupts could wait
//! for ever on another that does the same. In each batch a processor therefore has one role.

use uncore_harness::{Expected, Random, Script, Traffic};
use uncore_ring::Shape;

use crate::agents::{Agent, Agents};

#[derive(Clone, Copy)]
enum Kind {
    Register,
    Interrupt,
    SelfInterrupt,
    Misfire,
    Hang,
    Reset,
}

/// The weights of the kinds above, for a batch: mixed, with resets, and a flood. A reset loses
/// interrupts, so it shares no batch with them.
const MIXES: [[u64; 6]; 4] = [
    [55, 30, 5, 8, 2, 0],
    [55, 30, 5, 8, 2, 0],
    [82, 0, 0, 6, 2, 10],
    [8, 90, 0, 1, 1, 0],
];
const KINDS: [Kind; 6] = [
    Kind::Register,
    Kind::Interrupt,
    Kind::SelfInterrupt,
    Kind::Misfire,
    Kind::Hang,
    Kind::Reset,
];

pub struct RingTraffic {
    agents: Agents,
    weights: [u64; 6],
    takers: Vec<usize>,
    senders: Vec<usize>,
    /// The longest pause before an operation, and before a `take`.
    pause: u64,
    sloth: u64,
    last_address: u64,
}

impl RingTraffic {
    pub fn new(shape: Shape) -> Self {
        Self {
            agents: Agents(shape),
            weights: MIXES[0],
            takers: Vec::new(),
            senders: Vec::new(),
            pause: 0,
            sloth: 0,
            last_address: 0,
        }
    }

    fn is_cpu(&self, agent: usize) -> bool {
        matches!(self.agents.agent(agent), Agent::Node { node, .. } if node < self.agents.0.cpus())
    }

    fn kind(&self, random: &mut Random) -> Kind {
        let (draw, mut total) = (random.below(100), 0);
        let place = self.weights.iter().position(|weight| {
            total += weight;
            draw < total
        });
        KINDS[place.expect("the weights add up to 100")]
    }

    /// Mostly mapped, often the last one or the node's own, and at times one bit off.
    fn address(&mut self, random: &mut Random, node: usize) -> u64 {
        let shape = self.agents.0;
        let group = random.below(8);
        let size = [shape.nodes(), shape.cpus(), shape.clusters()]
            .get(group as usize / 2)
            .copied();
        let index = match size {
            Some(_) if group < 4 && random.chance(40) => node,
            Some(size) => random.index(size + 1),
            None => random.index(if group == 6 { 5 } else { 17 }),
        };
        if random.chance(70) {
            self.last_address = 0x100 * group + index as u64;
        }
        self.last_address ^ u64::from(random.chance(20)) << random.below(16)
    }

    fn register(&mut self, random: &mut Random, script: &mut Script) {
        let agent = random.index(self.agents.node_count());
        let address = self.address(random, agent % self.agents.0.nodes());
        pause(random, script, agent, self.pause);
        match random.below(5) {
            0 | 1 => script.line(agent, "write", &[address, random.bits(32)]),
            2 | 3 => script.expecting(agent, "read", &[address], Expected::Any),
            _ => script.line(agent, "copy", &[address]),
        }
    }

    fn interrupt(&self, random: &mut Random, script: &mut Script, sender: usize, taker: usize) {
        let (vector, data) = (random.bits(8), random.bits(32));
        pause(random, script, sender, self.pause);
        if self.is_cpu(taker) {
            script.line(sender, "interrupt", &[taker as u64, vector, data]);
        } else if self.agents.agent(sender) == Agent::LinkIn {
            return self.misfire(random, script, sender);
        } else {
            let node = random.index(self.agents.0.cpus()) as u64;
            script.line(sender, "send", &[1, node, vector, data]);
        }
        pause(random, script, taker, self.sloth);
        script.line(taker, "take", &[]);
    }

    /// An interrupt to something that is no processor.
    fn misfire(&self, random: &mut Random, script: &mut Script, sender: usize) {
        let (shape, from_link) = (self.agents.0, self.agents.agent(sender) == Agent::LinkIn);
        let cluster = random.index(4);
        let first = if cluster > shape.switches() && !from_link {
            0
        } else {
            shape.cpus()
        };
        let end = if random.chance(50) {
            shape.elements()
        } else {
            32
        };
        let node = first + random.index(end - first);
        let arguments = [cluster as u64, node as u64, random.bits(8), random.bits(32)];
        let expected = if from_link {
            Expected::Success
        } else {
            Expected::ERROR
        };
        script.expecting(sender, "send", &arguments, expected);
    }
}

impl Traffic for RingTraffic {
    fn new_batch(&mut self, random: &mut Random) {
        self.weights = random.pick(&MIXES);
        self.pause = random.pick(&[0, 0, 20, 200]);
        self.sloth = random.pick(&[0, 30, 150]);
        let can_take = |agent| self.is_cpu(agent) || self.agents.agent(agent) == Agent::LinkOut;
        let (able, others): (Vec<_>, Vec<_>) =
            (0..self.agents.number(Agent::Board)).partition(|&agent| can_take(agent));
        let (share, surely) = (random.pick(&[0, 30, 70]), random.pick(&able));
        (self.takers, self.senders) = (Vec::new(), others);
        for agent in able {
            if agent == surely || random.chance(share) {
                self.takers.push(agent);
            } else if self.is_cpu(agent) {
                self.senders.push(agent);
            }
        }
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let (sender, taker) = (random.pick(&self.senders), random.pick(&self.takers));
        match self.kind(random) {
            Kind::Register => self.register(random, script),
            Kind::SelfInterrupt if self.is_cpu(sender) => {
                self.interrupt(random, script, sender, sender)
            }
            Kind::Interrupt | Kind::SelfInterrupt => self.interrupt(random, script, sender, taker),
            Kind::Misfire => self.misfire(random, script, sender),
            Kind::Reset => {
                let board = self.agents.number(Agent::Board);
                script.line(board, "idle", &[random.below(300)]);
                script.line(board, "reset", &[]);
            }
            Kind::Hang => {
                let agent = random.index(self.agents.node_count());
                script.expecting(agent, "hang", &[], Expected::ERROR);
            }
        }
    }
}

fn pause(random: &mut Random, script: &mut Script, agent: usize, longest: u64) {
    if longest > 0 && random.chance(50) {
        script.line(agent, "idle", &[random.below(longest)]);
    }
}
