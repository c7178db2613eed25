use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;
use uncore_benchmark::{Comparison, compare};
use uncore_harness::{Design, Kind};

use crate::choice::{Selection, number};
use crate::output::{print, print_json, progress_bar, table};

/// Time soak designs on the engines and on a plain Verilator build, side by side
///
/// A system's name stands for its soak design. Each runs at load=100 and load=1, unless
/// `-p load=` picks one.
#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    selection: Selection,
    /// The length of each run [default: a second of Verilator's]
    #[arg(long, value_name = "N", value_parser = number)]
    cycles: Option<u64>,
    /// Try Verilator on 1 to N threads, and take its best
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=64))]
    threads: u8,
}

#[derive(Serialize)]
struct Row {
    design: String,
    params: String,
    #[serde(flatten)]
    comparison: Comparison,
}

impl Bench {
    pub fn run(self, json: bool) -> Result<bool> {
        let soaks = self.soaks()?;
        let mut cases = Vec::new();
        for design in &soaks {
            let settings = &self.selection.settings.params;
            for load in ["load=100", "load=1"] {
                let params = design.params(
                    [load]
                        .into_iter()
                        .chain(settings.iter().map(String::as_str)),
                )?;
                cases.push((design, params.to_string(), params));
            }
        }
        cases.dedup_by(|a, b| a.0.name == b.0.name && a.1 == b.1);

        let bar = progress_bar(cases.len())?;
        let mut rows = Vec::new();
        for (design, spelled, params) in cases {
            rows.push(Row {
                design: design.name.clone(),
                params: spelled,
                comparison: compare(design, &params, self.threads.into(), self.cycles)?,
            });
            bar.inc(1);
        }
        bar.finish_and_clear();
        if json {
            print_json(&rows)?
        } else {
            print(|out| write(out, &rows))?
        }
        Ok(rows.iter().all(|row| row.comparison.outputs_agree))
    }

    fn soaks(&self) -> Result<Vec<Design>> {
        let chosen = self.selection.designs()?;
        let mut soaks = uncore_catalogue::designs();
        soaks.retain(|soak| {
            let stands_for =
                |design: &Design| design.kind != Kind::Block && design.family == soak.family;
            soak.kind == Kind::Soak && chosen.iter().any(stands_for)
        });
        ensure!(
            !soaks.is_empty(),
            "only systems and their soak designs can be timed, such as `ring-soak`"
        );
        Ok(soaks)
    }
}

fn write(out: &mut dyn Write, rows: &[Row]) -> io::Result<()> {
    let heading = [
        "design",
        "jit",
        "Verilator",
        "ratio",
        "rust-hdl",
        "jit build",
        "Verilator build",
        "outputs",
    ];
    let cells = rows.iter().map(
        |Row {
             design,
             params,
             comparison,
         }| {
            let rate =
                |figures: &uncore_benchmark::Figures| format!("{:.0}/s", figures.cycles_per_second);
            [
                format!("{design} {params}"),
                rate(&comparison.jit),
                rate(&comparison.verilator),
                format!("{:.2}", comparison.ratio),
                rate(&comparison.rust_hdl),
                format!("{:.3} s", comparison.jit.build_seconds),
                format!("{:.1} s", comparison.verilator.build_seconds),
                if comparison.outputs_agree {
                    "agree"
                } else {
                    "DIFFER"
                }
                .to_owned(),
            ]
        },
    );
    table(
        out,
        b"<>>>>>><",
        [heading.map(str::to_owned)].into_iter().chain(cells),
    )
}
