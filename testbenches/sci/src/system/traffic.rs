//! Coherent accesses, with block transfers, damaged packets, and a look at every list at rest.

use uncore_coherence_bench::{Accesses, Layout};
use uncore_harness::{Random, Script, Traffic};
use uncore_sci::Shape;

use super::blocks::BLOCK_SPACE;

pub struct NumaqTraffic {
    layout: Layout,
    accesses: Accesses,
    /// The lines of the batch before.
    unchecked: Vec<(u64, u64)>,
    block_percent: u64,
    damage_percent: u64,
    block_base: u64,
}

impl NumaqTraffic {
    pub fn new(shape: Shape) -> Self {
        let layout = Layout(shape.quad());
        Self {
            layout,
            accesses: Accesses::new(layout, layout.line_bytes() << shape.directory.remote_bits),
            unchecked: Vec::new(),
            block_percent: 0,
            damage_percent: 0,
            block_base: 0,
        }
    }

    fn block(&self, random: &mut Random, script: &mut Script) {
        let (processor, bytes) = (self.accesses.processor(random), random.pick(&[16, 64, 256]));
        let node = random.pick(self.accesses.lines()).0;
        let offset = (self.block_base + 4 * random.below(32)).min(BLOCK_SPACE - bytes);
        if random.chance(50) {
            script.line(processor, "block-read", &[node, offset, bytes]);
        } else {
            let words = (0..bytes / 4).map(|_| random.bits(32));
            let arguments: Vec<u64> = [node, offset].into_iter().chain(words).collect();
            script.line(processor, "block-write", &arguments);
        }
    }
}

impl Traffic for NumaqTraffic {
    fn new_batch(&mut self, random: &mut Random) {
        self.unchecked = self.accesses.lines().to_vec();
        self.accesses.new_batch(random);
        self.block_percent = random.pick(&[0, 0, 1, 8]);
        self.damage_percent = random.pick(&[0, 2, 5]);
        self.block_base = random.bits(14) * 4;
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let host = self.layout.host();
        if !self.unchecked.is_empty() {
            for (home, offset) in self.unchecked.drain(..) {
                script.line(host, "sharers", &[home, offset]);
            }
            script.sync();
        } else if random.chance(self.damage_percent) {
            // The CRC is sure to catch up to three single bits in a packet.
            let mask = 1 << random.below(20).min(16);
            script.line(host, "idle", &[random.below(300)]);
            script.line(
                host,
                "damage",
                &[self.accesses.node(random), random.below(60), mask],
            );
        } else if random.chance(self.block_percent) {
            self.block(random, script);
        } else {
            self.accesses.episode(random, script);
        }
    }
}
