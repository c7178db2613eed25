//! Random traffic of every kind at once.
//!
//! Data lies in pages of 512 words, which share the cache's lines. Each PE writes its index
//! vectors between those pages, so that no race decides where a scatter goes.

mod alone;
mod operations;
mod whole_machine;

use std::collections::HashSet;

use uncore_harness::{Expected, Random, Script, Traffic};

use crate::scenarios::Stage;

const DATA_WORDS: u64 = 512;
/// Where bits are flipped.
const WOUNDS: u64 = 640;
const READS: [&str; 3] = ["read", "read-cached", "read-ahead"];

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
const FOR_ONE_PE: [(Episode, u64); 15] = [
    (Workload::access, 500),
    (Workload::prefetches, 20),
    (Workload::count, 30),
    (Workload::visit, 300),
    (Workload::messages, 20),
    (Workload::housekeeping, 40),
    (Workload::post, 15),
    (Workload::registers, 50),
    (Workload::mistake, 30),
    (Workload::misuse, 40),
    (Workload::pile_up, 12),
    (Workload::renumbering, 20),
    (Workload::damage, 8),
    (Workload::loss, 4),
    (Workload::reset, 2),
];
const FOR_THE_ENGINE: [(Episode, u64); 7] = [
    (Workload::transfer, 100),
    (Workload::visit, 800),
    (Workload::mistake, 20),
    (Workload::renumbering, 20),
    (Workload::damage, 10),
    (Workload::loss, 5),
    (Workload::reset, 3),
];

pub struct Workload {
    stage: Stage,
    episodes: &'static [(Episode, u64)],
    /// The PEs, from the first on, that have all the verbs of those episodes.
    doers: usize,
    /// The batch keeps to this many PEs as targets, and this many words of each.
    targets: usize,
    first_target: usize,
    words: u64,
    /// Two pages that differ in one bit of their address, if memory has them.
    pages: [u64; 2],
    favourite: usize,
    /// The PEs that have had an episode of messages in this batch.
    receivers: HashSet<usize>,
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
            pages: [0; 2],
            favourite: 0,
            receivers: HashSet::new(),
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

    fn address(&self, random: &mut Random) -> u64 {
        random.pick(&self.pages) + random.below(self.words)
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
}

impl Traffic for Workload {
    fn new_batch(&mut self, random: &mut Random) {
        self.targets = random.pick(&[1, 2, 4, self.stage.pes, self.stage.pes]);
        self.receivers.clear();
        self.first_target = random.index(self.stage.pes);
        self.words = random.pick(&[2, 8, 32, DATA_WORDS]);
        let pages = (self.stage.free_words + DATA_WORDS) / 1024;
        let page = random.below(pages);
        let twin = page ^ 1 << random.below(u64::from(pages.next_power_of_two().ilog2()) + 1);
        self.pages = [page, if twin < pages { twin } else { page }].map(|page| 1024 * page);
        self.favourite = random.index(self.episodes.len() / 2 + 1);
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
