//! SymbiYosys runs, in which each output of the model is one property.

use std::time::Duration;

use serde::Deserialize;
use uncore_toolchain::Result;
use uncore_toolchain::netlist::{Module, PropertyKind};

use super::Finding;
use crate::abc::{ABC, Answers};
use crate::folder::{DESIGN, Folder, PATIENCE, unexpected};
use crate::wrapping::{self, DUT, WRAPPER};

const SBY: &str = "yowasp-sby";
pub(super) const TOOLS: [&str; 4] = [SBY, "yosys", ABC, "yosys-witness"];

/// A cover that every design gets, so that assumptions which contradict each other cannot
/// make a proof empty.
pub(super) const LEAVES_RESET: &str = "assumptions_let_it_leave_reset";

/// Makes assertions of assertions, or of covers, which then fail when they are reached. The free
/// bit keeps Yosys from merging two that are alike, after which one would have no answer.
const GOALS: &str = r#"(* techmap_celltype = "CELL" *)
module goal(input A, EN);
  wire waived;
  \$anyseq #(.WIDTH(1)) waiver(.Y(waived));
  \$assert _TECHMAP_REPLACE_(.A(CONDITION || waived), .EN(EN));
endmodule
"#;

/// The assertions or the covers of one design.
pub(super) struct Model<'a> {
    folder: &'a Folder,
    /// The name of the job's files and folder.
    job: &'static str,
    script: String,
}

/// The part of a model's map that names its outputs.
#[derive(Deserialize)]
struct OutputMap {
    asserts: Vec<Vec<String>>,
}

impl<'a> Model<'a> {
    /// The model of the `count` properties of one kind.
    pub fn new(folder: &'a Folder, top: &Module, kind: PropertyKind, count: usize) -> Result<Self> {
        let (job, other, condition) = match kind {
            PropertyKind::Cover => ("cover", "assert", "!A"),
            _ => ("assert", "cover", "A"),
        };
        let goals = GOALS
            .replace("CELL", &format!("${job}"))
            .replace("CONDITION", condition);
        folder.write(&format!("{job}.v"), &goals)?;
        let reset = top.reset.map_or("0".to_owned(), |reset| {
            format!("in_{}", top.signals[reset].name)
        });
        let body = wrapping::instance(top, DUT, "out_")
            + &format!("  always @* {LEAVES_RESET}: cover (started && !{reset});\n");
        folder.write("wrapper.v", &wrapping::formal(top, true, &body))?;
        // `-early` checks a property in the cycle in which it is sampled, not the one after.
        let script = format!(
            "read_verilog -formal {DESIGN} wrapper.v\nsetattr -set keep 1 {WRAPPER}/w:out_*\n\
             prep -flatten -top {WRAPPER}\nasync2sync\nchformal -lower\nopt_clean\n\
             chformal -early\nchformal -{other} -remove\ntechmap -max_iter 1 -map {job}.v\n\
             select -assert-count {count} t:$assert"
        );
        Ok(Self {
            folder,
            job,
            script,
        })
    }

    /// Writes the and-inverter graph, and gives its file.
    pub fn build(&self) -> Result<String> {
        self.run("mode prep\nmake_model aig", "", Duration::ZERO)?;
        Ok(format!("{}/model/design_aiger.aig", self.job))
    }

    /// Runs an ABC engine that stops by itself after `limit`.
    pub fn check(&self, options: &str, engine: &str, limit: Duration) -> Result<Answers> {
        let options = format!("{options}\nexpect pass,fail,unknown\nvcd_sim on");
        self.run(
            &options,
            &format!("abc {engine} -T {}", limit.as_secs()),
            limit,
        )?;
        Answers::parse(
            &self
                .folder
                .read(SBY, &format!("{}/engine_0/logfile.txt", self.job))?,
        )
    }

    /// The wave of the counter-example that the last check found.
    pub fn trace(&self) -> Result<String> {
        self.folder
            .read(SBY, &format!("{}/engine_0/trace.vcd", self.job))
    }

    /// For each output of the last run, its place among `findings`. A property has no output
    /// if Yosys has found that it never goes wrong.
    pub fn outputs(&self, findings: &[Finding]) -> Result<Vec<usize>> {
        let map: OutputMap = self
            .folder
            .read_json(SBY, &format!("{}/model/design_aiger.ywa", self.job))?;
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
        let (job, script, timeout) = (self.job, &self.script, PATIENCE + limit);
        let file = format!("{job}.sby");
        self.folder.write(
            &file,
            &format!(
                "[options]\n{options}\ntimeout {}\n[engines]\n{engine}\n[script]\n{script}\n\
                 [files]\n{DESIGN}\nwrapper.v\n{job}.v\n",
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
