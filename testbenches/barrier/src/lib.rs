//! The designs of the barrier family, and their testbenches.

mod network;
mod pe_model;
mod point;
mod registers;

use uncore_barrier::{BarrierSoak, TreeShape};
use uncore_harness::{Design, Parameter, Params};

pub use network::{Ports, verbs};
pub use point::point;
pub use registers::registers;

pub fn barrier() -> Design {
    let summary = "The Cray T3D's barrier and eureka network, with 16 circuits";
    Design::system("barrier", summary, network::NetworkTestbench)
        .parameter(pes())
        .parameter(radix())
        .corners(&["pes=1", "pes=2", "pes=3", "pes=5", "pes=7", "pes=6 radix=4"])
        .corners(&["pes=17 radix=4", "pes=9 radix=8", "pes=18", "pes=100"])
        .quick_proofs(&["pes=2"])
        .long_proofs(&["pes=1", "pes=3", "pes=3 radix=4"])
}

pub fn barrier_soak() -> Design {
    let build = |params: &Params| {
        BarrierSoak::new(shape(params), params.number("seed"), params.number("load"))
    };
    Design::soak(&barrier(), build, |b| &mut b.clock, |b| &mut b.reset).corners(&[
        "pes=1",
        "pes=7",
        "pes=18 radix=4",
    ])
}

fn pes() -> Parameter {
    Parameter::number("pes", 8, 1..=2048, "processing elements")
}

fn radix() -> Parameter {
    Parameter::one_of("radix", 2, &[2, 4, 8], "inputs of each AND gate")
}

fn shape(params: &Params) -> TreeShape {
    TreeShape::new(params.count("pes"), params.count("radix")).expect("the parameters are legal")
}

/// The height of the lowest gate of a full tree above PEs `first` to `last`. The models count
/// it for themselves, so that they can catch the design's own count.
fn height(first: usize, last: usize, radix: usize) -> u64 {
    let digits = (first ^ last).checked_ilog(radix).unwrap_or(0);
    u64::from(digits) + 1
}

fn settle_cycles(params: &Params) -> u64 {
    2 * height(0, params.count("pes") - 1, params.count("radix")) + 2
}

/// The circuits whose bits are set in `word`.
fn circuits_in(word: u16) -> impl Iterator<Item = usize> {
    let rest = |word: &u16| Some(word & word.wrapping_sub(1));
    let words = std::iter::successors(Some(word), rest).take_while(|&word| word != 0);
    words.map(|word| word.trailing_zeros() as usize)
}
