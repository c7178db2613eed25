use uncore_harness::{Length, Outcome, Stimulus};
use uncore_toolchain::Options;

use crate::post::{failure, parse, post, run};

fn random(settings: &str, seed: u64, length: Length) -> Outcome {
    run(
        settings,
        Stimulus::Random { seed, length },
        &Options::default(),
    )
}

#[test]
fn a_run_has_the_length_that_was_asked_for() {
    let by_cycles = random("", 1, Length::Cycles(777));
    assert_eq!(
        (failure(&by_cycles), by_cycles.sim.cycle()),
        ("none".into(), 777)
    );
    let by_operations = random("", 1, Length::Checked(500));
    assert_eq!(failure(&by_operations), "none");
    assert!((500..600).contains(&by_operations.checked));
}

#[test]
fn a_random_run_and_its_scenario_fail_in_the_same_cycle() {
    for seed in 0..10 {
        let outcome = random("fault=model", seed, Length::Checked(100_000));
        assert!(failure(&outcome).ends_with("the byte taken: expected None, got Some(0x42)"));
        let params = post().params_at("fault=model").unwrap();
        let episodes = post().episodes(&params, seed, outcome.batches).unwrap();
        let scenario = parse("", &episodes.scenario(&episodes.spans).to_string()).unwrap();
        let replay = run(
            "fault=model",
            Stimulus::Scenario(&scenario),
            &Options::default(),
        );
        assert_eq!(replay.failure, outcome.failure);
    }
}

#[test]
fn a_run_that_checks_nothing_fails() {
    for outcome in [
        random("", 1, Length::Cycles(4)),
        random("fault=blind", 1, Length::Cycles(1000)),
        random("fault=blind", 1, Length::Checked(1)),
    ] {
        assert!(failure(&outcome).contains("no operation was checked"));
    }
}

#[test]
fn a_run_that_hangs_shortly_before_its_end_fails() {
    let hung = failure(&random("fault=deaf", 1, Length::Cycles(400)));
    assert!(hung.ends_with("`rx take` waits for a byte"), "{hung}");
}
