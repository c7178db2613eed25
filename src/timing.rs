use std::io::{self, Write};
use std::num::NonZeroU32;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use uncore_flows::timing::Part;
use uncore_signoff::Report;
use uncore_signoff::timing::{self, Plan, Timings};

use crate::flow::{Flow, conclude};
use crate::output::{counted, table};

const MOST_SEEDS: u32 = 1000;

/// Place and route on two FPGAs: clock rate, size and critical path
#[derive(Args)]
pub struct Timing {
    #[command(flatten)]
    flow: Flow,
    /// Time one part alone; the target applies to the ECP5-5G [default: both]
    #[arg(long, ignore_case = true)]
    part: Option<PartName>,
    /// Take the median of this many placements
    #[arg(long, value_name = "N", default_value = "5")]
    seeds: NonZeroU32,
    /// Show this many of the slowest paths
    #[arg(long, value_name = "N", default_value_t = 1)]
    paths: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum PartName {
    Ecp5,
    Nexus,
}

impl Timing {
    pub fn run(self, json: bool) -> Result<bool> {
        ensure!(
            self.seeds.get() <= MOST_SEEDS,
            "--seeds {} is above {MOST_SEEDS}",
            self.seeds
        );
        let plan = Plan {
            parts: match self.part {
                Some(PartName::Ecp5) => vec![Part::Ecp5],
                Some(PartName::Nexus) => vec![Part::Nexus],
                None => Part::ALL.to_vec(),
            },
            seeds: self.seeds,
            paths: self.paths,
        };
        let settings = &self.flow.selection.settings;
        let report = self.flow.report(
            |design| Ok(vec![design.params_for_synthesis(&settings.params)?]),
            |it| timing::run(it, &plan),
        )?;
        conclude(&report, json, |out| write(out, &report))
    }
}

fn write(out: &mut dyn Write, report: &Report<Timings>) -> io::Result<()> {
    let timings = report.runs.iter().flat_map(|run| {
        let parts = run.result.iter().flat_map(|result| &result.parts);
        parts.map(|timing| (run.title(), timing))
    });
    let heading = [
        "design",
        "part",
        "MHz",
        "LUTs",
        "flip-flops",
        "block RAMs",
        "seeds",
    ];
    let rows = timings.clone().map(|(title, timing)| {
        let seeds: Vec<String> = timing
            .seed_mhz
            .iter()
            .map(|mhz| format!("{mhz:.1}"))
            .collect();
        [
            title,
            timing.device.clone(),
            format!("{:.1}", timing.median_mhz),
            timing.area.luts.to_string(),
            timing.area.flip_flops.to_string(),
            timing.area.block_rams.to_string(),
            seeds.join(" "),
        ]
    });
    table(
        out,
        b"<<>>>><",
        std::iter::once(heading.map(String::from)).chain(rows),
    )?;
    for (title, timing) in timings.filter(|(_, timing)| !timing.paths.is_empty()) {
        writeln!(
            out,
            "\n{title} on the {}, slowest first",
            timing.part.title()
        )?;
        let rows = timing.paths.iter().map(|path| {
            let names = [&path.from]
                .into_iter()
                .chain(&path.through)
                .chain([&path.to]);
            let names = names.cloned().collect::<Vec<_>>().join(" -> ");
            [
                format!("  {:.1} MHz", path.mhz),
                counted(path.levels, "level"),
                names,
            ]
        });
        table(out, b"><<", rows)?;
    }
    Ok(())
}
