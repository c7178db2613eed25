//! Times a soak design on the engines and on a plain Verilator build, in one run.

mod baseline;

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use baseline::Baseline;
use serde::Serialize;
use uncore_harness::{Design, Length, Params, Stimulus};
use uncore_toolchain::{Engine, Options};

/// The simulators take turns this often, and each is given its best time.
const ROUNDS: usize = 3;
/// How long Verilator runs in each round, unless the cycles are given.
const ROUND: Duration = Duration::from_secs(1);
/// The `rust-hdl` engine gets this fraction of the cycles.
const RUST_HDL_SHARE: u64 = 2000;
/// Enough to leave reset and complete some operations.
const FEWEST_CYCLES: u64 = 200;

#[derive(Serialize)]
pub struct Comparison {
    pub cycles: u64,
    pub jit: Figures,
    pub verilator: Figures,
    /// The thread count at which Verilator was fastest.
    pub verilator_threads: usize,
    pub rust_hdl: Figures,
    /// `jit`'s rate over Verilator's.
    pub ratio: f64,
    /// Whether all runs of `jit` and Verilator ended with the same outputs.
    pub outputs_agree: bool,
}

#[derive(Serialize)]
pub struct Figures {
    pub cycles_per_second: f64,
    pub build_seconds: f64,
}

#[derive(Clone, Copy)]
struct Run {
    build: Duration,
    time: Duration,
    /// `completed`, `errors` and `signature`.
    outputs: [u64; 3],
}

impl Run {
    fn figures(self, cycles: u64) -> Figures {
        Figures {
            cycles_per_second: cycles as f64 / self.time.as_secs_f64(),
            build_seconds: self.build.as_secs_f64(),
        }
    }
}

fn simulate(design: &Design, params: &Params, engine: Engine, cycles: u64) -> Result<Run> {
    let (seed, length) = (params.number("seed"), Length::Cycles(cycles));
    let options = Options {
        engine,
        ..Options::default()
    };
    let mut outcome = design.run(params, Stimulus::Random { seed, length }, &options)?;
    if let Some(failure) = outcome.failure {
        bail!("{} failed on {engine} in {failure}", design.name);
    }
    let outputs = outcome.sim.outputs();
    let output = |name: &str| {
        let found = outputs.iter().find(|(port, _)| port == name);
        found
            .map(|(_, value)| *value)
            .ok_or_else(|| anyhow!("there is no output `{name}`"))
    };
    Ok(Run {
        build: outcome.build_time,
        time: outcome.run_time,
        outputs: [
            output("completed")?,
            output("errors")?,
            output("signature")?,
        ],
    })
}

/// Compares the simulators on a soak design. Verilator is tried on 1 to `threads` threads.
pub fn compare(
    design: &Design,
    params: &Params,
    threads: usize,
    cycles: Option<u64>,
) -> Result<Comparison> {
    let netlist = design.netlist(params, &design.top_module())?;
    let mut trials = Vec::new();
    for threads in 1..=threads {
        let baseline = Baseline::build(&netlist, threads)?;
        let mut tried = FEWEST_CYCLES;
        let rate = loop {
            let run = baseline.run(tried)?;
            if run.time > ROUND / 10 {
                break run.figures(tried).cycles_per_second;
            }
            tried *= 4;
        };
        trials.push((rate, threads, baseline));
    }
    let fastest = trials.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    let (rate, verilator_threads, baseline) =
        fastest.ok_or_else(|| anyhow!("Verilator needs a thread"))?;
    let cycles = cycles
        .unwrap_or((rate * ROUND.as_secs_f64()) as u64)
        .max(FEWEST_CYCLES);

    let mut runs: [Vec<Run>; 2] = Default::default();
    for _ in 0..ROUNDS {
        runs[0].push(simulate(design, params, Engine::Jit, cycles)?);
        runs[1].push(baseline.run(cycles)?);
    }
    let outputs_agree = runs
        .iter()
        .flatten()
        .all(|run| run.outputs == runs[0][0].outputs);
    let best = |runs: Vec<Run>| {
        runs.into_iter()
            .min_by_key(|run| run.time)
            .expect("there are rounds")
    };
    let [jit, verilator] = runs.map(|runs| best(runs).figures(cycles));
    let few = (cycles / RUST_HDL_SHARE).max(FEWEST_CYCLES);
    Ok(Comparison {
        cycles,
        ratio: jit.cycles_per_second / verilator.cycles_per_second,
        jit,
        verilator,
        verilator_threads,
        rust_hdl: simulate(design, params, Engine::RustHdl, few)?.figures(few),
        outputs_agree,
    })
}
