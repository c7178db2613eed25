//! `uncore litmus`: memory-model tests on a coherent machine.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;
use uncore_litmus::{Plan, Report, Test};
use uncore_toolchain::Options;
use walkdir::{DirEntry, WalkDir};

use crate::choice::{self, Settings, Simulator};
use crate::output::{counted, print, print_json, progress_bar};

const MOST_RUNS: u64 = 10_000_000;

/// Run RISC-V litmus tests, in the format of the herd tools, on a coherent machine
///
/// A witness of a test's condition is only reported. A final state that the machine's consistency
/// model forbids is a failure.
#[derive(Args)]
pub struct Litmus {
    /// The machine: numaq or dash
    name: String,
    /// Tests, or folders to search for .litmus files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Runs of each test
    #[arg(long, value_name = "N", default_value = "1000", value_parser = choice::number)]
    runs: u64,
    /// Picks the placements, warm caches and delays
    #[arg(long, value_name = "N", default_value = "1", value_parser = choice::number)]
    seed: u64,
    /// Simulations at once [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    simulator: Simulator,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    file: &'a str,
    #[serde(flatten)]
    report: Report,
}

impl Litmus {
    pub fn run(self, json: bool) -> Result<bool> {
        let design = uncore_catalogue::find(&self.name)?;
        let start = uncore_catalogue::coherent(&design)?;
        let params = self.settings.of(&design)?;
        let (runs, seed) = (self.runs, self.seed);
        ensure!(
            (1..=MOST_RUNS).contains(&runs),
            "--runs takes 1 to {MOST_RUNS}, not {runs}"
        );
        let options = Options {
            engine: self.simulator.engine()?,
            name: Some(design.top_module()),
            ..Options::default()
        };

        let (mut tests, mut refused) = (Vec::new(), 0);
        let mut refuse = |file: &str, why: &str| {
            refused += 1;
            writeln!(io::stderr(), "error: {file}: {why}")
        };
        for (path, test) in self.paths.iter().flat_map(|path| read(path)) {
            match (path.display().to_string(), test) {
                (file, Ok(test)) => tests.push((file, test)),
                (file, Err(why)) => refuse(&file, &why)?,
            }
        }
        let threads = self
            .jobs
            .map_or_else(std::thread::available_parallelism, Ok)?
            .get();
        let bar = progress_bar(tests.len() * runs as usize)?;
        let reports = uncore_litmus::run(
            tests.iter().map(|(_, test)| test),
            Plan {
                runs,
                seed,
                threads,
            },
            || start(&params, &options),
            |runs| bar.inc(runs),
        )?;
        drop(bar);
        let mut entries = Vec::new();
        for ((file, Test { name, .. }), report) in tests.iter().zip(reports) {
            match report {
                Ok(report) => entries.push(Entry { name, file, report }),
                Err(flaw) => refuse(file, &flaw.to_string())?,
            }
        }

        let settings = design
            .settings(&params)
            .into_iter()
            .map(|it| format!(" -p {it}"));
        let repeat = format!("--runs {runs} --seed {seed}{}", String::from_iter(settings));
        for entry in &mut entries {
            if let Some(failure) = &mut entry.report.failure {
                let file = shlex::try_quote(entry.file)?;
                *failure += &format!("\nrepeat: uncore litmus {} {file} {repeat}", design.name);
            }
        }
        match json {
            true => print_json(&entries)?,
            false => print(|out| write(out, &entries))?,
        }
        let ran = entries.len();
        ensure!(
            refused == 0,
            "{} did not run, and {ran} did",
            counted(refused, "file")
        );
        Ok(entries.iter().all(|entry| entry.report.failure.is_none()))
    }
}

/// The test at `path`, or those below it in order of name. Hidden files are not searched.
fn read(path: &Path) -> Vec<(PathBuf, Result<Test, String>)> {
    if !path.is_dir() {
        return vec![(path.to_owned(), Test::open(path))];
    }
    let shows = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let is_test = |path: &Path| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("litmus"))
    };
    let mut found = Vec::new();
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(shows) {
        match entry {
            Ok(file) if file.file_type().is_file() && is_test(file.path()) => {
                found.push((file.path().to_owned(), Test::open(file.path())));
            }
            Ok(_) => {}
            Err(error) => found.push((path.to_owned(), Err(error.to_string()))),
        }
    }
    if found.is_empty() {
        found.push((
            path.to_owned(),
            Err("the folder has no .litmus file".to_owned()),
        ));
    }
    found
}

fn write(out: &mut dyn Write, entries: &[Entry]) -> io::Result<()> {
    for Entry { file, report, .. } in entries {
        write!(out, "% Results for {file}\n{report}")?;
        if let Some(failure) = &report.failure {
            writeln!(out, "FAILED: {failure}")?;
        }
        writeln!(out)?;
    }
    let count = |is: fn(&Report) -> bool| entries.iter().filter(|it| is(&it.report)).count();
    match entries.len() {
        0 => Ok(()),
        all => writeln!(
            out,
            "{}: {} with witnesses, {} failed",
            counted(all, "test"),
            count(|report| report.observed > 0),
            count(|report| report.failure.is_some())
        ),
    }
}
