//! The arguments and the printing that the sign-off commands share.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;
use uncore_harness::{Design, Params};
use uncore_signoff::{Report, Run, Subject};

use crate::choice::Selection;
use crate::output::{counted, print, print_json, progress_bar};

/// More threads than this would only exhaust the machine.
const MOST_JOBS: usize = 1024;

#[derive(Args)]
pub struct Flow {
    #[command(flatten)]
    pub selection: Selection,
    /// Tools or tests to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Flow {
    /// Does `work` on a pool of `--jobs` threads.
    pub fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let threads = self.jobs.map_or(0, |jobs| jobs.get().min(MOST_JOBS));
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?
            .install(work)
    }

    /// Runs `flow` on each chosen design at each of its `parameters`.
    pub fn report<T: Send>(
        &self,
        parameters: impl Fn(&Design) -> Result<Vec<Params>>,
        flow: impl Fn(&Subject) -> uncore_harness::Result<Run<T>> + Sync,
    ) -> Result<Report<T>> {
        let designs = self.selection.designs()?;
        let mut subjects = Vec::new();
        for design in &designs {
            subjects.extend(
                parameters(design)?
                    .into_iter()
                    .map(|params| Subject { design, params }),
            );
        }
        let bar = progress_bar(subjects.len())?;
        self.in_pool(|| {
            let runs = subjects
                .par_iter()
                .with_max_len(1)
                .map(&flow)
                .inspect(|_| bar.inc(1));
            Ok(runs.collect::<uncore_harness::Result<Vec<_>>>()?.into())
        })
    }
}

/// Prints a report, as JSON or as what `write` makes of it and then its failures, and tells
/// whether it passed.
pub fn conclude<T: Serialize>(
    report: &Report<T>,
    json: bool,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<bool> {
    if json {
        print_json(report)?;
        return Ok(report.passed);
    }
    print(|out| {
        write(out)?;
        for run in &report.runs {
            if let Some(failure) = &run.failure {
                let (title, failure) = (run.title(), failure.replace('\n', "\n  "));
                writeln!(
                    out,
                    "\nFAILED {title}\n  {failure}\n  repeat with: {}",
                    run.repeat
                )?;
            }
        }
        let runs = counted(report.runs.len(), "run");
        match report.runs.iter().filter(|run| !run.passed).count() {
            0 => writeln!(out, "\npassed: {runs}"),
            failed => writeln!(out, "\nFAILED: {failed} of {runs}"),
        }
    })?;
    Ok(report.passed)
}

pub fn verdict(passed: bool) -> String {
    (if passed { "passed" } else { "FAILED" }).to_owned()
}
