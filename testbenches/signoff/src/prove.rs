//! Proofs at the parameters that the catalogue names.

use std::path::PathBuf;
use std::time::Duration;

use uncore_flows::prove::{Proof, Settings, prove};
use uncore_harness::{Design, Kind, Params, Result};
use uncore_toolchain::{Coverage, Netlist, Options};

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
    let flow = |netlist: &Netlist| {
        let settings = Settings {
            limit: plan.limit,
            depth: plan.depth,
            trace: plan.out.join(words.join("-").replace('=', "") + ".vcd"),
            simulated: simulate(subject)?,
        };
        let Some(parts) = subject.design.proved_parts else {
            return Ok(prove(netlist, &settings)?);
        };
        let mut whole = Proof::default();
        for part in parts(&subject.params)? {
            // A second counter-example would overwrite the wave of the first.
            if whole.trace.is_none() {
                whole.add(prove(&part, &settings)?);
            }
        }
        Ok(whole)
    };
    let options = format!("--seconds {} --depth {}", plan.limit.as_secs(), plan.depth);
    subject.run(("prove", &options), flow, Proof::failure)
}

/// What the scenarios and one seed hit, in the runs that pass, and so keep the assumptions.
fn simulate(subject: &Subject) -> Result<Coverage> {
    // A soak design's seed is part of its hardware, so a seeded run is of another netlist.
    let seeds = u64::from(subject.design.kind != Kind::Soak);
    let plan = uncore_regression::Plan {
        seeds,
        scrambles: false,
        ..Default::default()
    };
    let cases = plan.cases(subject.design, &subject.params);
    let mut results = uncore_regression::run(&cases, &Options::default(), || ())?;
    Ok(results
        .coverage
        .remove(&subject.design.name)
        .unwrap_or_default())
}
