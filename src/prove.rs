use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use uncore_flows::prove::{Finding, Proof, Status};
use uncore_harness::Design;
use uncore_signoff::prove::{self, Plan};
use uncore_signoff::{Report, Run};

use crate::flow::{Flow, conclude, verdict};
use crate::output::table;

/// Prove the assertions, and show that the covers can be reached
#[derive(Args)]
pub struct Prove {
    #[command(flatten)]
    flow: Flow,
    /// Run only the proofs that the catalogue marks as quick
    #[arg(long, conflicts_with = "params")]
    quick: bool,
    /// The time for each run of an engine
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = value_parser!(u64).range(1..=1_000_000))]
    seconds: u64,
    /// The least depth in cycles, where an unbounded proof does not converge
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=1_000_000))]
    depth: u32,
    /// List every property
    #[arg(short, long)]
    verbose: bool,
    /// The folder for the waves of counter-examples
    #[arg(short, long, value_name = "DIR", default_value = "out/prove")]
    out: PathBuf,
}

impl Prove {
    pub fn run(self, json: bool) -> Result<bool> {
        let plan = Plan {
            limit: Duration::from_secs(self.seconds),
            depth: self.depth,
            out: self.out.clone(),
        };
        let selection = &self.flow.selection;
        let parameters = |design: &Design| {
            let named =
                (selection.names.iter()).any(|name| name.eq_ignore_ascii_case(&design.name));
            let unlisted = named && design.proofs.is_empty() && !self.quick;
            if unlisted || !selection.settings.params.is_empty() {
                return Ok(vec![selection.settings.of(design)?]);
            }
            Ok(prove::parameters(design, self.quick)?)
        };
        let report = self
            .flow
            .report(parameters, |subject| prove::run(subject, &plan))?;
        ensure!(
            !report.runs.is_empty(),
            "the catalogue lists no such proof; choose parameters with -p"
        );
        conclude(&report, json, |out| write(out, &report, self.verbose))
    }
}

fn write(out: &mut dyn Write, report: &Report<Proof>, verbose: bool) -> io::Result<()> {
    let heading = ["design", "result", "proved", "the rest", "covers"];
    let rows = std::iter::once(heading.map(String::from)).chain(report.runs.iter().map(row));
    table(out, b"<<>>>", rows)?;
    for run in &report.runs {
        let Some(proof) = &run.result else { continue };
        let shown = |it: &&Finding| verbose || matches!(it.status, Status::Bounded { .. });
        let findings = proof.assertions.iter().chain(&proof.covers).filter(shown);
        let assumed = proof.assumptions.iter().filter(|_| verbose);
        let lines = findings
            .map(Finding::to_string)
            .chain(assumed.map(|it| format!("{it} is assumed")));
        let lines: String = lines.map(|line| format!("\n  {line}")).collect();
        if !lines.is_empty() {
            writeln!(out, "\n{}{lines}", run.title())?;
        }
    }
    Ok(())
}

fn row(run: &Run<Proof>) -> [String; 5] {
    let share = |findings: &[Finding], wanted: fn(Status) -> bool| {
        let count = findings.iter().filter(|it| wanted(it.status)).count();
        format!("{count}/{}", findings.len())
    };
    let cells = |proof: &Proof| {
        [
            share(&proof.assertions, |status| status == Status::Proved),
            proof
                .bound()
                .map_or("-".to_owned(), |depth| format!("to cycle {depth}")),
            share(&proof.covers, Status::is_reached),
        ]
    };
    let [proved, rest, covers] = run.result.as_ref().map(cells).unwrap_or_default();
    [run.title(), verdict(run.passed), proved, rest, covers]
}
