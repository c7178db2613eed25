use serde_json::json;

use crate::shell::{Shell, printed};

const SMALL: &str = "numaq -p nodes=2 -p cpus=1";
const GOOD: &str = "\u{FEFF}RISCV good\r\n{ 0:x10=y; 0:x6=x; 0:x5=2; }\r\n P0;\r\n sw x5,0(x6);\r\n\
    exists (y=0 /\\ x=2 /\\ 0:x10=y /\\ 0:x5=2)\r\n";

#[test]
fn a_witness_is_reported_and_is_no_failure() {
    let shell = Shell::new();
    shell.write("good.litmus", GOOD);
    let entry = json!({
        "name": "good", "file": "good.litmus", "runs": 7, "observed": 7,
        "states": {"0:x5=2; 0:x10=y; x=2; y=0;": 7},
        "filtered": 0, "checked": true, "failure": null,
    });
    let line = format!("litmus {SMALL} good.litmus --runs 7");
    assert_eq!(shell.json(&line, 0), json!([entry]));
    assert!(
        shell
            .text(&line, 0)
            .contains("Histogram (1 states)\n7     *>0:x5=2; ")
    );
}

#[test]
fn bad_files_are_named_and_the_others_still_run() {
    let shell = Shell::new();
    std::fs::create_dir_all(shell.path("all/deeper")).unwrap();
    shell.write("all/bad.litmus", &GOOD.replace("sw", "sd"));
    shell.write("all/deeper/good.LITMUS", GOOD);
    shell.write("all/._good.litmus", "\0");
    shell.write("all/notes.txt", "");
    let line = format!("litmus {SMALL} all absent.litmus --runs 2 --json");
    let output = shell.command(&line).output().unwrap();
    let errors = String::from_utf8(output.stderr.clone()).unwrap();
    let report: serde_json::Value = serde_json::from_str(&printed(output, &line, 2)).unwrap();
    assert_eq!(report.as_array().unwrap().len(), 1);
    assert_eq!(report[0]["file"], "all/deeper/good.LITMUS");
    for error in [
        "all/bad.litmus: line 4: the instruction `sd`",
        "absent.litmus: cannot read",
        "2 files did not run, and 1 did",
    ] {
        assert!(errors.contains(error), "{errors}");
    }
}

#[test]
fn bad_arguments_are_refused() {
    let shell = Shell::new();
    shell.refuses("litmus ring a.litmus", "try numaq");
    shell.refuses("litmus numaq a.litmus --runs 0", "--runs takes 1 to");
    shell.refuses(
        "litmus numaq a.litmus -p consistency=weak",
        "unknown consistency `weak`",
    );
}
