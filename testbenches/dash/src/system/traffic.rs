//! Coherent accesses, and a look at every line's entries at rest.

use uncore_coherence_bench::{Accesses, Layout};
use uncore_dash::Shape;
use uncore_harness::{Random, Script, Traffic};

pub struct DashTraffic {
    host: usize,
    accesses: Accesses,
    /// The lines of the batch before.
    unchecked: Vec<(u64, u64)>,
}

impl DashTraffic {
    pub fn new(shape: Shape) -> Self {
        let layout = Layout(shape.quad());
        Self {
            host: layout.host(),
            accesses: Accesses::new(layout, layout.line_bytes() << shape.directory.remote_bits),
            unchecked: Vec::new(),
        }
    }
}

impl Traffic for DashTraffic {
    fn new_batch(&mut self, random: &mut Random) {
        self.unchecked = self.accesses.lines().to_vec();
        self.accesses.new_batch(random);
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        if self.unchecked.is_empty() {
            return self.accesses.episode(random, script);
        }
        for (home, offset) in self.unchecked.drain(..) {
            script.line(self.host, "sharers", &[home, offset]);
        }
        script.sync();
    }
}
