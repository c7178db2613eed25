//! SymbiYosys runs, in which each output of the model is one property.

use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use uncore_toolchain::netlist::Driver;
use uncore_toolchain::{Netlist, Result};

use super::Finding;
use crate::abc::{ABC, Answers};
use crate::folder::{DESIGN, Folder, PATIENCE, unexpected};
use crate::wrapping::{self, DUT, Reset, WRAPPER};

const SBY: &str = "yowasp-sby";
pub(super) const TOOLS: [&str; 4] = [SBY, "yosys", ABC, "yosys-witness"];

/// A cover that every design gets, so that assumptions which contradict each other cannot
/// make a proof empty.
pub(super) const LEAVES_RESET: &str = "assumptions_let_it_leave_reset";

/// What a model's outputs stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// The assertions, each of which may rely on all of them having held so far. The first
    /// failure is still found, but an answer counts only for the whole set.
    Together,
    /// As `Together`, but from any state at all: the step of an induction.
    Step,
    /// The assertions, each on its own.
    Apart,
    /// The covers, as assertions that fail when they are reached.
    Covers,
}

impl Goal {
    /// The name of the job's files and folder.
    fn job(self) -> &'static str {
        match self {
            Self::Together => "together",
            Self::Step => "step",
            Self::Apart => "apart",
            Self::Covers => "covers",
        }
    }

    /// Where all state starts with any value, a later reset begins a run that the first one could
    /// begin too. Leaving those out loses nothing, and lets the solvers go much deeper.
    fn reset(self, netlist: &Netlist) -> Reset {
        let has_power_up_values = netlist.modules.iter().any(|module| {
            let mut drivers = module.signals.iter().map(|signal| &signal.driver);
            drivers.any(|driver| matches!(driver, Driver::Register(cell) if cell.initial.is_some()))
                || module
                    .memories
                    .iter()
                    .any(|memory| memory.initial.is_some())
        });
        match (self, has_power_up_values) {
            (Self::Step, true) => Reset::Free,
            (Self::Step, false) => Reset::Never,
            (_, true) => Reset::AtFirst,
            (_, false) => Reset::OnlyAtFirst,
        }
    }

    /// A Yosys mapping for the property cells. The free bit keeps Yosys from merging two that
    /// are alike, after which one would have no answer.
    fn mapping(self) -> String {
        const HELD_SO_FAR: &str = r"
  (* init = 1'b0 *) wire broke;
  \$ff #(.WIDTH(1)) history(.D(EN && !A), .Q(broke));
  \$assume so_far(.A(!broke), .EN(1'b1));";
        let (cell, condition, history) = match self {
            Self::Together | Self::Step => ("assert", "A", HELD_SO_FAR),
            Self::Apart => ("assert", "A", ""),
            Self::Covers => ("cover", "!A", ""),
        };
        format!(
            r#"(* techmap_celltype = "${cell}" *)
module goal(input A, EN);{history}
  wire waived;
  \$anyseq #(.WIDTH(1)) waiver(.Y(waived));
  \$assert _TECHMAP_REPLACE_(.A({condition} || waived), .EN(EN));
endmodule
"#
        )
    }
}

/// The assertions or the covers of one design.
pub(super) struct Model<'a> {
    pub folder: &'a Folder,
    pub goal: Goal,
    script: String,
}

/// The part of a model's map that names its outputs.
#[derive(Deserialize)]
struct OutputMap {
    asserts: Vec<Vec<String>>,
}

#[derive(Deserialize)]
struct Witness {
    steps: Vec<IgnoredAny>,
}

impl<'a> Model<'a> {
    /// The model of `count` properties.
    pub fn new(folder: &'a Folder, netlist: &Netlist, goal: Goal, count: usize) -> Result<Self> {
        let (job, top) = (goal.job(), netlist.top());
        let other = if goal == Goal::Covers {
            "assert"
        } else {
            "cover"
        };
        folder.write(&format!("{job}.v"), &goal.mapping())?;
        let reset = top.reset.map_or("0".to_owned(), |reset| {
            format!("in_{}", top.signals[reset].name)
        });
        let body = wrapping::instance(top, DUT, "out_")
            + &format!("  always @* {LEAVES_RESET}: cover (started && !{reset});\n");
        folder.write(
            &format!("{job}_wrapper.v"),
            &wrapping::formal(top, goal.reset(netlist), &body),
        )?;
        let start = if goal == Goal::Step {
            "memory_map\nsetattr -unset init\n"
        } else {
            ""
        };
        // `-early` checks a property in the cycle in which it is sampled, not the one after.
        let script = format!(
            "read_verilog -formal {DESIGN} {job}_wrapper.v\nsetattr -set keep 1 {WRAPPER}/w:out_*\n\
             prep -flatten -top {WRAPPER}\nasync2sync\nchformal -lower\nopt_clean\n\
             chformal -early\nchformal -{other} -remove\n{start}techmap -max_iter 1 -map {job}.v\n\
             select -assert-count {count} t:$assert"
        );
        Ok(Self {
            folder,
            goal,
            script,
        })
    }

    /// Writes the and-inverter graph, and gives its file.
    pub fn build(&self) -> Result<String> {
        self.run("mode prep\nmake_model aig", "", Duration::ZERO)?;
        Ok(format!("{}/model/design_aiger.aig", self.goal.job()))
    }

    /// Runs an ABC engine that stops by itself after `limit`.
    pub fn check(&self, options: &str, engine: &str, limit: Duration) -> Result<Answers> {
        let options = format!("{options}\nexpect pass,fail,unknown\nvcd_sim on");
        let ran = self.run(
            &options,
            &format!("abc {engine} -T {}", limit.as_secs()),
            limit,
        );
        let log = (self.folder).read(SBY, &format!("{}/engine_0/logfile.txt", self.goal.job()));
        // ABC aborts here if its time runs out while `pdr -n` strengthens a lemma.
        if log.as_ref().is_ok_and(|log| log.contains("ZPdr_ManDown")) {
            return Ok(Answers::default());
        }
        Answers::parse(&ran.and(log)?)
    }

    /// The last cycle and the wave of the last check's counter-example for `output`.
    pub fn trace(&self, output: usize) -> Result<(u32, String)> {
        // An engine that goes on after a failure numbers its traces.
        let only = format!("{}/engine_0/trace", self.goal.job());
        let numbered = format!("{only}_{output}");
        let stem = if self.folder.path(&format!("{numbered}.yw")).exists() {
            numbered
        } else {
            only
        };
        let witness: Witness = self.folder.read_json(SBY, &format!("{stem}.yw"))?;
        let cycle = witness.steps.len().saturating_sub(1) as u32;
        Ok((cycle, self.folder.read(SBY, &format!("{stem}.vcd"))?))
    }

    /// For each output of the last run, its place among `findings`. A property has no output
    /// if Yosys has found that it never goes wrong.
    pub fn outputs(&self, findings: &[Finding]) -> Result<Vec<usize>> {
        let map: OutputMap = self
            .folder
            .read_json(SBY, &format!("{}/model/design_aiger.ywa", self.goal.job()))?;
        let below_top = |finding: &Finding| {
            let path = format!("{}.{}", finding.instance, finding.name);
            path.split_once('.').map(|(_, below)| below.to_owned())
        };
        let paths: Vec<Option<String>> = findings.iter().map(below_top).collect();
        let place = |steps: &Vec<String>| {
            let path = steps.join(".").replace('\\', "");
            let below = path.strip_prefix(&format!("{DUT}.")).unwrap_or(&path);
            (paths
                .iter()
                .position(|known| known.as_deref() == Some(below)))
            .ok_or_else(|| unexpected(SBY, &format!("an unknown property, {path}")))
        };
        map.asserts.iter().map(place).collect()
    }

    fn run(&self, options: &str, engine: &str, limit: Duration) -> Result<()> {
        // SymbiYosys must time out first, since only it can stop the programs that it starts.
        let (job, script, timeout) = (self.goal.job(), &self.script, PATIENCE + limit);
        let file = format!("{job}.sby");
        self.folder.write(
            &file,
            &format!(
                "[options]\n{options}\ntimeout {}\n[engines]\n{engine}\n[script]\n{script}\n\
                 [files]\n{DESIGN}\n{job}_wrapper.v\n{job}.v\n",
                timeout.as_secs()
            ),
        )?;
        let arguments = [
            "--yosys",
            "yosys",
            "--abc",
            ABC,
            "--witness",
            "yosys-witness",
            "-f",
            &file,
        ];
        self.folder
            .run(SBY, &arguments, timeout * 2)?
            .success()
            .map(drop)
    }
}
