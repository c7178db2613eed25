//! Times a soak design on the engines and on a plain Verilator build, in one run.

mod baseline;
mod ours;
mod process;
pub mod summary;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use baseline::Baseline;
use ours::Ours;
use serde::Serialize;
use uncore_harness::{Design, Params};
use uncore_toolchain::Engine;
use uncore_toolchain::netlist::Hierarchy;

/// The simulators take turns this often, and each is given its best time.
const ROUNDS: usize = 3;
/// How long Verilator runs in each round, unless the cycles are given: long enough that `jit`'s
/// tuning is a small part of its time, and with a wave short enough for a file of a gigabyte.
const ROUND: Duration = Duration::from_secs(5);
const ROUND_WITH_WAVE: Duration = Duration::from_secs(1);
/// A run of this length tells a rough rate.
const GLANCE: Duration = Duration::from_millis(100);
/// The `rust-hdl` engine runs for this many cycles, over the design's instances.
const RUST_HDL_WORK: u64 = 100_000;
/// Enough to clear the memories and then complete some operations.
const FEWEST_CYCLES: u64 = 5000;
/// Growth is timed over this many cycles, after as many in which `jit` has tuned its code.
const GROWTH_CYCLES: u64 = 50_000;

pub struct Plan {
    /// The `uncore` command.
    pub program: PathBuf,
    /// Verilator is tried on each of these numbers of threads for which there are cores.
    pub threads: RangeInclusive<usize>,
    pub cycles: Option<u64>,
    /// Whether to compare runs that write a full wave too.
    pub waves: bool,
    /// Whether Verilator's models come from the cache folder, and stay there.
    pub keeps_models: bool,
}

#[derive(Serialize)]
pub struct Comparison {
    /// The instances of blocks in the design, as a measure of its size.
    pub instances: usize,
    #[serde(flatten)]
    pub plain: Race,
    pub with_wave: Option<Race>,
    /// The thread count at which Verilator was fastest.
    pub verilator_threads: usize,
    pub rust_hdl: Figures,
}

#[derive(Serialize)]
pub struct Race {
    pub cycles: u64,
    pub jit: Figures,
    pub verilator: Figures,
    /// `jit`'s rate over Verilator's.
    pub ratio: f64,
    /// Whether all runs ended with the same outputs.
    pub outputs_agree: bool,
}

#[derive(Serialize)]
pub struct Figures {
    pub cycles_per_second: f64,
    /// All of the command's time but its cycles: starting, building and ending.
    pub build_seconds: f64,
    /// Of the simulator; Verilator's compilers are not counted.
    pub peak_bytes: Option<u64>,
}

trait Simulator {
    fn run(&self, cycles: u64, wave: Option<&Path>) -> Result<Run>;
}

#[derive(Clone, Copy)]
struct Run {
    /// From the command to its end, with the build.
    whole: Duration,
    /// Of the cycles alone.
    time: Duration,
    peak_bytes: Option<u64>,
    /// `completed`, `errors` and `signature`.
    outputs: [u64; 3],
}

fn best_of(runs: &[Run], cycles: u64) -> Figures {
    let least = |time: fn(&Run) -> Duration| {
        runs.iter()
            .map(time)
            .min()
            .unwrap_or_default()
            .as_secs_f64()
    };
    Figures {
        cycles_per_second: cycles as f64 / least(|run| run.time),
        build_seconds: least(|run| run.whole.saturating_sub(run.time)),
        peak_bytes: runs.iter().filter_map(|run| run.peak_bytes).max(),
    }
}

/// Cycles a second, from a run that is just long enough to tell.
fn rough_rate(simulator: &dyn Simulator, wave: Option<&Path>) -> Result<f64> {
    let mut cycles = 200;
    loop {
        let run = simulator.run(cycles, wave)?;
        if run.time > GLANCE {
            return Ok(best_of(&[run], cycles).cycles_per_second);
        }
        cycles *= 4;
    }
}

fn race(jit: &Ours, baseline: &Baseline, cycles: Option<u64>, wave: Option<&Path>) -> Result<Race> {
    let round = wave.map_or(ROUND, |_| ROUND_WITH_WAVE);
    let cycles = match cycles {
        Some(cycles) => cycles.max(1),
        None => ((rough_rate(baseline, wave)? * round.as_secs_f64()) as u64).max(FEWEST_CYCLES),
    };
    let mut runs: [Vec<Run>; 2] = Default::default();
    for _ in 0..ROUNDS {
        for (runs, simulator) in runs.iter_mut().zip([jit as &dyn Simulator, baseline]) {
            runs.push(process::on_cores(baseline.threads, || {
                simulator.run(cycles, wave)
            })?);
            // Else the next run would pay for freeing it.
            wave.map(std::fs::remove_file).transpose()?;
        }
    }
    let [jit, verilator] = runs.each_ref().map(|runs| best_of(runs, cycles));
    Ok(Race {
        cycles,
        ratio: jit.cycles_per_second / verilator.cycles_per_second,
        jit,
        verilator,
        outputs_agree: runs
            .iter()
            .flatten()
            .all(|run| run.outputs == runs[0][0].outputs),
    })
}

/// The race in which Verilator was fastest, and its threads in it. Each count gets a whole race,
/// since its speed on several threads comes and goes.
fn hardest_race(jit: &Ours, design: &Hierarchy, plan: &Plan) -> Result<(Race, usize)> {
    let mut races = Vec::new();
    let cores = std::thread::available_parallelism()?.get();
    for threads in plan.threads.clone().take_while(|&threads| threads <= cores) {
        let baseline = Baseline::build(design, threads, false, plan)?;
        races.push((race(jit, &baseline, plan.cycles, None)?, threads));
    }
    let agree = races.iter().all(|(race, _)| race.outputs_agree);
    let rate = |(race, _): &(Race, usize)| race.verilator.cycles_per_second;
    let hardest = races.into_iter().max_by(|a, b| rate(a).total_cmp(&rate(b)));
    let too_many = || format!("there are {cores} cores; ask for no more threads than that");
    let (mut race, threads) = hardest.with_context(too_many)?;
    race.outputs_agree = agree;
    Ok((race, threads))
}

/// Compares the simulators on a soak design.
pub fn compare(design: &Design, params: &Params, plan: &Plan) -> Result<Comparison> {
    let whole = Hierarchy::new(design.netlist(params, &design.top_module())?);
    let ours = |engine| Ours {
        program: &plan.program,
        design,
        params,
        engine,
    };
    let (plain, threads) = hardest_race(&ours(Engine::Jit), &whole, plan)?;
    let with_wave = plan.waves.then(|| {
        let (folder, tracing) = (
            tempfile::tempdir()?,
            Baseline::build(&whole, threads, true, plan)?,
        );
        race(
            &ours(Engine::Jit),
            &tracing,
            plan.cycles,
            Some(&folder.path().join("wave.vcd")),
        )
    });
    let few = (RUST_HDL_WORK / whole.places.len() as u64).clamp(8, 250);
    Ok(Comparison {
        instances: whole.places.len(),
        plain,
        with_wave: with_wave.transpose()?,
        verilator_threads: threads,
        rust_hdl: best_of(&[ours(Engine::RustHdl).run(few, None)?], few),
    })
}

/// What a node's cycle costs `jit` in the second of two machines, over its cost in the first. Each
/// comes with its number of nodes.
pub fn growth(design: &Design, machines: &[(usize, Params); 2], plan: &Plan) -> Result<f64> {
    let [small, large] = machines.each_ref().map(|(nodes, params)| {
        let jit = Ours {
            program: &plan.program,
            design,
            params,
            engine: Engine::Jit,
        };
        let [short, long] = [1, 2].map(|times| jit.run(times * GROWTH_CYCLES, None));
        anyhow::Ok(long?.time.saturating_sub(short?.time).as_secs_f64() / *nodes as f64)
    });
    Ok(large? / small?)
}

impl Comparison {
    pub fn outputs_agree(&self) -> bool {
        self.with_wave
            .iter()
            .chain([&self.plain])
            .all(|race| race.outputs_agree)
    }
}
