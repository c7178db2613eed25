use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use uncore_benchmark::summary::{Row, plot, ratios};
use uncore_benchmark::{Figures, Plan, compare, growth};
use uncore_catalogue::sizes;
use uncore_harness::{Design, Kind, Params};
use uncore_toolchain::file;

use crate::choice::{Selection, number, range};
use crate::output::{print, print_json, progress_bar, table};

/// Time soak designs on the engines and on a plain Verilator build, side by side
///
/// A system's name stands for its soak design. Each runs small and large, at load=100 and
/// load=1. `-p load=` picks one load, and any other `-p` replaces the sizes. Both simulators get
/// as many cores as Verilator has threads. Verilator takes minutes to build a large machine.
#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    selection: Selection,
    /// Only this size
    #[arg(long, ignore_case = true)]
    size: Option<Size>,
    /// The length of each run [default: five seconds of Verilator's, or one with a wave]
    #[arg(long, value_name = "N", value_parser = number)]
    cycles: Option<u64>,
    /// Try Verilator on 1 to N threads, or on FIRST..LAST, and take its best
    #[arg(long, value_name = "N", default_value = "2", value_parser = threads)]
    threads: RangeInclusive<usize>,
    /// Also compare runs that write a full wave
    #[arg(long)]
    waves: bool,
    /// Keep Verilator's models in the cache folder, and use those that are there
    #[arg(long)]
    keep: bool,
    /// Draw the ratios as an SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Size {
    /// The defaults
    Small,
    Large,
}

fn threads(text: &str) -> Result<RangeInclusive<usize>, String> {
    let given = number(text).map_or_else(|_| range(text), |most| Ok(1..=most))?;
    let [first, last] = [given.start().max(&1), given.end()].map(|&end| end as usize);
    (first <= last)
        .then_some(first..=last)
        .ok_or("Verilator needs a thread; give 1 or more".to_owned())
}

impl Bench {
    pub fn run(self, json: bool) -> Result<bool> {
        let soaks = self.soaks()?;
        let mut cases = Vec::new();
        for design in &soaks {
            cases.extend(self.cases(design)?.into_iter().map(|case| (design, case)));
        }
        let plan = Plan {
            program: std::env::current_exe()?,
            threads: self.threads.clone(),
            cycles: self.cycles,
            waves: self.waves,
            keeps_models: self.keep,
        };
        let bar = progress_bar(cases.len())?;
        let mut rows = Vec::new();
        for (design, (size, params)) in cases {
            let load = params.number("load");
            rows.push(Row {
                design: design.name.clone(),
                params: params.to_string(),
                load,
                comparison: compare(design, &params, &plan)?,
                growth: (size == "large")
                    .then(|| tenfold(design, load, &plan))
                    .transpose()?,
                size,
            });
            bar.inc(1);
        }
        bar.finish_and_clear();
        if json {
            print_json(&rows)?
        } else {
            print(|out| write(out, &rows))?
        }
        if let Some(path) = &self.plot {
            file::replace(path, plot(&rows).as_bytes())?;
        }
        Ok(rows.iter().all(|row| row.comparison.outputs_agree()))
    }

    /// The name of each size of a design, and its parameters at each load.
    fn cases(&self, design: &Design) -> Result<Vec<(String, Params)>> {
        let given = &self.selection.settings.params;
        let mut chosen = design.settings(&design.params(given)?);
        chosen.retain(|setting| !setting.starts_with("load="));
        let named = match self.size {
            None if !chosen.is_empty() => vec![(chosen.join(" "), "")],
            only => [
                (Size::Small, "small", ""),
                (Size::Large, "large", sizes(design).large),
            ]
            .into_iter()
            .filter(|(size, ..)| only.is_none_or(|only| only == *size))
            .map(|(_, name, settings)| (name.to_owned(), settings))
            .collect(),
        };
        let mut cases = Vec::new();
        for (name, settings) in named {
            for load in ["load=100", "load=1"] {
                let own = settings.split_whitespace().chain([load]);
                cases.push((
                    name.clone(),
                    design.params(own.chain(given.iter().map(String::as_str)))?,
                ));
            }
        }
        cases.dedup();
        Ok(cases)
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

fn tenfold(design: &Design, load: u64, plan: &Plan) -> Result<f64> {
    let load = format!("load={load}");
    let [small, large] = sizes(design).tenfold.map(|(nodes, settings)| {
        let params = design.params(settings.split_whitespace().chain([&*load]));
        params.map(|params| (nodes, params))
    });
    growth(design, &[small?, large?], plan)
}

fn write(out: &mut dyn Write, rows: &[Row]) -> io::Result<()> {
    let heading = [
        "design",
        "load",
        "jit",
        "Verilator",
        "ratio",
        "with a wave",
        "growth",
        "rust-hdl",
        "jit start",
        "Verilator start",
        "jit memory",
        "Verilator memory",
        "outputs",
    ];
    let rate = |figures: &Figures| format!("{:.0}/s", figures.cycles_per_second);
    let start = |figures: &Figures| format!("{:.2} s", figures.build_seconds);
    let memory = |figures: &Figures| {
        (figures.peak_bytes).map_or("-".to_owned(), |bytes| format!("{} MB", bytes / 1_000_000))
    };
    let cells = rows.iter().map(|row| {
        let (race, traced) = (&row.comparison.plain, row.comparison.with_wave.as_ref());
        let verdict = if row.comparison.outputs_agree() {
            "agree"
        } else {
            "DIFFER"
        };
        [
            format!("{} {}", row.design, row.size),
            row.load.to_string(),
            rate(&race.jit),
            rate(&race.verilator),
            format!("{:.2}", race.ratio),
            traced.map_or("-".to_owned(), |race| format!("{:.2}", race.ratio)),
            (row.growth).map_or("-".to_owned(), |growth| format!("{growth:.2}")),
            rate(&row.comparison.rust_hdl),
            start(&race.jit),
            start(&race.verilator),
            memory(&race.jit),
            memory(&race.verilator),
            verdict.to_owned(),
        ]
    });
    table(
        out,
        b"<>>>>>>>>>>><",
        [heading.map(str::to_owned)].into_iter().chain(cells),
    )?;
    writeln!(out)?;
    let totals = ratios(rows).into_iter();
    table(
        out,
        b"<>",
        totals.map(|(name, ratio)| [name, format!("{ratio:.2}")]),
    )
}
