//! Random accesses to a few lines, chosen to collide in every cache.

use uncore_harness::{Expected, Random, Script, Traffic};

use crate::Layout;

/// The shares of `read`, `write`, `swap`, `evict` and `fence`.
const MIXES: [[u64; 5]; 5] = [
    [8, 4, 1, 2, 1],
    [8, 1, 0, 6, 0],
    [1, 4, 4, 0, 1],
    [30, 1, 1, 0, 0],
    [3, 3, 1, 4, 0],
];
const VERBS: [&str; 5] = ["read", "write", "swap", "evict", "fence"];

pub struct Accesses {
    layout: Layout,
    /// Lines this many bytes apart share a place in the largest cache.
    stride: u64,
    pub(crate) lines: Vec<(u64, u64)>,
    /// The processors that there are, and those of this batch.
    pub(crate) all: usize,
    processors: Vec<usize>,
    mix: [u64; 5],
    words: u64,
    longest_pause: u64,
}

impl Accesses {
    pub fn new(layout: Layout, stride: u64) -> Self {
        Self {
            layout,
            stride,
            lines: Vec::new(),
            all: layout.processors(),
            processors: Vec::new(),
            mix: MIXES[0],
            words: 1,
            longest_pause: 0,
        }
    }

    /// The homes and offsets of this batch's lines.
    pub fn lines(&self) -> &[(u64, u64)] {
        &self.lines
    }

    pub fn processor(&self, random: &mut Random) -> usize {
        random.pick(&self.processors)
    }

    pub fn node(&self, random: &mut Random) -> u64 {
        self.layout.nodes().start() + random.below(self.layout.0.homes as u64)
    }
}

impl Traffic for Accesses {
    fn new_batch(&mut self, random: &mut Random) {
        let (line, memory) = (self.layout.line_bytes(), self.layout.memory_bytes());
        // Mostly the same few lines, so that a batch finds what earlier ones left.
        let span = random.pick(&[line, 2 * line, memory]);
        let base = random.below(span / line) * line;
        let count = random.pick(&[1, 1, 2, 3, 6]);
        let lines = (0..count).map(|_| {
            let step = random.pick(&[line, self.stride, memory / 2]);
            (self.node(random), (base + step * random.below(3)) % memory)
        });
        self.lines = lines.collect();
        let all = self.all;
        self.processors = match random.pick(&[2, 5, 12, 12, all]) {
            few if few < all => (0..few).map(|_| random.index(all)).collect(),
            _ => (0..all).collect(),
        };
        self.mix = random.pick(&MIXES);
        self.words = random.pick(&[1, 2, line / 4]);
        self.longest_pause = random.pick(&[0, 0, 8, 100, 400]);
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let processor = self.processor(random);
        if self.longest_pause > 0 && random.chance(30) {
            script.line(processor, "idle", &[random.below(self.longest_pause)]);
        }
        let (home, line) = random.pick(&self.lines);
        let offset = line + 4 * random.below(self.words);
        let memory = self.layout.memory_bytes();
        if memory < 1 << 32 && random.below(300) == 0 {
            let beyond = offset | memory << random.below(u64::from(32 - memory.ilog2()));
            return script.expecting(processor, "swap", &[home, beyond, 1], Expected::ERROR);
        }
        let mut draw = random.below(self.mix.iter().sum());
        let chosen = self.mix.iter().position(|&share| {
            let hit = draw < share;
            draw = draw.saturating_sub(share);
            hit
        });
        match VERBS[chosen.expect("the draw is below the sum")] {
            "fence" => script.line(processor, "fence", &[]),
            verb @ ("read" | "evict") => script.line(processor, verb, &[home, offset]),
            verb => script.line(processor, verb, &[home, offset, random.bits(32)]),
        }
    }
}
