//! Shows the export to three other tools, and replays a run on it with four-state logic.

mod replay;

use serde::{Deserialize, Serialize};
use uncore_toolchain::{Netlist, Result};

use crate::folder::{self, DESIGN, Folder, PATIENCE};
pub use crate::testbench::Unknowns;
pub use replay::{Form, replay};

/// The most lines of a tool's complaints that a report holds.
const MOST_LINES: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    /// What the tool or the replay found.
    pub failure: Option<String>,
}

/// Reads the export with Verilator, Icarus and Yosys, without and with its properties.
/// Any warning is a failure.
pub fn read(netlist: &Netlist) -> Result<Vec<Check>> {
    folder::require(&["verilator", "iverilog", "yosys"])?;
    let (folder, top) = (Folder::with_export(netlist)?, netlist.name());
    let verilator = [
        "--lint-only",
        "-Wall",
        "--quiet",
        "--top-module",
        top,
        DESIGN,
    ];
    let icarus = ["-Wall", "-t", "null", "-s", top, DESIGN];
    let yosys = |option| {
        format!(
            "read_verilog {option} {DESIGN}; hierarchy -check -top {top}; proc; check -assert; \
             select -assert-none t:$dlatch"
        )
    };
    let (plain, formal) = (yosys(""), yosys("-formal"));
    let runs: [(&str, &str, &[&str], &[&str]); 6] = [
        ("verilator", "", &[], &verilator),
        ("verilator", " with FORMAL", &["-DFORMAL"], &verilator),
        ("iverilog", "", &["-g2005"], &icarus),
        ("iverilog", " with FORMAL", &["-g2012", "-DFORMAL"], &icarus),
        ("yosys", "", &["-q", "-p"], &[&plain]),
        ("yosys", " with FORMAL", &["-q", "-p"], &[&formal]),
    ];
    let check = |(tool, variant, options, arguments): (&str, &str, &[&str], &[&str])| {
        let finished = folder.run(tool, &[options, arguments].concat(), PATIENCE)?;
        let lines: Vec<&str> = finished.log.lines().take(MOST_LINES).collect();
        let failure = match (lines.is_empty(), finished.status.success()) {
            (true, true) => None,
            (true, false) => Some(format!("failed ({})", finished.status)),
            (false, _) => Some(lines.join("\n")),
        };
        let name = format!("{tool}{variant}");
        Ok(Check { name, failure })
    };
    runs.into_iter().map(check).collect()
}
