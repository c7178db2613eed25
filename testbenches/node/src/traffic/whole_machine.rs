//! Episodes that involve the host, and need the machine at rest at some point.

use uncore_harness::{Expected, Random, Script};

use super::{Episode, READS, WOUNDS, Workload};

/// Where a PE leaves a word for its neighbour before a barrier.
const MAILSLOT: u64 = 600;

impl Workload {
    /// What each PE wrote before the barrier is there after it. A eureka then frees the slots.
    pub(super) fn barrier(&mut self, random: &mut Random, script: &mut Script) {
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
    pub(super) fn wound(&mut self, random: &mut Random, script: &mut Script) {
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
    pub(super) fn outage(&mut self, random: &mut Random, script: &mut Script) {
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

    pub(super) fn replacement(&mut self, random: &mut Random, script: &mut Script) {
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
