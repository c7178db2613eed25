//! Accesses to lines that differ in one bit, among recalls, resets and absent addresses.

use uncore_coherence::HOME;
use uncore_harness::{Expected, Random, Script, Traffic};

use crate::{Accesses, Layout};

pub struct QuadTraffic {
    layout: Layout,
    accesses: Accesses,
    recall_percent: u64,
}

impl QuadTraffic {
    pub fn new(layout: Layout) -> Self {
        let mut accesses = Accesses::new(layout, layout.line_bytes() << layout.0.index_bits);
        accesses.all = layout.0.cpus;
        Self {
            layout,
            accesses,
            recall_percent: 0,
        }
    }

    /// One bit away from an address that exists, and mostly in the same place of a cache.
    fn neighbour(&self, (home, offset): (u64, u64), random: &mut Random) -> (u64, u64) {
        let bits = self.layout.line_bytes().ilog2()..self.layout.memory_bytes().ilog2();
        match random.chance(25) {
            true => (self.accesses.node(random), offset),
            false => (home, offset ^ 1 << random.pick(&Vec::from_iter(bits))),
        }
    }
}

impl Traffic for QuadTraffic {
    fn new_batch(&mut self, random: &mut Random) {
        self.accesses.new_batch(random);
        self.recall_percent = random.pick(&[2, 10, 25]);
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let (host, (home, line)) = (self.layout.0.cpus, random.pick(self.accesses.lines()));
        let offset = line + 4 * random.below(self.layout.line_bytes() / 4);
        if random.chance(5) {
            // The lines drift, so that a short run compares every bit of the tags.
            let (near, lines) = (
                self.neighbour((home, line), random),
                &mut self.accesses.lines,
            );
            match lines.len() {
                1 => lines.push(near),
                count => lines[random.index(count)] = near,
            }
        } else if random.chance(2) {
            let elsewhere = home ^ 1 << random.index(HOME);
            if !self.layout.nodes().contains(&elsewhere) {
                let (cpu, verb) = (random.index(host), random.pick(&["write", "swap"]));
                script.expecting(cpu, verb, &[elsewhere, offset, 1], Expected::ERROR);
            }
        } else if random.below(400) == 0 {
            script.sync();
            script.line(host, "reset", &[]);
            script.sync();
        } else if random.chance(self.recall_percent) {
            script.line(host, "idle", &[random.below(60)]);
            match random.chance(50) {
                true => script.line(host, "share", &[home, offset]),
                false => script.line(host, "replace", &[home, offset, random.bits(32)]),
            }
        } else {
            self.accesses.episode(random, script);
        }
    }
}
