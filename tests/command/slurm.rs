use std::process::Command;

use serde_json::Value;

use crate::shell::{Shell, UNCORE, printed, untimed};

/// Runs a shell script beside a private Slurm, with `uncore` as its `$0`.
fn with_slurm(shell: &Shell, script: &str, status: i32) -> Value {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/with-slurm"));
    command.args(["timeout", "120", "sh", "-c", script, UNCORE]);
    let output = command.current_dir(shell.path("")).output().unwrap();
    serde_json::from_str(&printed(output, script, status)).unwrap()
}

#[test]
#[ignore = "needs slurm-wlm and root"]
fn a_job_array_gives_the_report_of_a_local_run() {
    let shell = Shell::new();
    let script = r#""$0" test fifo signature --slurm --shards 3 --out "it's 100%a" --json"#;
    let local = shell.json("test fifo signature", 0);
    assert_eq!(untimed(with_slurm(&shell, script, 0)), untimed(local));
}

#[test]
#[ignore = "needs slurm-wlm and root"]
fn a_lost_shard_and_an_unfinished_one_fail_the_run() {
    // Shard 1 has the scenario, and the others an endless seed each.
    let script = r#"
        "$0" test signature --seeds 1 --operations 1000000000000 --slurm --sbatch=--hold --json &
        until [ -n "$(squeue --noheader)" ]; do sleep 0.1; done
        scancel 1_3
        scontrol release 1_1 1_2
        until [ -e out/test/*/shard-1.json ] && [ -e out/test/*/shard-2.log ]; do sleep 0.1; done
        scancel 1_2
        wait $!"#;
    let report = with_slurm(&Shell::new(), script, 1);
    assert!(report["tests"][0]["failure"].is_null(), "{report}");
    for shard in [2, 3] {
        let failure = report["tests"][shard - 1]["failure"].as_str().unwrap();
        let wanted = format!("shard {shard}/3 of job 1 was lost or did not finish");
        assert!(failure.starts_with(&wanted), "{failure}");
    }
}
