use serde::{Deserialize, Serialize};

use crate::coverage::CoverageReport;
use crate::runner::{CaseResult, Results};

/// What `uncore test --json` prints.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub passed: bool,
    pub designs: Vec<DesignReport>,
    pub tests: Vec<CaseResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DesignReport {
    pub name: String,
    pub passed: bool,
    pub tests: usize,
    pub failed: usize,
    /// The random runs, over all corners.
    pub seeds: usize,
    /// The operations that they checked.
    pub checked: u64,
    pub cycles: u64,
    pub coverage: CoverageReport,
}

impl From<Results> for Report {
    fn from(results: Results) -> Self {
        let by_design = results
            .cases
            .chunk_by(|one, next| one.design == next.design);
        let designs = by_design.map(|tests| {
            let name = tests[0].design.clone();
            let failed = tests.iter().filter(|test| test.failure.is_some()).count();
            let seeds = tests.iter().filter(|test| test.seed.is_some());
            DesignReport {
                passed: failed == 0,
                tests: tests.len(),
                failed,
                seeds: seeds.clone().count(),
                checked: seeds.map(|test| test.checked).sum(),
                cycles: tests.iter().map(|test| test.cycles).sum(),
                coverage: (results.coverage.get(&name).map(Into::into)).unwrap_or_default(),
                name,
            }
        });
        let designs: Vec<DesignReport> = designs.collect();
        Self {
            passed: designs.iter().all(|design| design.passed),
            designs,
            tests: results.cases,
        }
    }
}
