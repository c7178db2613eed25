mod explore;
mod link;
mod machine;
mod soak;

use uncore_harness::{Design, Outcome, Scenario, Stimulus};
use uncore_toolchain::Options;

/// Runs a scenario that must pass.
fn play(design: &Design, settings: &str, text: &str) -> Outcome {
    let params = design.params_at(settings).unwrap();
    let scenario = Scenario::parse(design.language(&params).unwrap(), "test", text).unwrap();
    let stimulus = Stimulus::Scenario(&scenario);
    let outcome = design.run(&params, stimulus, &Options::default()).unwrap();
    assert_eq!(outcome.failure, None);
    outcome
}
