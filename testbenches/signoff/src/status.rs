//! The status page: a row for each design, from the JSON that the flows print.

use uncore_flows::lint::Check;
use uncore_flows::prove::{Proof, Status};
use uncore_flows::timing::Part;
use uncore_harness::{Design, Kind};
use uncore_toolchain::netlist::PropertyKind;

use crate::mutate::Campaign;
use crate::timing::Timings;
use crate::{Report, Run};

/// What sign-off asks of each design's regression.
const SEEDS: usize = 100;
const OPERATIONS: u64 = 1000;

const NOT_RUN: &str = "not run";

const INTRODUCTION: &str = "\
# Status

`uncore status` writes this page from the results of `uncore test`, `lint`, `prove`, `timing` and
`mutate`; `scripts/sign-off` runs them all. [Sign-off](signoff.md) gives each method. Bold marks a
shortfall. Clock rates are nextpnr's estimates in MHz, at the default parameters, or of one node
with its router where a system is too large for the part. They ignore the clock network, which
limits these parts to about 400 MHz. Sizes are on the ECP5-5G. A soak design injects no faults, so
it may miss a cover point that its system's tests hit.
";

/// The reports of the flows. Any may be missing, or cover only some designs.
#[derive(Default)]
pub struct Results {
    pub test: Option<uncore_regression::Report>,
    pub lint: Option<Report<Vec<Check>>>,
    pub prove: Option<Report<Proof>>,
    pub timing: Option<Report<Timings>>,
    pub mutate: Option<Report<Campaign>>,
}

/// One design's row as it is built, and what the design falls short of.
#[derive(Default)]
struct Row {
    cells: Vec<String>,
    shortfalls: Vec<String>,
}

impl Row {
    fn add(&mut self, text: impl ToString, shortfalls: impl IntoIterator<Item = String>) {
        let before = self.shortfalls.len();
        self.shortfalls.extend(shortfalls);
        let bold = if self.shortfalls.len() > before {
            "**"
        } else {
            ""
        };
        self.cells.push(format!("{bold}{}{bold}", text.to_string()));
    }

    fn blank(&mut self, text: &str, cells: usize) {
        self.cells
            .extend(std::iter::repeat_n(text.to_owned(), cells));
    }
}

impl Results {
    /// The page in Markdown.
    pub fn page(&self, designs: &[Design]) -> String {
        let heading = "design | seeds | checked | covers | lint | proofs | ECP5-5G | Nexus | LUTs | \
                       flip-flops | block RAMs | mutants killed";
        let mut page = format!(
            "{INTRODUCTION}\n| {heading} |\n|---|{}\n",
            "--:|".repeat(11)
        );
        let mut shortfalls = String::new();
        for design in designs {
            let mut row = Row::default();
            self.regression(design, designs, &mut row);
            self.lint(design, &mut row);
            self.proofs(design, &mut row);
            self.timing(design, &mut row);
            self.mutation(design, &mut row);
            page += &format!("| `{}` | {} |\n", design.name, row.cells.join(" | "));
            shortfalls.extend(
                row.shortfalls
                    .iter()
                    .map(|text| format!("- `{}`: {text}\n", design.name)),
            );
        }
        let campaigns: String = self
            .mutate
            .iter()
            .flat_map(|report| &report.runs)
            .map(campaign)
            .collect();
        for (title, list) in [("Mutation", campaigns), ("Shortfalls", shortfalls)] {
            if !list.is_empty() {
                page += &format!("\n## {title}\n\n{list}");
            }
        }
        page
    }

    fn regression(&self, design: &Design, designs: &[Design], row: &mut Row) {
        let mut all = self.test.iter().flat_map(|report| &report.designs);
        let Some(found) = all.find(|found| found.name == design.name) else {
            return row.blank(NOT_RUN, 3);
        };
        let tests = self.test.iter().flat_map(|report| &report.tests);
        let seeds = tests.filter(|test| test.design == design.name && test.seed.is_some());
        let long = seeds.filter(|test| test.checked >= OPERATIONS).count();
        let failed =
            (!found.passed).then(|| format!("{} of {} tests fail", found.failed, found.tests));
        let few = (long < SEEDS)
            .then(|| format!("{long} seeds of {OPERATIONS} operations, short of {SEEDS}"));
        row.add(found.seeds, failed.into_iter().chain(few));
        row.add(found.checked, None);
        let covers = &found.coverage.covers;
        let is_twin = |system: &&Design| design.kind == Kind::Soak && system.name == design.family;
        let excused = designs
            .iter()
            .find(is_twin)
            .map_or(Vec::new(), |system| self.covers_hit(system));
        let missed = covers
            .missed
            .iter()
            .filter(|cover| !excused.contains(cover));
        row.add(
            covers,
            missed.map(|cover| format!("no test reaches `{cover}`")),
        );
    }

    /// The cover points of a design at its defaults that its tests hit.
    fn covers_hit(&self, design: &Design) -> Vec<String> {
        let mut all = self.test.iter().flat_map(|report| &report.designs);
        let netlist =
            (design.params_at("")).and_then(|params| design.netlist(&params, &design.top_module()));
        let (Some(found), Ok(netlist)) = (all.find(|found| found.name == design.name), netlist)
        else {
            return Vec::new();
        };
        let mut hit = Vec::new();
        for module in &netlist.modules {
            let covers = module
                .properties
                .iter()
                .filter(|it| it.kind == PropertyKind::Cover);
            let names = covers.map(|cover| {
                module.signals[cover.holds]
                    .source
                    .trim_end_matches(".holds")
            });
            hit.extend(names.map(|name| format!("{}.{name}", module.block)));
        }
        hit.retain(|cover| !found.coverage.covers.missed.contains(cover));
        hit
    }

    fn lint(&self, design: &Design, row: &mut Row) {
        match &runs(&self.lint, design)[..] {
            [] => row.blank(NOT_RUN, 1),
            runs => {
                let clean = runs.iter().filter(|run| run.passed).count();
                row.add(format!("{clean}/{} clean", runs.len()), failures(runs));
            }
        }
    }

    fn proofs(&self, design: &Design, row: &mut Row) {
        let runs = runs(&self.prove, design);
        if runs.is_empty() {
            return row.blank(
                if design.proofs.is_empty() {
                    "none"
                } else {
                    NOT_RUN
                },
                1,
            );
        }
        let describe = |run: &&Run<Proof>| {
            let outcome = run.result.as_ref().map_or("no result".to_owned(), |proof| {
                let proved = proof
                    .assertions
                    .iter()
                    .filter(|it| it.status == Status::Proved)
                    .count();
                let rest = proof.bound().map_or(String::new(), |depth| {
                    format!(", the rest to cycle {depth}")
                });
                let how = design.proved_parts.map_or("", |_| " in parts");
                format!("{proved}/{} proved{how}{rest}", proof.assertions.len())
            });
            match &run.settings[..] {
                [] => outcome,
                settings => format!("{}: {outcome}", settings.join(" ")),
            }
        };
        let left_out = design.proofs.len().saturating_sub(runs.len());
        let left_out = (left_out > 0).then(|| format!("{left_out} of its proofs did not run"));
        let text = runs.iter().map(describe).collect::<Vec<_>>().join("<br>");
        row.add(text, failures(&runs).chain(left_out));
    }

    fn timing(&self, design: &Design, row: &mut Row) {
        let mut runs = runs(&self.timing, design);
        let timed = design.params_for_synthesis(&[]).ok();
        runs.retain(|run| design.params(&run.settings).ok() == timed);
        let on = |part| runs.first()?.result.as_ref()?.on(part);
        let rate = |part| {
            on(part).map_or(NOT_RUN.to_owned(), |timing| {
                format!("{:.0}", timing.median_mhz.floor())
            })
        };
        row.add(rate(Part::Ecp5), failures(&runs));
        row.add(rate(Part::Nexus), None);
        match on(Part::Ecp5).map(|timing| timing.area) {
            Some(area) => [area.luts, area.flip_flops, area.block_rams]
                .into_iter()
                .for_each(|count| row.add(count, None)),
            None => row.blank("", 3),
        }
    }

    fn mutation(&self, design: &Design, row: &mut Row) {
        let mut runs = self.mutate.iter().flat_map(|report| &report.runs);
        let family = format!("{}-family", design.family);
        let drew = |run: &&Run<Campaign>| match &run.result {
            Some(campaign) => campaign.designs.contains(&design.name),
            None => run.design == design.name || run.design == family,
        };
        match runs.find(drew) {
            Some(run) => {
                let score = run
                    .result
                    .as_ref()
                    .map_or("no result".to_owned(), |it| it.score.percent());
                let stale = (run.result.as_ref().filter(|it| it.is_retry))
                    .map(|_| "its mutation score is from `--retry`, not a fresh seed".to_owned());
                row.add(score, failures(&[run]).chain(stale));
            }
            None if design.kind == Kind::Soak => row.blank("none", 1),
            None => row.blank(NOT_RUN, 1),
        }
    }
}

fn runs<'a, T>(report: &'a Option<Report<T>>, design: &Design) -> Vec<&'a Run<T>> {
    let all = report.iter().flat_map(|report| &report.runs);
    all.filter(|run| run.design == design.name).collect()
}

/// The first line of each failure, and the command that shows the rest.
fn failures<T>(runs: &[&Run<T>]) -> impl Iterator<Item = String> {
    runs.iter().filter_map(|run| {
        let line = run.failure.as_ref()?.lines().next()?;
        Some(format!("{line} (`{}`)", run.repeat))
    })
}

fn campaign(run: &Run<Campaign>) -> String {
    run.result.as_ref().map_or(String::new(), |Campaign { score, seed, sites, .. }| {
        format!(
            "- `{}`, seed {seed}, {sites} sites: {} killed, {} proved equivalent, {} survived.\n",
            run.title(), score.killed, score.equivalent, score.survived
        )
    })
}
