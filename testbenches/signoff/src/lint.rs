//! Lint at one set of parameters, with the replays of a random run.

use uncore_flows::lint::{self, Check, Form, Unknowns};
use uncore_harness::{Design, Kind, Result};
use uncore_regression::{Case, Test};
use uncore_toolchain::{Netlist, Options};

use crate::{Run, Subject};

/// The run that is replayed. Gate-level simulation is slow, so it is short.
const REPLAYED: Test = Test::Seed {
    seed: 1,
    operations: 100,
};

/// Reads the export with each tool, and replays a run on each of `forms`.
pub fn run(subject: &Subject, forms: &[Form]) -> Result<Run<Vec<Check>>> {
    let flow = |netlist: &Netlist| {
        let mut checks = lint::read(netlist)?;
        checks.extend(replays(subject, forms)?);
        Ok(checks)
    };
    subject.run(("lint", ""), flow, |checks| {
        let complaint =
            |check: &Check| Some(format!("{}: {}", check.name, check.failure.as_ref()?));
        let complaints: Vec<String> = checks.iter().filter_map(complaint).collect();
        (!complaints.is_empty()).then(|| complaints.join("\n"))
    })
}

pub fn unknowns(design: &Design) -> Unknowns {
    match design.kind {
        Kind::Block => Unknowns::WhileNotValid,
        Kind::System | Kind::Soak => Unknowns::Never,
    }
}

fn replays(subject: &Subject, forms: &[Form]) -> Result<Vec<Check>> {
    let case = Case {
        design: subject.design,
        params: subject.params.clone(),
        test: REPLAYED,
    };
    let verdict = case.run(&Options {
        record: true,
        ..Options::default()
    })?;
    let sim = verdict.outcome.as_ref().map(|outcome| &outcome.sim);
    let (None, Some((sim, recording))) = (
        &verdict.failure,
        sim.and_then(|sim| Some((sim, sim.recording()?))),
    ) else {
        return Ok(vec![Check {
            name: "the run to replay".to_owned(),
            failure: verdict
                .failure
                .or_else(|| Some("nothing was recorded".to_owned())),
        }]);
    };
    let unknowns = unknowns(subject.design);
    forms
        .iter()
        .map(|&form| Ok(lint::replay(sim.netlist(), recording, form, unknowns)?))
        .collect()
}
