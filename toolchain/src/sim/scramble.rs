//! Starts a design as silicon does, with noise in all state that has no power-up value.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::netlist::{BigUint, Driver, Netlist, ones};

/// The rest of a larger memory stays zero, and costs nothing.
const MOST_WORDS: usize = 4096;

/// All instances of a module get the same noise.
pub fn scramble(netlist: &mut Netlist, seed: u64) {
    let mut random = SplitMix64::seed_from_u64(seed);
    let mut noise = |width: usize| {
        let digits = (0..width.div_ceil(32)).map(|_| random.next_u32());
        BigUint::new(digits.collect()) & ones(width)
    };
    for module in &mut netlist.modules {
        for signal in &mut module.signals {
            if let Driver::Register(register) = &mut signal.driver {
                (register.initial).get_or_insert_with(|| noise(signal.ty.width()));
            }
        }
        for memory in &mut module.memories {
            let width = module.signals[memory.read_data].width();
            let addresses = 0..MOST_WORDS.min(1 << memory.address_bits);
            (memory.initial)
                .get_or_insert_with(|| addresses.map(|at| (at, noise(width))).collect());
        }
    }
}
