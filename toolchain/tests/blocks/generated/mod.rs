//! Random expression trees in random sequential designs, from 1 to 131 bits wide.

mod block;
mod program;
mod tree;

use proptest::test_runner::{Config, RngSeed, TestRunner};
use uncore_toolchain::Engine;

use crate::lockstep::agree_waiving;
use program::Design;

fn check(engine: Engine, cases: u32, designs: impl proptest::strategy::Strategy<Value = Design>) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        max_shrink_iters: if engine == Engine::Jit { 2000 } else { 0 },
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&designs, |design| {
        // Random logic does compare with constants in disguise, and Verilator rightly says so.
        agree_waiving(&["UNSIGNED", "CMPCONST"], engine, 40, || {
            block::bench(&design)
        });
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn single_blocks_agree_on_jit() {
    check(Engine::Jit, 120, program::design(&[], 1..12));
}

#[test]
fn nested_blocks_agree_on_jit() {
    check(Engine::Jit, 15, program::design(&[2, 1], 1..8));
}

/// Enough copies that the engine calls them rather than inlines them, on two levels.
#[test]
fn repeated_blocks_agree_on_jit() {
    check(Engine::Jit, 2, program::design(&[3, 14], 6..10));
}

/// Enough copies that those with alike inputs share a loop.
#[test]
fn many_blocks_agree_on_jit() {
    check(Engine::Jit, 2, program::design(&[300], 2..5));
}

/// Few cases with much in each, since Verilator takes seconds to build anything.
#[test]
#[ignore = "needs Verilator, Icarus and Yosys"]
fn large_designs_agree_on_verilator() {
    check(Engine::Verilator, 3, program::design(&[1], 50..60));
}
