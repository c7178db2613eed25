use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use uncore_flows::lint::{Check, Form};
use uncore_signoff::{Report, Subject, lint};

use crate::flow::{Flow, conclude, verdict};
use crate::output::table;

/// Check the export with Verilator, Icarus and Yosys, and replay a run in four states
#[derive(Args)]
pub struct Lint {
    #[command(flatten)]
    flow: Flow,
}

impl Lint {
    pub fn run(self, json: bool) -> Result<bool> {
        let selection = &self.flow.selection;
        let check = |subject: &Subject| {
            // Gates are too slow to simulate at the largest corners.
            let given = &selection.settings.params;
            let chosen = subject.params == subject.design.params_for_synthesis(given)?;
            lint::run(
                subject,
                if chosen {
                    &[Form::Export, Form::Gates]
                } else {
                    &[Form::Export]
                },
            )
        };
        let report = self
            .flow
            .report(|design| selection.corners(design), check)?;
        conclude(&report, json, |out| write(out, &report))
    }
}

fn write(out: &mut dyn Write, report: &Report<Vec<Check>>) -> io::Result<()> {
    let rows = report.runs.iter().map(|run| {
        let checks = run.result.as_deref().unwrap_or_default();
        let clean = checks
            .iter()
            .filter(|check| check.failure.is_none())
            .count();
        [
            run.title(),
            verdict(run.passed),
            format!("{clean}/{}", checks.len()),
        ]
    });
    let heading = ["design", "result", "checks"].map(String::from);
    table(out, b"<<>", std::iter::once(heading).chain(rows))
}
