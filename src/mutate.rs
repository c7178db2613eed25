use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use uncore_flows::mutate::Kind;
use uncore_signoff::mutate::{self, Campaign, Fate, Judged, Plan, Score};
use uncore_signoff::{Report, Subject};

use crate::choice::number;
use crate::flow::{Flow, conclude};
use crate::output::{counted, progress_bar, table};

/// Seed faults into the netlist, and count how many the tests find
#[derive(Args)]
pub struct Mutate {
    #[command(flatten)]
    flow: Flow,
    /// Mutants for each family
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// Picks the mutants; report a score only from a seed that is new to the tests
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = number)]
    seed: u64,
    /// Random runs of each design; its other corners get one each
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// The time for each attempt to prove a survivor equivalent
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u64).range(1..=1_000_000))]
    seconds: u64,
    /// Try only the survivors in this output of `--json`, which had the same `--seed`
    #[arg(long, value_name = "FILE")]
    retry: Option<PathBuf>,
}

impl Mutate {
    fn earlier(&self) -> Result<Vec<Judged>> {
        let Some(path) = &self.retry else {
            return Ok(Vec::new());
        };
        let text = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
        let report: Report<Campaign> = serde_json::from_str(&text).with_context(|| {
            format!(
                "{} is not what `uncore mutate --json` prints",
                path.display()
            )
        })?;
        let campaigns = report.runs.into_iter().filter_map(|run| run.result);
        Ok(campaigns.flat_map(|campaign| campaign.mutants).collect())
    }

    pub fn run(self, json: bool) -> Result<bool> {
        let plan = Plan {
            count: self.count as usize,
            seed: self.seed,
            tests: uncore_regression::Plan {
                seeds: self.seeds,
                ..Default::default()
            },
            limit: Duration::from_secs(self.seconds),
            earlier: self.earlier()?,
        };
        let (chosen, catalogue) = (self.flow.selection.designs()?, uncore_catalogue::designs());
        let mut families: Vec<Vec<Subject>> = Vec::new();
        for design in mutate::sources(&chosen) {
            let params = self.flow.selection.settings.of(design)?;
            let subject = Subject { design, params };
            match families
                .iter_mut()
                .find(|family| family[0].design.family == design.family)
            {
                Some(family) => family.push(subject),
                None => families.push(vec![subject]),
            }
        }
        // A bench that panics on a mutant has killed it, which is no news.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if rayon::current_thread_index().is_none() {
                report_panic(panic);
            }
        }));
        let bar = progress_bar(families.len() * plan.count)?;
        let runs = families.iter().map(|subjects| {
            self.flow
                .in_pool(|| Ok(mutate::run(subjects, &catalogue, &plan, || bar.inc(1))?))
        });
        let report = Report::from(runs.collect::<Result<Vec<_>>>()?);
        drop(bar);
        conclude(&report, json, |out| write(out, &report))
    }
}

fn write(out: &mut dyn Write, report: &Report<Campaign>) -> io::Result<()> {
    let campaigns = report
        .runs
        .iter()
        .filter_map(|run| Some((run.title(), run.result.as_ref()?)));
    for (place, (title, campaign)) in campaigns.enumerate() {
        let gap = if place == 0 { "" } else { "\n" };
        let (sites, tests) = (
            counted(campaign.sites, "site"),
            counted(campaign.tests, "test"),
        );
        writeln!(
            out,
            "{gap}{title}: seed {}, {sites}, {tests}",
            campaign.seed
        )?;
        let row = |name: &str, score: Score| {
            let [killed, equivalent, survived] =
                [score.killed, score.equivalent, score.survived].map(|n| n.to_string());
            [
                name.to_owned(),
                killed,
                equivalent,
                survived,
                score.percent(),
            ]
        };
        let of_kind = |kind: Kind| {
            row(
                kind.title(),
                Score::of(campaign.mutants.iter().filter(|it| it.kind == kind)),
            )
        };
        let heading = ["fault", "killed", "equivalent", "survived", "score"].map(String::from);
        let rows = [heading]
            .into_iter()
            .chain(Kind::ALL.map(of_kind))
            .chain([row("all", campaign.score)]);
        table(out, b"<>>>>", rows)?;

        let survivors = campaign.mutants.iter().filter_map(|mutant| {
            let Fate::Survived { observable } = mutant.fate else {
                return None;
            };
            let proof = if observable {
                "observable"
            } else {
                "undecided"
            };
            Some([&mutant.block, &mutant.signal, proof, &mutant.change].map(String::from))
        });
        if campaign.score.survived > 0 {
            writeln!(out)?;
            let heading = ["survivor in", "signal", "proof", "change"].map(String::from);
            table(out, b"<<<<", [heading].into_iter().chain(survivors))?;
        }
    }
    Ok(())
}
