//! Runs one stimulus on several engines and compares all that they output.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use uncore_toolchain::netlist::BigUint;
use uncore_toolchain::prelude::*;
use uncore_toolchain::{Recording, tool};

pub type Random = Xoshiro256PlusPlus;
pub type Stimulus = Box<dyn Fn(&mut Sim, &mut Random)>;

/// Drives an input with random values, with long runs of zeros and ones among them.
pub fn noise<T: Packed>(input: Input<T>) -> Stimulus {
    Box::new(move |sim, random| {
        let words: Vec<u64> = (0..T::BITS.div_ceil(64))
            .map(|_| match random.random_range(0..8) {
                0 => 0,
                1 => u64::MAX,
                2 => random.random_range(0..4),
                _ => random.random(),
            })
            .collect();
        sim.set(input, T::unpack(&words, 0));
    })
}

/// Raises an input in the first cycle, and now and then after it.
pub fn rarely(input: Input<Bit>) -> Stimulus {
    Box::new(move |sim, random| sim.set(input, random.random_ratio(1, 40) || sim.cycle() == 0))
}

fn record<B: Block + 'static>(
    bench: (Wiring<B>, Vec<Stimulus>),
    (engine, tuning_period): (Engine, Option<u64>),
    cycles: usize,
) -> Sim {
    let options = Options {
        engine,
        tuning_period,
        record: true,
        ..Options::default()
    };
    run(bench, &options, cycles)
}

pub fn run<B: Block + 'static>(
    bench: (Wiring<B>, Vec<Stimulus>),
    options: &Options,
    cycles: usize,
) -> Sim {
    let mut sim = bench.0.start(options).unwrap();
    let mut random = Random::seed_from_u64(1);
    for _ in 0..cycles {
        // The compiled engine skips what does not change, so at times little or nothing does.
        let sixteenths = [16, 2, 1, 16, 0][sim.cycle() as usize / 8 % 5];
        for stimulus in &bench.1 {
            if random.random_ratio(sixteenths, 16) {
                stimulus(&mut sim, &mut random);
            }
        }
        sim.tick().unwrap();
    }
    sim
}

fn named_row(sim: &Sim, recording: &Recording, cycle: usize) -> Vec<(String, BigUint)> {
    let name = |port: usize| sim.netlist().top().signals[port].name.clone();
    recording
        .row(cycle)
        .map(|(port, value)| (name(port), value))
        .collect()
}

/// Asserts that `engine` agrees with `rust_hdl`'s own evaluation in every cycle, and for
/// Verilator that the export draws no warning.
pub fn agree<B: Block + 'static>(
    engine: Engine,
    cycles: usize,
    bench: impl Fn() -> (Wiring<B>, Vec<Stimulus>),
) {
    agree_waiving(&[], engine, cycles, bench);
}

/// The same, but for some of Verilator's warnings.
pub fn agree_waiving<B: Block + 'static>(
    warnings: &[&str],
    engine: Engine,
    cycles: usize,
    bench: impl Fn() -> (Wiring<B>, Vec<Stimulus>),
) {
    let [oracle, tested] =
        [Engine::RustHdl, engine].map(|engine| record(bench(), (engine, None), cycles));
    assert_same(&oracle, &tested, engine, cycles);
    if engine == Engine::Jit {
        // Short periods make it switch between its plain and its tuned code all the time.
        for period in [2, 9] {
            assert_same(
                &oracle,
                &record(bench(), (engine, Some(period)), cycles),
                engine,
                cycles,
            );
        }
    }
    if engine == Engine::Verilator {
        let waivers = warnings
            .iter()
            .map(|warning| format!("/* verilator lint_off {warning} */\n"));
        assert_clean(&(waivers.collect::<String>() + &verilog::write(tested.netlist())));
    }
}

fn assert_same(oracle: &Sim, tested: &Sim, engine: Engine, cycles: usize) {
    let [expected, actual] = [oracle, tested].map(|sim| sim.recording().unwrap());
    assert_eq!(actual.cycles(), cycles);
    for cycle in 0..cycles {
        let (expected, actual) = (
            named_row(oracle, expected, cycle),
            named_row(tested, actual, cycle),
        );
        let wrong = expected.iter().zip(&actual).find(|(a, b)| a != b);
        assert!(
            wrong.is_none(),
            "cycle {cycle}: rust-hdl and {engine} give {wrong:x?}\nports: {expected:x?}\n{}",
            verilog::write(tested.netlist())
        );
    }
}

/// Asserts that Verilator, Icarus and Yosys read the text without a word.
pub fn assert_clean(text: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("design.v"), text).unwrap();
    for line in [
        "verilator --lint-only -Wall design.v",
        "verilator --lint-only -Wall -DFORMAL design.v",
        "iverilog -g2005 -Wall -o /dev/null design.v",
        "iverilog -g2012 -Wall -DFORMAL -o /dev/null design.v",
        "yosys -q -p proc -p check design.v",
    ] {
        let mut words = line.split(' ');
        let mut command = tool::command(words.next().unwrap()).unwrap();
        command.args(words).current_dir(folder.path());
        let finished = tool::run(&mut command, std::time::Duration::from_secs(300)).unwrap();
        let quiet = !finished.log.to_lowercase().contains("warning");
        assert!(
            finished.status.success() && quiet,
            "{line}:\n{}\n{text}",
            finished.log
        );
    }
}

/// Makes a test for `jit` and one for `verilator` from a function of the engine.
#[macro_export]
macro_rules! on_engines {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn on_jit() {
                super::$test(uncore_toolchain::Engine::Jit);
            }

            #[test]
            #[ignore = "needs Verilator, Icarus and Yosys"]
            fn on_verilator() {
                super::$test(uncore_toolchain::Engine::Verilator);
            }
        }
    )*};
}
