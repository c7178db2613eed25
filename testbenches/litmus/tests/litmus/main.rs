//! The litmus runner, on the tests in `examples/litmus` and on small ones of its own.

mod machines;
mod reading;

use uncore_catalogue::{coherent, find};
use uncore_litmus::{Flaw, Plan, Report, Test};
use uncore_toolchain::Options;

const ONCE: Plan = Plan {
    runs: 1,
    seed: 1,
    threads: 1,
};

fn run(
    machine: &str,
    settings: &str,
    options: &Options,
    tests: &[Test],
    plan: Plan,
) -> Vec<Result<Report, Flaw>> {
    let design = find(machine).unwrap();
    let (start, params) = (
        coherent(&design).unwrap(),
        design.params_at(settings).unwrap(),
    );
    uncore_litmus::run(tests, plan, || start(&params, options), |_| {}).unwrap()
}

fn states(report: &Report) -> Vec<&str> {
    report.states.iter().map(|row| row.state.as_str()).collect()
}
