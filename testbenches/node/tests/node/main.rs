mod faults;
mod targets;

use uncore_harness::{Design, Outcome, Scenario, Stimulus};
use uncore_toolchain::Options;

/// Runs a scenario that must pass.
fn run(design: &Design, settings: &str, text: &str) -> Outcome {
    let params = design.params_at(settings).unwrap();
    let scenario = Scenario::parse(design.language(&params).unwrap(), "the test", text).unwrap();
    let outcome = design.run(&params, Stimulus::Scenario(&scenario), &Options::default());
    let outcome = outcome.unwrap();
    assert_eq!(outcome.failure, None, "{text}");
    outcome
}
