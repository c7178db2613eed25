//! Runs the shards of a regression as a Slurm job array.

use std::path::{Path, PathBuf};
use std::time::Duration;

use uncore_harness::{Result, interrupted};
use uncore_toolchain::{Engine, Error, file, tool};

use crate::case::{Case, quote};
use crate::runner::{CaseResult, Results};
use crate::shard::Shard;

const TOOL_LIMIT: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// A busy controller drops a query now and then.
const UNANSWERED_QUERIES: usize = 5;

pub struct Farm<'a> {
    /// A shell command that runs the whole regression; `--shard` and `--results` are added.
    pub command: String,
    pub shards: usize,
    pub sbatch_options: &'a [String],
    /// Where the logs and results go. Every node must see it.
    pub folder: &'a Path,
    pub engine: Engine,
}

impl Farm<'_> {
    /// Submits the array, waits for it and merges its results. Each case of a shard that left
    /// none is a failure. `progress` is told how many cases are done.
    pub fn run(&self, cases: &[Case], progress: impl Fn(usize)) -> Result<Results> {
        let count = self.shards.clamp(1, cases.len().max(1));
        let shards: Vec<Shard> = (1..=count).map(|index| Shard { index, count }).collect();
        for name in ["sbatch", "squeue", "scancel"] {
            tool::command(name).map_err(|_| Error::Tool {
                tool: name.to_owned(),
                reason: "is not on PATH; use a Slurm submit host, or install slurm-wlm".to_owned(),
            })?;
        }
        let folder = self.fresh_folder()?;
        let job = self.submit(&folder, count)?;
        let results_of = |shard: &Shard| folder.join(format!("shard-{}.json", shard.index));
        let waited = wait(&job, || {
            let done = shards.iter().filter(|shard| results_of(shard).exists());
            progress(done.map(|shard| shard.take(cases).len()).sum());
        });
        if waited.is_err() || interrupted() {
            tool::run(tool::command("scancel")?.arg(&job), TOOL_LIMIT)?;
        }
        waited?;

        let mut merged = Results::default();
        let mut placed = Vec::new();
        for shard in &shards {
            let (places, cases): (Vec<_>, Vec<_>) =
                shard.take(cases.iter().enumerate()).into_iter().unzip();
            let results = read(&results_of(shard), &cases).unwrap_or_else(|why| {
                let log = quote(results_of(shard).with_extension("log"));
                self.lost(
                    &cases,
                    &format!("shard {shard} of job {job} {why}; see {log}"),
                )
            });
            for (design, coverage) in &results.coverage {
                merged.cover(design, coverage);
            }
            placed.extend(places.into_iter().zip(results.cases));
        }
        placed.sort_by_key(|(place, _)| *place);
        merged.cases = placed.into_iter().map(|(_, result)| result).collect();
        Ok(merged)
    }

    /// A folder of this run's own, so that an earlier run's results cannot pass for its.
    fn fresh_folder(&self) -> Result<PathBuf> {
        let made = std::fs::create_dir_all(self.folder)
            .and_then(|()| {
                tempfile::Builder::new()
                    .prefix("slurm-")
                    .tempdir_in(self.folder)
            })
            .and_then(|folder| std::path::absolute(folder.keep()));
        Ok(made.map_err(Error::at(self.folder))?)
    }

    fn submit(&self, folder: &Path, count: usize) -> Result<String> {
        let script = format!(
            "#!/bin/sh\nexec {} --shard \"$SLURM_ARRAY_TASK_ID/{count}\" \
             --results \"shard-$SLURM_ARRAY_TASK_ID.json\"\n",
            self.command
        );
        file::replace(&folder.join("shard.sh"), script.as_bytes())?;
        let mut sbatch = tool::command("sbatch")?;
        sbatch.current_dir(folder).arg("--job-name=uncore-test");
        sbatch.args(self.sbatch_options);
        // Slurm expands `%` in the folder's name too.
        let logs = folder.display().to_string().replace('%', "%%");
        sbatch.args(["--parsable", &format!("--output={logs}/shard-%a.log")]);
        sbatch.args([&format!("--array=1-{count}"), "shard.sh"]);
        let log = tool::run(&mut sbatch, TOOL_LIMIT)?.success()?;
        let mut numbers = log.lines().filter_map(|line| line.split(';').next());
        let job = numbers.rfind(|number| number.parse::<u64>().is_ok());
        Ok(job.map(str::to_owned).ok_or_else(|| Error::Tool {
            tool: "sbatch".to_owned(),
            reason: format!("gave no job number: {log}"),
        })?)
    }

    fn lost(&self, cases: &[&Case], failure: &str) -> Results {
        let fail = |case: &&Case| CaseResult::new(case, self.engine, Some(failure.to_owned()));
        Results {
            cases: cases.iter().map(fail).collect(),
            ..Results::default()
        }
    }
}

/// Returns when no task of `job` is queued or running, or on Ctrl-C.
fn wait(job: &str, look: impl Fn()) -> Result<()> {
    let (mut pause, mut unanswered) = (FIRST_PAUSE, 0);
    while !interrupted() {
        let mut squeue = tool::command("squeue")?;
        squeue.args(["--all", "--me", "--noheader", "--format=%F"]);
        match tool::run(&mut squeue, TOOL_LIMIT).and_then(tool::Finished::success) {
            Ok(queue) if queue.lines().all(|line| line.trim() != job) => break,
            Ok(_) => unanswered = 0,
            Err(error) if unanswered == UNANSWERED_QUERIES => return Err(error.into()),
            Err(_) => unanswered += 1,
        }
        look();
        std::thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 5 / 4);
    }
    Ok(())
}

/// A shard's results, if they are whole and of exactly these cases.
fn read(path: &Path, cases: &[&Case]) -> std::result::Result<Results, &'static str> {
    let bytes = std::fs::read(path).map_err(|_| "was lost or did not finish")?;
    let results: Results = serde_json::from_slice(&bytes).map_err(|_| "left damaged results")?;
    let ran = (results.cases.iter()).map(|result| (&result.design, result.name.clone()));
    let planned = cases.iter().map(|case| (&case.design.name, case.name()));
    if ran.eq(planned) {
        Ok(results)
    } else {
        Err("ran other tests than were planned")
    }
}
