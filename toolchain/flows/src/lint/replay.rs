//! Runs the testbench of a recorded run in Icarus, where state starts unknown.

use uncore_toolchain::{Netlist, Recording, Result};

use super::Check;
use crate::folder::{self, DESIGN, Folder, PATIENCE, unexpected};
use crate::testbench::{self, FAILED, PASSED, Unknowns};

/// What a run is replayed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Export,
    /// Yosys's generic gates and flip-flops, which have no power-up value. Memories stay whole.
    Gates,
}

/// Outputs are compared from the end of the first reset, or from the start if there is no reset.
pub fn replay(netlist: &Netlist, run: &Recording, form: Form, unknowns: Unknowns) -> Result<Check> {
    folder::require(&["iverilog", "vvp"])?;
    let (folder, top) = (Folder::with_export(netlist)?, netlist.top());
    let (name, design) = match form {
        Form::Export => ("replay on the export", DESIGN),
        Form::Gates => {
            folder.yosys(&format!(
                "read_verilog {DESIGN}; synth -flatten -top {} -run :fine; opt -fast -full; \
                 techmap; opt -fast; abc; splitnets; opt -fast -purge; write_verilog -noattr gates.v",
                top.name
            ))?;
            ("replay on the gates", "gates.v")
        }
    };
    let failure = match testbench::write(top, run, unknowns, "uncore lint") {
        None => Some("the run has no cycle after a reset, so nothing was compared".to_owned()),
        Some(text) => {
            folder.write("replay.v", &text)?;
            first_difference(&folder, &testbench::name(top), design)?
        }
    };
    let name = name.to_owned();
    Ok(Check { name, failure })
}

fn first_difference(folder: &Folder, top: &str, design: &str) -> Result<Option<String>> {
    let arguments = ["-g2005", "-s", top, "-o", "replay.vvp", design, "replay.v"];
    folder.run("iverilog", &arguments, PATIENCE)?.success()?;
    let finished = folder.run("vvp", &["-n", "replay.vvp"], PATIENCE)?;
    match finished.log.lines().next() {
        Some(line) if line.starts_with(FAILED) => Ok(Some(line[FAILED.len()..].to_owned())),
        Some(line) if line.starts_with(PASSED) && finished.status.success() => Ok(None),
        _ => Err(unexpected("vvp", &finished.log)),
    }
}
