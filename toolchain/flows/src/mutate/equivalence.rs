//! Proves with ABC that a mutant has the original's outputs on every input sequence, starting,
//! as simulation does, from zeros.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use uncore_toolchain::{Netlist, Result, verilog};

use super::Mutant;
use crate::abc::{self, ABC};
use crate::folder::{self, DESIGN, Folder};
use crate::wrapping::{self, DUT, Reset, WRAPPER};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Equivalence {
    Proved,
    /// Some legal input sequence shows the fault at an output.
    Refuted,
    Undecided,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Inputs {
    Any,
    /// Those that begin with a reset and keep the design's assumptions.
    Legal,
}

/// Fails if a tool that the proofs need is missing.
pub fn require_tools() -> Result<()> {
    folder::require(&["yosys", ABC])
}

impl Mutant {
    /// Whether the fault is invisible at the ports of `design`. The faulty module is tried alone
    /// first, which is quick and often enough. Each attempt gets at most `limit`.
    pub fn equivalence(&self, design: &Netlist, limit: Duration) -> Result<Equivalence> {
        for (id, module) in design.modules.iter().enumerate() {
            if !self.is_in(module) {
                continue;
            }
            let modules = design.modules[..=id].to_vec();
            let is_top = id == design.top_id();
            if is_top
                || self.compare(&Netlist { modules }, Inputs::Any, limit)? != Equivalence::Proved
            {
                return self.compare(design, Inputs::Legal, limit);
            }
        }
        Ok(Equivalence::Proved)
    }

    fn compare(&self, original: &Netlist, inputs: Inputs, limit: Duration) -> Result<Equivalence> {
        let mut faulty = original.clone();
        self.apply(&mut faulty);
        for module in &mut faulty.modules {
            module.name += "___mutant";
        }
        let top = original.top();
        let [right, wrong] =
            ["out_", "mutant_"].map(|prefix| wrapping::list(prefix, wrapping::outputs(top)));
        let legal = inputs == Inputs::Legal;
        let excused = if legal && top.reset.is_some() {
            "!started"
        } else {
            "0"
        };
        let body = wrapping::instance(top, DUT, "out_")
            + &wrapping::instance(faulty.top(), "mutant", "mutant_")
            + &format!("  always @* assert ({excused} || {{{right}}} == {{{wrong}}});\n");

        let folder = Folder::with_export(original)?;
        folder.write("mutant.v", &verilog::write(&faulty))?;
        folder.write(
            "wrapper.v",
            &wrapping::formal(top, if legal { Reset::AtFirst } else { Reset::Free }, &body),
        )?;
        let assumptions = if legal { "-formal" } else { "" };
        folder.yosys(&format!(
            "read_verilog mutant.v; read_verilog {assumptions} {DESIGN}; chformal -assert -cover -remove; \
             read_verilog -formal wrapper.v; hierarchy -check -top {WRAPPER}; proc -norom -noopt; flatten -noscopeinfo; async2sync; \
             chformal -lower; opt_clean; chformal -early; memory_collect; memory_map; \
             setundef -zero -init -undriven; aigmap; techmap; aigmap; \
             select -assert-count 1 t:$assert; write_aiger -zinit miter.aig"
        ))?;
        let answers = abc::run(&folder, "miter.aig", &[], "pdr -a", limit)?;
        Ok(match (answers.proves(0), answers.raised.is_empty()) {
            (true, _) => Equivalence::Proved,
            (false, false) => Equivalence::Refuted,
            (false, true) => Equivalence::Undecided,
        })
    }
}
