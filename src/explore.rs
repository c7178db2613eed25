//! `uncore explore`: the exhaustive search of a coherence protocol.

use std::io::{self, Write};

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use serde::Serialize;
use uncore_coherence_bench::Explorable;
use uncore_coherence_bench::search::Findings;
use uncore_harness::unknown;

use crate::choice::{self, Settings};
use crate::output::{counted, print, print_json};

/// Search every interleaving of a coherence protocol, on the block that is synthesized
///
/// One line is explored, in a machine of `-p nodes=N`, of which one is the line's home.
#[derive(Args)]
pub struct Explore {
    /// The machine: numaq or dash
    name: String,
    #[command(flatten)]
    settings: Settings,
    /// Remove one of the protocol's guards, to see the race that it prevents
    #[arg(long, value_name = "GUARD")]
    without: Option<String>,
    /// Give up after this many states; a million take about 600 MB
    #[arg(long, value_name = "N", default_value = "5_000_000", value_parser = choice::number)]
    max_states: u64,
    /// Print the protocol's table and state diagrams as Markdown, and search nothing
    #[arg(long, conflicts_with_all = ["without", "max_states", "json"])]
    table: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    passed: bool,
    nodes: usize,
    without: Option<&'a str>,
    #[serde(flatten)]
    findings: &'a Findings,
    rows: usize,
    unreached_rows: &'a [String],
}

impl Explore {
    pub fn run(self, json: bool) -> Result<bool> {
        let design = uncore_catalogue::find(&self.name)?;
        let machines = [
            uncore_sci_bench::explore::explorable(),
            uncore_dash_bench::explore::explorable(),
        ];
        let Some(machine) = machines.iter().find(|it| it.name == design.name) else {
            bail!(
                "{} has no protocol to explore; try numaq or dash",
                design.name
            );
        };
        let nodes = self.settings.of(&design)?.count("nodes");
        let (least, most) = (machine.nodes.start(), machine.nodes.end());
        ensure!(
            machine.nodes.contains(&nodes),
            "explore takes {least} to {most} nodes, not {nodes}"
        );
        let limit = u32::try_from(self.max_states)
            .ok()
            .filter(|limit| (1..=200_000_000).contains(limit));
        let limit = limit
            .ok_or_else(|| anyhow!("--max-states takes 1 to 200000000, not {}", self.max_states))?;
        if self.table {
            print(|out| out.write_all((machine.table)().as_bytes()))?;
            return Ok(true);
        }
        let place = self
            .without
            .map(|name| find_guard(machine, &name))
            .transpose()?;
        let found = (machine.explore)(nodes, place, limit as usize)?;
        let guard = place.map(|place| machine.guards[place]);
        let report = Report {
            passed: found.findings.complete && found.findings.counter_example.is_none(),
            nodes,
            without: guard.map(|(name, _)| name),
            findings: &found.findings,
            rows: found.rows,
            unreached_rows: &found.unreached_rows,
        };
        match json {
            true => print_json(&report)?,
            false => print(|out| report.write(out, machine, guard.map(|(_, rule)| rule)))?,
        }
        Ok(report.passed)
    }
}

fn find_guard(machine: &Explorable, name: &str) -> Result<usize> {
    let names = || machine.guards.iter().map(|(name, _)| *name);
    let found = names().position(|known| known.eq_ignore_ascii_case(name));
    found.ok_or_else(|| anyhow!(unknown("guard", name, names())))
}

impl Report<'_> {
    fn write(
        &self,
        out: &mut dyn Write,
        machine: &Explorable,
        without: Option<&str>,
    ) -> io::Result<()> {
        let Findings {
            states,
            transitions,
            depth,
            ..
        } = self.findings;
        writeln!(
            out,
            "{}: a home and {}",
            machine.name,
            counted(self.nodes - 1, machine.remote)
        )?;
        if let Some(rule) = without {
            writeln!(out, "without the rule that {rule}")?;
        }
        writeln!(
            out,
            "{states} states, {transitions} transitions, depth {depth}"
        )?;
        if let Some(example) = &self.findings.counter_example {
            for (number, step) in (1..).zip(example.steps.iter().chain(&example.cycle)) {
                if number == example.steps.len() + 1 {
                    writeln!(out, "and then, for ever:")?;
                }
                writeln!(out, "{number:4}  {step}")?;
            }
            return writeln!(out, "FAILED: {}", example.fault);
        }
        let reached = self.rows - self.unreached_rows.len();
        writeln!(out, "{reached} of {} table rows reached", self.rows)?;
        for row in self.unreached_rows {
            writeln!(out, "  never reached: {row}")?;
        }
        match self.passed {
            true => writeln!(out, "passed: no violation, deadlock or livelock"),
            false => writeln!(out, "UNFINISHED: nothing found so far; raise --max-states"),
        }
    }
}
