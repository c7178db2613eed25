//! Where the threads and the locations of each run are.
//!
//! Every run takes words that no run has used, so they are still zero and nothing needs clearing.
//! Mostly they are the next words of the same lines, which the caches hold as the last run left
//! them.

use uncore_coherence::OFFSET;
use uncore_coherence_bench::Layout;
use uncore_harness::Random;

/// The words that every home has, and that every reset clears.
const WORDS: u64 = 1 << 14;
/// The percent chances, in each run, that the threads move and that a location does.
const THREADS_MOVE: u64 = 12;
const LOCATION_MOVES: u64 = 6;
/// The percent chances that a thread goes to another's node, that a line's home is a thread's
/// node, and that a location goes to another's line.
const NEIGHBOURS: u64 = 30;
const NEAR_HOME: u64 = 60;
const FALSE_SHARING: u64 = 10;

pub struct Placement {
    layout: Layout,
    /// Each thread's processor, and each location's word.
    pub processors: Vec<usize>,
    pub addresses: Vec<u64>,
    /// For each location, the next unused word of the line that it draws on.
    cursors: Vec<u64>,
    /// The words of each home that have been given out.
    used: Vec<u64>,
}

impl Placement {
    pub fn new(layout: Layout, threads: usize, locations: usize, random: &mut Random) -> Self {
        let mut placement = Self {
            layout,
            processors: vec![0; threads],
            addresses: vec![0; locations],
            cursors: vec![0; locations],
            used: vec![0; layout.0.homes],
        };
        placement.seat(random);
        placement
    }

    /// Moves on to the next run, unless a home may run out of unused words.
    pub fn advance(&mut self, random: &mut Random) -> bool {
        let line = 1 << self.layout.0.line_bits;
        if (self.used.iter()).any(|used| used + line * self.cursors.len() as u64 > WORDS) {
            return false;
        }
        if random.chance(THREADS_MOVE) {
            self.seat(random);
        }
        for location in 0..self.addresses.len() {
            let owner = match random.chance(FALSE_SHARING) {
                true => random.index(self.cursors.len()),
                false => location,
            };
            if self.cursors[owner].is_multiple_of(line) || random.chance(LOCATION_MOVES) {
                let home = self.node(NEAR_HOME, self.processors.len(), random);
                let number = (self.layout.0.first_home + home) as u64;
                self.cursors[owner] = number << OFFSET | self.used[home];
                self.used[home] += line;
            }
            self.addresses[location] = self.cursors[owner];
            self.cursors[owner] += 1;
        }
        true
    }

    fn seat(&mut self, random: &mut Random) {
        let cpus = self.layout.0.cpus;
        for thread in 0..self.processors.len() {
            self.processors[thread] = loop {
                let processor = self.node(NEIGHBOURS, thread, random) * cpus + random.index(cpus);
                if !self.processors[..thread].contains(&processor) {
                    break processor;
                }
            };
        }
    }

    /// By `percent` chance the node of one of the first `threads`, and otherwise any.
    fn node(&self, percent: u64, threads: usize, random: &mut Random) -> usize {
        match threads > 0 && random.chance(percent) {
            true => random.pick(&self.processors[..threads]) / self.layout.0.cpus,
            false => random.index(self.layout.0.homes),
        }
    }
}
