//! Random traffic of every kind at once.
//!
//! The first 512 words hold data. Each PE writes its index vectors above them, so that no
//! race decides where a scatter goes.

use uncore_harness::{Expected, Random, Script, Traffic};

use crate::scenarios::Stage;
use crate::verbs::STATUS_REGISTERS;

const DATA_WORDS: u64 = 512;
const INDEXES: u64 = 512;
/// Where a PE leaves a word for its neighbour before a barrier.
const MAILSLOT: u64 = 600;
/// Where bits are flipped.
const WOUNDS: u64 = 640;
const READS: [&str; 3] = ["read", "read-cached", "read-ahead"];
const TRANSFERS: [&str; 4] = ["blt-read", "blt-write", "blt-gather", "blt-scatter"];

type Episode = fn(&mut Workload, &mut Random, &mut Script);

/// Each kind of episode, and how often it comes unless a batch favours it.
const EPISODES: [(Episode, u64); 11] = [
    (Workload::access, 600),
    (Workload::prefetches, 20),
    (Workload::count, 60),
    (Workload::transfer, 50),
    (Workload::messages, 20),
    (Workload::housekeeping, 40),
    (Workload::mistake, 15),
    (Workload::barrier, 3),
    (Workload::wound, 3),
    (Workload::outage, 1),
    (Workload::replacement, 1),
];

/// For a block alone, whose bench plays the other PEs.
const FOR_ONE_PE: [(Episode, u64); 7] = [
    (Workload::access, 500),
    (Workload::prefetches, 20),
    (Workload::count, 30),
    (Workload::visit, 300),
    (Workload::messages, 10),
    (Workload::housekeeping, 40),
    (Workload::post, 10),
];
const FOR_THE_ENGINE: [(Episode, u64); 2] = [(Workload::transfer, 1), (Workload::visit, 10)];

pub struct Workload {
    stage: Stage,
    episodes: &'static [(Episode, u64)],
    /// The PEs, from the first on, that have all the verbs of those episodes.
    doers: usize,
    /// The batch keeps to this many PEs as targets, and this many words of each.
    targets: usize,
    first_target: usize,
    words: u64,
    favourite: usize,
    /// What every line expects.
    expected: Expected,
}

impl Workload {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            episodes: &EPISODES,
            doers: stage.pes,
            targets: 1,
            first_target: 0,
            words: 1,
            favourite: 0,
            expected: Expected::Success,
        }
    }

    pub fn for_one_pe(stage: Stage) -> Self {
        Self {
            episodes: &FOR_ONE_PE,
            doers: 1,
            ..Self::new(stage)
        }
    }

    pub fn for_the_engine(stage: Stage) -> Self {
        Self {
            episodes: &FOR_THE_ENGINE,
            doers: 2,
            ..Self::new(stage)
        }
    }

    fn line(&self, script: &mut Script, agent: usize, verb: &str, arguments: &[u64]) {
        script.expecting(agent, verb, arguments, self.expected.clone());
    }

    fn target(&self, random: &mut Random) -> u64 {
        ((self.first_target + random.index(self.targets)) % self.stage.pes) as u64
    }

    /// Often one of the targets, so that its own memory is busy from both sides.
    fn agent(&self, random: &mut Random) -> usize {
        let agent = if random.chance(30) {
            self.target(random) as usize
        } else {
            random.index(self.stage.pes)
        };
        agent % self.doers
    }

    fn visit(&mut self, random: &mut Random, script: &mut Script) {
        let (agent, pe, address) = (
            random.index(self.stage.pes),
            self.target(random),
            random.below(self.words),
        );
        match random.chance(50) {
            true => script.line(agent, "write", &[pe, address, random.bits(64)]),
            false => script.line(agent, "read", &[pe, address]),
        }
    }

    /// A message for a peer, which the bench takes.
    fn post(&mut self, random: &mut Random, script: &mut Script) {
        script.line(0, "send", &[1 + random.below(3), random.bits(64), 1, 2, 3]);
    }

    fn access(&mut self, random: &mut Random, script: &mut Script) {
        let by_host = self.stage.gateway && random.chance(10);
        let agent = if by_host {
            self.stage.host()
        } else {
            self.agent(random)
        };
        let pe = if !by_host && random.chance(25) {
            agent as u64
        } else {
            self.target(random)
        };
        let mut arguments = vec![pe, random.below(self.words)];
        let verb = match random.below(10) {
            0..4 => {
                let words = 1 + random.below(4 - arguments[1] % 4);
                arguments.extend((0..words).map(|_| random.bits(64)));
                "write"
            }
            _ if by_host => "read",
            4 => {
                arguments.push(random.bits(64));
                random.pick(&["swap", "swap-cached"])
            }
            _ => random.pick(&READS),
        };
        self.line(script, agent, verb, &arguments);
    }

    fn prefetches(&mut self, random: &mut Random, script: &mut Script) {
        let (agent, count) = (self.agent(random), random.pick(&[1, 2, 5, 16]));
        for _ in 0..count {
            let pe = if random.chance(20) {
                agent as u64
            } else {
                self.target(random)
            };
            self.line(script, agent, "prefetch", &[pe, random.below(self.words)]);
        }
        if count == 16 && self.expected == Expected::Success {
            script.expecting(agent, "prefetch", &[0, 0], Expected::ERROR);
        }
        self.line(
            script,
            agent,
            "write",
            &[
                self.target(random),
                random.below(self.words),
                random.bits(64),
            ],
        );
        (0..count).for_each(|_| self.line(script, agent, "pop", &[]));
    }

    fn count(&mut self, random: &mut Random, script: &mut Script) {
        let (agent, node, which) = (self.agent(random), self.target(random) / 2, random.below(2));
        if random.chance(5) {
            self.line(
                script,
                agent,
                "set-counter",
                &[node, which, random.bits(32)],
            );
        }
        self.line(script, agent, "fetch-inc", &[node, which]);
    }

    fn transfer(&mut self, random: &mut Random, script: &mut Script) {
        let (agent, verb) = (self.agent(random), random.pick(&TRANSFERS));
        let (pe, packets, words) = (
            self.target(random),
            random.pick(&[1, 2, 3, 8, 20]),
            random.pick(&[1, 4]),
        );
        let mut walk = || {
            let (stride, start) = (
                random.below(8),
                random.below(self.words.min(DATA_WORDS / 2)),
            );
            match random.chance(20) {
                true => [
                    start + stride * packets,
                    stride.wrapping_neg() & 0xFFFF_FFFF,
                ],
                false => [start, stride],
            }
        };
        let ([remote, mut step], [local, stride]) = (walk(), walk());
        if matches!(verb, "blt-gather" | "blt-scatter") {
            step = INDEXES + random.below(32);
            for packet in 0..packets {
                let index = self.target(random).wrapping_sub(pe) << 32 | random.below(64);
                self.line(
                    script,
                    agent,
                    "write",
                    &[agent as u64, step + packet, index],
                );
            }
        }
        self.line(
            script,
            agent,
            verb,
            &[pe, remote, step, local, stride, packets, words],
        );
    }

    /// One receiver takes all, so the senders never wait for each other in a circle.
    fn messages(&mut self, random: &mut Random, script: &mut Script) {
        let receiver = self.target(random) as usize % self.doers;
        let flood = self.stage.messages.min(16) + 6;
        let count = if random.chance(15) {
            flood
        } else {
            1 + random.index(3)
        };
        for _ in 0..count {
            let sender = (receiver + 1 + random.index(self.stage.pes - 1)) % self.stage.pes;
            let words = [(); 4].map(|()| random.bits(64));
            script.line(sender, "send", &[&[receiver as u64][..], &words].concat());
        }
        if count == flood {
            script.line(receiver, "idle", &[random.below(1000)]);
        }
        (0..count).for_each(|_| script.line(receiver, "receive", &[]));
    }

    fn housekeeping(&mut self, random: &mut Random, script: &mut Script) {
        let agent = self.agent(random);
        match random.below(8) {
            0 => self.line(script, agent, "flush", &[]),
            1..5 => self.line(script, agent, "fence", &[]),
            _ => self.line(
                script,
                agent,
                "status",
                &[random.index(STATUS_REGISTERS.len()) as u64],
            ),
        }
    }

    /// An absent PE, node or address, or a pop of nothing.
    fn mistake(&mut self, random: &mut Random, script: &mut Script) {
        let (agent, pes) = (self.agent(random), self.stage.pes as u64);
        let (mut pe, mut address) = (self.target(random), random.below(self.words));
        let no_pe = pes < 2048 && random.chance(50);
        if no_pe {
            pe = pes + (random.bits(11) % (2048 - pes));
        } else {
            address = self
                .stage
                .free_words
                .max(random.bits(32) >> random.below(32));
        }
        let (verb, arguments) = match random.below(8) {
            0 => ("write", vec![pe, address, 1]),
            1 => ("swap-cached", vec![pe, address, 1]),
            2 => ("prefetch", vec![pe, address]),
            3 => (
                random.pick(&TRANSFERS[..2]),
                vec![pe, address, 0, 0, 0, 3, 4],
            ),
            4 if no_pe => ("send", vec![pe, 1, 2, 3, 4]),
            5 if no_pe => ("fetch-inc", vec![pe / 2, 0]),
            4 | 5 => ("pop", vec![]),
            _ => (random.pick(&READS), vec![pe, address]),
        };
        script.expecting(agent, verb, &arguments, Expected::ERROR);
    }

    /// What each PE wrote before the barrier is there after it. A eureka then frees the slots.
    fn barrier(&mut self, random: &mut Random, script: &mut Script) {
        let (pes, value, circuit) = (self.stage.pes, random.bits(48), random.below(15));
        let (host, finder) = (self.stage.host(), random.index(pes));
        script.line(host, "mode", &[15, 1]);
        script.sync();
        for pe in 0..pes {
            script.line(
                pe,
                "write",
                &[((pe + 1) % pes) as u64, MAILSLOT, value + pe as u64],
            );
            script.line(pe, "fence", &[]);
            script.line(pe, "barrier", &[circuit]);
            let sent = value + ((pe + pes - 1) % pes) as u64;
            let arguments = [pe as u64, MAILSLOT];
            script.expecting(
                pe,
                random.pick(&READS),
                &arguments,
                Expected::Exactly(sent.into()),
            );
            script.line(pe, "arm", &[15]);
            if pe == finder {
                script.line(pe, "eureka", &[15]);
            }
            script.line(pe, "wait", &[15]);
        }
    }

    /// Flips one bit or two of a word, reads it in every way, and writes it afresh.
    fn wound(&mut self, random: &mut Random, script: &mut Script) {
        let (pe, at) = (self.target(random), WOUNDS + random.below(8));
        script.line(self.agent(random), "write", &[pe, at, random.bits(64)]);
        script.sync();
        for _ in 0..=random.below(2) {
            script.line(self.stage.host(), "flip", &[pe, at, random.below(78)]);
        }
        script.sync();
        let mut any = |agent, verb: &str, arguments: &[u64]| {
            script.expecting(agent, verb, arguments, Expected::Any)
        };
        let other = self.agent(random);
        any(other, random.pick(&READS), &[pe, at]);
        any(pe as usize, random.pick(&READS), &[pe, at]);
        any(other, "prefetch", &[pe, at]);
        any(other, "pop", &[]);
        any(other, "blt-read", &[pe, at - 1, 0, WOUNDS + 16, 0, 1, 4]);
        any(
            pe as usize,
            "blt-write",
            &[other as u64, WOUNDS + 24, 0, at - 2, 0, 1, 4],
        );
        script.sync();
        script.line(other, "write", &[pe, at, 0]);
        script.sync();
    }

    /// Destroys packets in the midst of other traffic, and then clears up.
    fn outage(&mut self, random: &mut Random, script: &mut Script) {
        let (host, pes, node) = (self.stage.host(), self.stage.pes, self.target(random) / 2);
        script.sync();
        script.line(host, "idle", &[random.below(100)]);
        if random.chance(50) {
            script.line(host, "misroute", &[node, self.target(random) / 2]);
        } else {
            script.line(host, "corrupt", &[node]);
        }
        self.expected = Expected::Any;
        for _ in 0..16 {
            let episodes: [Episode; 5] = [
                Self::access,
                Self::access,
                Self::count,
                Self::prefetches,
                Self::transfer,
            ];
            random.pick(&episodes)(self, random, script);
        }
        script.line(host, "idle", &[200]);
        script.line(host, "reroute", &[]);
        script.sync();
        self.line(script, 2 * node as usize, "read", &[2 * node + 1, 0]);
        script.sync();
        for pe in 0..pes {
            self.line(script, pe, "fence", &[]);
            self.line(script, pe, "discard", &[]);
        }
        script.sync();
        self.expected = Expected::Success;
    }

    fn replacement(&mut self, random: &mut Random, script: &mut Script) {
        script.sync();
        script.expecting(
            self.stage.host(),
            "replace",
            &[self.target(random) / 2],
            Expected::Any,
        );
        script.sync();
    }
}

impl Traffic for Workload {
    fn new_batch(&mut self, random: &mut Random) {
        self.targets = random.pick(&[1, 2, 4, self.stage.pes, self.stage.pes]);
        self.first_target = random.index(self.stage.pes);
        self.words = random.pick(&[2, 8, 32, DATA_WORDS]);
        self.favourite = random.index(self.episodes.len().min(6));
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        if random.chance(10) {
            return self.episodes[self.favourite].0(self, random, script);
        }
        let mut draw = random.below(self.episodes.iter().map(|(_, weight)| weight).sum());
        for &(episode, weight) in self.episodes {
            if draw < weight {
                return episode(self, random, script);
            }
            draw -= weight;
        }
    }
}
