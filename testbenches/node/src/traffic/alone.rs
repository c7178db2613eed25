//! Episodes for a block alone, whose bench plays the other PEs.

use uncore_harness::{Expected, Random, Script};
use uncore_node::Register;

use super::{Episode, READS, WOUNDS, Workload};
use crate::blocks::is_misuse;

impl Workload {
    pub(super) fn visit(&mut self, random: &mut Random, script: &mut Script) {
        let agent = random.index(self.stage.pes);
        let (pe, address) = (self.target(random), self.address(random));
        match random.chance(50) {
            true => self.line(script, agent, "write", &[pe, address, random.bits(64)]),
            false => self.line(script, agent, "read", &[pe, address]),
        }
    }

    pub(super) fn post(&mut self, random: &mut Random, script: &mut Script) {
        let (peer, words) = (1 + random.below(3), [(); 4].map(|()| random.bits(64)));
        script.line(0, "send", &[&[peer][..], &words].concat());
        script.line(peer as usize, "receive", &[]);
    }

    /// Any register, in any state of the engine and the barrier.
    pub(super) fn registers(&mut self, random: &mut Random, script: &mut Script) {
        let mut any = |verb, arguments: &[u64]| script.expecting(0, verb, arguments, Expected::Any);
        let (first, codes) = (Register::BltResult as u64, Register::Bypass as u64 + 1);
        any(
            "surround",
            &[random.pick(&[0, 1, 2, 2, 3, 4, 5]), random.bits(64)],
        );
        any("interrupts", &[]);
        any("get", &[first + random.below(codes - first)]);
        any("set", &[random.below(codes), random.bits(32)]);
        any("set", &[Register::Barrier as u64, random.bits(20)]);
    }

    /// Reads by every client pile up in memory.
    pub(super) fn pile_up(&mut self, random: &mut Random, script: &mut Script) {
        script.sync();
        script.line(self.stage.host(), "lag", &[40]);
        script.line(0, "read-ahead", &[0, self.address(random)]);
        for peer in 1..self.stage.pes {
            script.line(peer, "idle", &[random.below(16)]);
            script.line(peer, "read", &[0, self.address(random)]);
        }
    }

    pub(super) fn misuse(&mut self, random: &mut Random, script: &mut Script) {
        let (function, power) = (
            random.pick(&[0, 1, 2, 3, 4, 5, 6, 6, 7, 7]),
            1 << random.below(32),
        );
        let address = random.pick(&[0, 0, 1, 2, 3, power]);
        let arguments = [
            random.pick(&[0, 1, 2, 2]),
            function,
            address,
            random.pick(&[1, 2, 3, 4, 5, 9, 12]),
        ];
        if is_misuse(arguments) {
            script.expecting(0, "misuse", &arguments, Expected::ERROR);
        }
    }

    /// The engine adds to PE numbers, so for it the lowest bits stay as they are.
    pub(super) fn renumbering(&mut self, random: &mut Random, script: &mut Script) {
        let (host, kept) = (self.stage.host(), if self.doers > 1 { 3 } else { 0 });
        script.line(host, "naming", &[random.below(2)]);
        if random.chance(30) {
            script.line(host, "renumber", &[(); 2].map(|()| random.bits(11) & !kept));
        }
    }

    /// A word that cannot be corrected, or can, is used in each way that the block has.
    pub(super) fn damage(&mut self, random: &mut Random, script: &mut Script) {
        let (pe, at) = (random.pick(&[0, 0, 2]), WOUNDS + 4 + random.below(4));
        script.sync();
        for bit in 0..random.pick(&[1, 2, 2]) {
            script.line(self.stage.host(), "flip", &[pe, at, bit]);
        }
        script.sync();
        let mut any = |verb, arguments: &[u64]| script.expecting(0, verb, arguments, Expected::Any);
        if self.doers > 1 {
            any("blt-read", &[pe, at - 1, 0, WOUNDS + 16, 0, 2, 4]);
            any("blt-write", &[3, WOUNDS + 24, 0, at - 2, 0, 2, 4]);
            any("blt-gather", &[3, 0, at, WOUNDS + 32, 0, 1, 1]);
        } else {
            any("read-ahead", &[pe, WOUNDS + random.below(8)]);
            any(random.pick(&READS), &[pe, at]);
            any("read-cached", &[pe, at]);
            any("prefetch", &[pe, at]);
            any("pop", &[]);
        }
        script.line(0, "write", &[pe, at, 0]);
        script.sync();
    }

    /// What any of the block's usual verbs may be cut short by.
    fn exposed(&mut self, random: &mut Random, script: &mut Script) {
        let episodes: &[Episode] = match self.doers {
            1 => &[Self::access, Self::access, Self::count, Self::prefetches],
            _ => &[Self::transfer],
        };
        self.expected = Expected::Any;
        (0..3).for_each(|_| random.pick(episodes)(self, random, script));
        self.expected = Expected::Success;
    }

    /// A request is destroyed, and the rest are held.
    pub(super) fn loss(&mut self, random: &mut Random, script: &mut Script) {
        script.sync();
        script.line(self.stage.host(), "corrupt", &[0]);
        script.sync();
        self.exposed(random, script);
        script.sync();
        script.expecting(0, "read", &[2, 0], Expected::Any);
        if self.doers == 1 {
            script.expecting(0, "fence", &[], Expected::Any);
            script.expecting(0, "receive", &[], Expected::ERROR);
        }
        script.sync();
    }

    /// A reset in the midst of work, and another to clear up what began after it.
    pub(super) fn reset(&mut self, random: &mut Random, script: &mut Script) {
        let host = self.stage.host();
        script.sync();
        self.exposed(random, script);
        if self.doers == 1 {
            script.expecting(1, "send", &[0, 1, 2, 3, 4], Expected::Any);
        }
        script.line(host, "idle", &[random.below(150)]);
        for _ in 0..2 {
            script.line(host, "reset", &[]);
            script.sync();
        }
    }
}
