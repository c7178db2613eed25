//! Proofs at the parameters that the catalogue names.

use std::path::PathBuf;
use std::time::Duration;

use uncore_flows::prove::{Proof, Settings, prove};
use uncore_harness::{Design, Params, Result};

use crate::{Run, Subject};

pub struct Plan {
    pub limit: Duration,
    pub depth: u32,
    /// The folder for the waves of counter-examples.
    pub out: PathBuf,
}

/// The parameters of a design's proofs, or with `quick` of those that CI runs.
pub fn parameters(design: &Design, quick: bool) -> Result<Vec<Params>> {
    let proofs = design.proofs.iter().filter(|proof| proof.quick || !quick);
    proofs
        .map(|proof| design.params_at(proof.settings))
        .collect()
}

pub fn run(subject: &Subject, plan: &Plan) -> Result<Run<Proof>> {
    let mut words = subject.design.settings(&subject.params);
    words.insert(0, subject.design.name.clone());
    let settings = Settings {
        limit: plan.limit,
        depth: plan.depth,
        trace: plan.out.join(words.join("-").replace('=', "") + ".vcd"),
    };
    let options = format!("--seconds {} --depth {}", plan.limit.as_secs(), plan.depth);
    subject.run(
        ("prove", &options),
        |netlist| Ok(prove(netlist, &settings)?),
        Proof::failure,
    )
}
