//! Episodes of a few agents, which overlap freely.

use uncore_harness::{Expected, Random, Script};

use super::{DATA_WORDS, READS, Workload};
use crate::verbs::STATUS_REGISTERS;

const INDEXES: u64 = 512;
const TRANSFERS: [&str; 4] = ["blt-read", "blt-write", "blt-gather", "blt-scatter"];

impl Workload {
    pub(super) fn access(&mut self, random: &mut Random, script: &mut Script) {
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
        let mut arguments = vec![pe, self.address(random)];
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

    pub(super) fn prefetches(&mut self, random: &mut Random, script: &mut Script) {
        let (agent, count) = (self.agent(random), random.pick(&[1, 2, 5, 16]));
        for _ in 0..count {
            let pe = if random.chance(20) {
                agent as u64
            } else {
                self.target(random)
            };
            self.line(script, agent, "prefetch", &[pe, self.address(random)]);
        }
        if count == 16 && self.expected == Expected::Success {
            script.expecting(agent, "prefetch", &[0, 0], Expected::ERROR);
        }
        self.line(
            script,
            agent,
            "write",
            &[self.target(random), self.address(random), random.bits(64)],
        );
        (0..count).for_each(|_| self.line(script, agent, "pop", &[]));
    }

    pub(super) fn count(&mut self, random: &mut Random, script: &mut Script) {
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

    pub(super) fn transfer(&mut self, random: &mut Random, script: &mut Script) {
        let (agent, verb) = (self.agent(random), random.pick(&TRANSFERS));
        let (pe, packets, words) = (
            self.target(random),
            random.pick(&[1, 2, 3, 8, 20]),
            random.pick(&[1, 4]),
        );
        let mut walk = || {
            let (stride, start) = (
                random.below(8),
                random.pick(&self.pages) + random.below(self.words.min(DATA_WORDS / 2)),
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
            let page =
                Some(random.pick(&self.pages)).filter(|page| page + 1024 <= self.stage.free_words);
            step = page.unwrap_or(0) + INDEXES + random.below(32);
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

    /// One receiver takes all, so the senders never wait for each other in a circle. They could if
    /// it took a later episode's messages for an earlier one's, which a `sync` prevents.
    pub(super) fn messages(&mut self, random: &mut Random, script: &mut Script) {
        let receiver = self.target(random) as usize % self.doers;
        if self.doers > 1 && !self.receivers.insert(receiver) {
            script.sync();
        }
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

    pub(super) fn housekeeping(&mut self, random: &mut Random, script: &mut Script) {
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
    pub(super) fn mistake(&mut self, random: &mut Random, script: &mut Script) {
        let (agent, pes) = (self.agent(random), self.stage.pes as u64);
        let (mut pe, mut address) = (self.target(random), self.address(random));
        let no_pe = pes < 2048 && random.chance(50);
        if no_pe {
            pe = pes + (random.bits(11) % (2048 - pes));
        } else {
            address = self
                .stage
                .free_words
                .max(random.bits(32) >> random.below(32));
        }
        let kind = match self.doers {
            doers if doers == self.stage.pes => random.below(8),
            1 => random.pick(&[0, 1, 2, 4, 5, 6, 7]),
            _ => 3,
        };
        let (verb, arguments) = match kind {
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
}
