//! Applies a recorded run's inputs in Icarus, where state starts unknown, and compares outputs.

use std::collections::HashMap;

use uncore_toolchain::netlist::{BigUint, Module, Signal};
use uncore_toolchain::{Netlist, Recording, Result};

use super::Check;
use crate::folder::{self, DESIGN, Folder, PATIENCE, unexpected};
use crate::wrapping::{self, DUT, WRAPPER};

/// What a run is replayed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Export,
    /// Yosys's generic gates and flip-flops, which have no power-up value. Memories stay whole.
    Gates,
}

/// When an output may be X after reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknowns {
    Never,
    /// While the `valid` beside it is low: `pop_valid` for `pop_data`, or `sum_valid` for `sum`.
    WhileNotValid,
}

/// The ports' values in one cycle, by name.
type Row<'a> = HashMap<&'a str, BigUint>;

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
    let rows = || (0..run.cycles()).map(|cycle| row(top, run, cycle));
    let bits = |row: Row| {
        wrapping::inputs(top)
            .map(|port| binary(&row, port))
            .collect::<String>()
    };
    // A leading 0 gives a design without inputs a line too.
    let inputs: String = rows().map(|row| format!("0{}\n", bits(row))).collect();
    folder.write("inputs.txt", &inputs)?;
    folder.write("replay.v", &testbench(top, run.cycles()))?;
    let arguments = [
        "-g2005",
        "-s",
        WRAPPER,
        "-o",
        "replay.vvp",
        design,
        "replay.v",
    ];
    folder.run("iverilog", &arguments, PATIENCE)?.success()?;
    let log = folder
        .run("vvp", &["-n", "replay.vvp"], PATIENCE)?
        .success()?;

    let lines: Vec<Vec<&str>> = log
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let widths = Vec::from_iter(wrapping::outputs(top).map(Signal::width));
    let is_row = |words: &Vec<&str>| {
        words
            .iter()
            .map(|word| word.len())
            .eq(widths.iter().copied())
    };
    if lines.len() != run.cycles() || !lines.iter().all(is_row) {
        return Err(unexpected("vvp", &log));
    }
    let in_reset = |row: &Row| {
        top.reset
            .map(|reset| row[top.signals[reset].name.as_str()].bit(0))
    };
    let mut compared = (rows().zip(lines).enumerate())
        .skip_while(|(_, (row, _))| in_reset(row) == Some(false))
        .skip_while(|(_, (row, _))| in_reset(row) == Some(true))
        .peekable();
    let failure = match compared.peek() {
        None => Some("the run has no cycle after a reset, so nothing was compared".to_owned()),
        Some(_) => compared.find_map(|(cycle, (row, words))| {
            Some(format!(
                "cycle {cycle}: {}",
                difference(top, &row, &words, unknowns)?
            ))
        }),
    };
    let name = name.to_owned();
    Ok(Check { name, failure })
}

fn row<'a>(top: &'a Module, run: &Recording, cycle: usize) -> Row<'a> {
    let named = |(port, value): (usize, _)| (top.signals[port].name.as_str(), value);
    run.row(cycle).map(named).collect()
}

fn binary(row: &Row, port: &Signal) -> String {
    format!("{:01$b}", row[port.name.as_str()], port.width())
}

/// Prints the outputs just before each rising edge, a line a cycle.
fn testbench(top: &Module, cycles: usize) -> String {
    let registers = wrapping::declare("reg", "in_", wrapping::inputs(top));
    let instance = wrapping::instance(top, DUT, "out_");
    let width: usize = wrapping::inputs(top).map(Signal::width).sum();
    let inputs = wrapping::list("in_", wrapping::inputs(top));
    let apply = if width == 0 {
        String::new()
    } else {
        format!("{{{inputs}}} = inputs[cycle];")
    };
    let print = |port: &Signal| format!("      $write(\"%b \", out_{});\n", port.name);
    let prints: String = wrapping::outputs(top).map(print).collect();
    format!(
        r#"module {WRAPPER};
  reg clock = 0;
  reg [{width}:0] inputs [1:{cycles}];
  integer cycle;
{registers}{instance}  initial begin
    $readmemb("inputs.txt", inputs, 1, {cycles});
    for (cycle = 1; cycle <= {cycles}; cycle = cycle + 1) begin
      {apply}
      #1;
{prints}      $display;
      clock = 1;
      #1 clock = 0;
    end
  end
endmodule
"#
    )
}

fn difference(top: &Module, row: &Row, words: &[&str], unknowns: Unknowns) -> Option<String> {
    wrapping::outputs(top)
        .zip(words)
        .find_map(|(port, &actual)| {
            let expected = binary(row, port);
            if actual == expected {
                return None;
            }
            let invalid = valid_of(top, port).is_some_and(|valid| !row[valid].bit(0));
            let excused = invalid && unknowns == Unknowns::WhileNotValid;
            let agrees = |(got, want): (char, char)| got == want || (excused && got == 'x');
            let all_agree = actual.chars().zip(expected.chars()).all(agrees);
            (!all_agree).then(|| format!("`{}`: expected {expected}, got {actual}", port.source))
        })
}

/// The output that tells whether `data` means anything: the `valid` with the longest common start.
fn valid_of<'a>(top: &'a Module, data: &Signal) -> Option<&'a str> {
    if data.name.ends_with("valid") || data.name.ends_with("ready") {
        return None;
    }
    let stem = format!("{}_", data.name);
    let guards = |name: &&str| {
        name.strip_suffix("valid")
            .is_some_and(|start| stem.starts_with(start))
    };
    let flags = wrapping::outputs(top).filter(|port| port.width() == 1);
    flags
        .map(|port| port.name.as_str())
        .filter(guards)
        .max_by_key(|name| name.len())
}
