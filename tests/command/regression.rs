use serde_json::Value;

use crate::shell::{Shell, untimed};

fn tests(report: Value) -> Vec<Value> {
    untimed(report)["tests"].as_array().unwrap().clone()
}

#[test]
fn a_family_is_tested_and_reported_as_junit() {
    let shell = Shell::new();
    let text = shell.text("test prim --seeds 1 --junit reports/junit.xml", 0);
    assert!(
        text.contains("\nsignature ") && text.contains("\npassed: "),
        "{text}"
    );
    assert!(
        shell
            .read("reports/junit.xml")
            .contains("<testsuite name=\"fifo\"")
    );
    assert!(!shell.path("out").exists());
}

#[test]
fn shards_and_jobs_change_no_result() {
    let shell = Shell::new();
    let run = |options| tests(shell.json(&format!("test load-gate --seeds 2 {options}"), 0));
    let (whole, odd, even) = (run("--jobs 1"), run("--shard 1/2"), run("--shard 2/2 -j 3"));
    let dealt = |first| Vec::from_iter(whole.iter().skip(first).step_by(2).cloned());
    assert_eq!((odd, even, whole.len()), (dealt(0), dealt(1), 13));
}

#[test]
fn each_test_is_repeated_by_its_command() {
    let shell = Shell::new();
    for test in tests(shell.json("test fifo -p depth=9 --seeds 1 --seed 77", 0)) {
        let command = test["repeat"].as_str().unwrap().strip_prefix("uncore ");
        let run = shell.json(command.unwrap(), 0);
        assert_eq!(
            [&run["cycles"], &run["checked"]],
            [&test["cycles"], &test["checked"]]
        );
    }
}

#[test]
fn bad_input_is_refused() {
    let shell = Shell::new();
    shell.refuses("test fifo primm", "did you mean `prim`?");
    shell.refuses("test fifo --seeds 1_000_000_000", "is above 100000");
    shell.refuses("test fifo --operations 0", "would check nothing");
}

#[test]
fn a_missing_tool_is_not_a_failed_test() {
    let shell = Shell::new();
    for (options, remedy) in [
        ("--slurm", "install slurm-wlm"),
        ("--engine verilator", "install"),
    ] {
        let mut command = shell.command(&format!("test signature {options}"));
        let hidden = command
            .env("PATH", "")
            .env("XDG_CACHE_HOME", shell.path("cache"));
        let output = hidden.output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(remedy));
    }
}
