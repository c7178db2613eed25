use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use uncore_regression::{
    Case, DesignReport, Farm, Plan, Report, Results, Shard, junit, quote, shrink_failures,
};
use uncore_toolchain::{Engine, Options, file};

use crate::choice::{Selection, Simulator, number};
use crate::output::{counted, print, print_json, progress_bar, table};

const MOST_SEEDS: u64 = 100_000;
/// How many failures, and unhit points of one kind in one design, are printed.
const SHOWN: usize = 10;

/// Run the regression: scenarios and random seeds at every corner, with coverage
#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    selection: Selection,
    /// Random runs at each corner
    #[arg(long, value_name = "N", value_parser = number, default_value_t = Plan::default().seeds)]
    seeds: u64,
    /// The first seed
    #[arg(long, value_name = "N", value_parser = number)]
    #[arg(default_value_t = Plan::default().first_seed)]
    seed: u64,
    /// The least number of checked operations in each random run
    #[arg(long, value_name = "N", value_parser = number)]
    #[arg(default_value_t = Plan::default().operations)]
    operations: u64,
    #[command(flatten)]
    simulator: Simulator,
    /// Tests to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The folder for shrunk scenarios, their waves and Slurm's logs
    #[arg(short, long, value_name = "DIR", default_value = "out/test")]
    out: PathBuf,
    /// Run only part I of N
    #[arg(long, value_name = "I/N", conflicts_with = "slurm")]
    shard: Option<Shard>,
    /// Run on Slurm as a job array, and merge the results
    #[arg(long)]
    slurm: bool,
    /// The tasks in the array
    #[arg(long, value_name = "N", default_value = "8", requires = "slurm")]
    shards: NonZeroUsize,
    /// Pass an option to sbatch, such as --sbatch=--partition=short
    #[arg(
        long,
        value_name = "OPTION",
        allow_hyphen_values = true,
        requires = "slurm"
    )]
    sbatch: Vec<String>,
    /// Where a task of the array leaves its results
    #[arg(long, hide = true)]
    results: Option<PathBuf>,
}

impl Test {
    pub fn run(self, json: bool) -> Result<bool> {
        let (seeds, most) = (self.seeds, MOST_SEEDS);
        ensure!(
            seeds <= most,
            "--seeds {seeds} is above {most}; use several runs, with --seed"
        );
        ensure!(
            self.operations > 0,
            "--operations 0 would check nothing; use 1 or more"
        );
        let engine = self.simulator.engine()?;
        let plan = Plan {
            first_seed: self.seed,
            seeds,
            operations: self.operations,
            scrambles: engine != Engine::RustHdl,
        };
        let designs = self.selection.designs()?;
        let mut cases = Vec::new();
        for design in &designs {
            for params in self.selection.corners(design)? {
                cases.extend(plan.cases(design, &params));
            }
        }
        ensure!(
            !cases.is_empty(),
            "there is nothing to run; use --seeds 1 or more"
        );
        if let Some(shard) = self.shard {
            cases = shard.take(cases);
        }

        crate::stop_runs_on_ctrl_c()?;
        let results = if self.slurm {
            self.run_on_slurm(&cases, engine)?
        } else {
            self.run_here(&cases, engine)?
        };
        // A task that was stopped leaves nothing, and so counts as lost.
        if let (Some(path), false) = (&self.results, uncore_harness::interrupted()) {
            file::replace(path, &serde_json::to_vec(&results)?)?;
        }
        let report = Report::from(results);
        if json {
            print_json(&report)?;
        } else {
            print(|out| write(out, &report))?;
        }
        if let Some(path) = &self.junit {
            file::replace(path, junit(&report)?.as_bytes())?;
        }
        Ok(report.passed)
    }

    fn run_here(&self, cases: &[Case], engine: Engine) -> Result<Results> {
        let options = Options {
            engine,
            ..Options::default()
        };
        let threads = self.jobs.map_or(0, |jobs| jobs.get().min(cases.len()));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let bar = progress_bar(cases.len())?;
        pool.build()?.install(|| {
            let mut results = uncore_regression::run(cases, &options, || bar.inc(1))?;
            shrink_failures(cases, &mut results, &options, &self.out)?;
            Ok(results)
        })
    }

    fn run_on_slurm(&self, cases: &[Case], engine: Engine) -> Result<Results> {
        let mut words = vec![quote(std::env::current_exe()?), "test".to_owned()];
        words.extend(self.selection.names.iter().map(quote));
        let settings = self.selection.settings.params.iter();
        words.extend(settings.map(|setting| format!("-p {}", quote(setting))));
        words.extend(self.jobs.map(|jobs| format!("--jobs {jobs}")));
        words.push(format!("--seeds {} --seed {}", self.seeds, self.seed));
        words.push(format!(
            "--operations {} --engine {engine}",
            self.operations
        ));
        words.push(format!("--out {}", quote(std::path::absolute(&self.out)?)));
        let farm = Farm {
            command: words.join(" "),
            shards: self.shards.get(),
            sbatch_options: &self.sbatch,
            folder: &self.out,
            engine,
        };
        let bar = progress_bar(cases.len())?;
        Ok(farm.run(cases, |done| bar.set_position(done as u64))?)
    }
}

fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let heading = [
        "design",
        "result",
        "tests",
        "seeds",
        "checked",
        "covers",
        "states",
        "transitions",
        "toggles",
    ];
    let rows = std::iter::once(heading.map(String::from)).chain(report.designs.iter().map(row));
    table(out, b"<<>>>>>>>", rows)?;
    for design in &report.designs {
        for (kind, tally) in design.coverage.kinds() {
            if !tally.missed.is_empty() {
                writeln!(out, "\n{}: {kind} never hit", design.name)?;
                write_some(
                    out,
                    tally
                        .missed_in_brief()
                        .iter()
                        .map(|point| format!("  {point}")),
                )?;
            }
        }
    }
    let failures = report.tests.iter().filter_map(|test| {
        let (design, name, failure) = (&test.design, &test.name, test.failure.as_ref()?);
        let shrunk = test
            .shrunk
            .iter()
            .map(|command| format!("\n  shrunk to:   {command}"));
        let commands = format!("repeat with: {}{}", test.repeat, shrunk.collect::<String>());
        Some(format!(
            "\nFAILED {design} {name}\n  {failure}\n  {commands}"
        ))
    });
    write_some(out, failures)?;
    let tests = counted(report.tests.len(), "test");
    match report.designs.iter().map(|design| design.failed).sum() {
        0_usize => writeln!(out, "\npassed: {tests}"),
        failed => writeln!(out, "\nFAILED: {failed} of {tests}"),
    }
}

fn row(design: &DesignReport) -> [String; 9] {
    let [covers, states, transitions, toggles] = design.coverage.kinds().map(|it| it.1.to_string());
    [
        design.name.clone(),
        (if design.passed { "passed" } else { "FAILED" }).to_owned(),
        design.tests.to_string(),
        design.seeds.to_string(),
        design.checked.to_string(),
        covers,
        states,
        transitions,
        toggles,
    ]
}

fn write_some(out: &mut dyn Write, mut items: impl Iterator<Item = String>) -> io::Result<()> {
    (items.by_ref().take(SHOWN)).try_for_each(|item| writeln!(out, "{item}"))?;
    match items.count() {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more, which --json lists"),
    }
}
