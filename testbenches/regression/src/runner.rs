use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use uncore_harness::{Cause, Result};
use uncore_toolchain::{Coverage, Engine, Options};

use crate::case::{Case, Test};

/// What became of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub design: String,
    pub name: String,
    pub seed: Option<u64>,
    pub failure: Option<String>,
    /// The command that repeats it.
    pub repeat: String,
    /// The command that runs the short scenario to which a failing seed was shrunk.
    pub shrunk: Option<String>,
    pub cycles: u64,
    pub checked: u64,
    pub seconds: f64,
}

impl CaseResult {
    pub(crate) fn new(case: &Case, engine: Engine, failure: Option<String>) -> Self {
        Self {
            design: case.design.name.clone(),
            name: case.name(),
            seed: match case.test {
                Test::Seed { seed, .. } => Some(seed),
                Test::Scenario(_) | Test::Scrambled { .. } => None,
            },
            failure,
            repeat: case.command(engine),
            shrunk: None,
            cycles: 0,
            checked: 0,
            seconds: 0.0,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Results {
    /// In the order of the cases.
    pub cases: Vec<CaseResult>,
    /// For each design, merged over the runs that passed.
    pub coverage: BTreeMap<String, Coverage>,
}

impl Results {
    pub(crate) fn cover(&mut self, design: &str, coverage: &Coverage) {
        let merged = self.coverage.entry(design.to_owned()).or_default();
        merged.merge(coverage);
    }
}

/// Runs `cases` on rayon's threads, calling `progress` after each. Coverage is always on.
pub fn run(cases: &[Case], options: &Options, progress: impl Fn() + Sync) -> Result<Results> {
    let options = Options {
        coverage: true,
        ..options.clone()
    };
    let results = Mutex::new(Results::default());
    let one = |case: &Case| {
        if uncore_harness::interrupted() {
            let failure = Cause::Interrupted.to_string();
            return Ok(CaseResult::new(case, options.engine, Some(failure)));
        }
        let began = Instant::now();
        let verdict = case.run(&options)?;
        let mut result = CaseResult::new(case, options.engine, verdict.failure);
        if let Some(outcome) = verdict.outcome {
            (result.cycles, result.checked) = (outcome.sim.cycle(), outcome.checked);
            if let (None, Some(coverage)) = (&result.failure, outcome.sim.coverage()) {
                let mut results = results.lock().expect("merging does not panic");
                results.cover(&result.design, &coverage);
            }
        }
        result.seconds = began.elapsed().as_secs_f64();
        progress();
        Ok(result)
    };
    // Cases differ in length a thousandfold, so none is bundled with its neighbours.
    let cases = cases.par_iter().with_max_len(1).map(one);
    Ok(Results {
        cases: cases.collect::<Result<_>>()?,
        ..results.into_inner().expect("merging does not panic")
    })
}
