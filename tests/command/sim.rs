use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::shell::{Shell, printed, untimed};

const PUSH: &str = "bench set push_data 0xCAFE\nbench set push_valid 1\n\nbench tick\n";

/// The time at which a wave ends, if it can be read to there.
fn last_time(wave: &str) -> u64 {
    let mut parser = vcd::Parser::new(wave.as_bytes());
    parser.parse_header().unwrap();
    let times = parser.filter_map(|command| match command.unwrap() {
        vcd::Command::Timestamp(time) => Some(time),
        _ => None,
    });
    times.last().unwrap()
}

#[test]
fn json_has_each_line_with_its_result_and_cycles() {
    let shell = Shell::new();
    shell.write("s", &format!("{PUSH}bench get pop_data -> 0xCAFE"));
    let report = shell.json("sim fifo --scenario s", 0);
    assert!(report["seconds"]["build"].is_f64() && report["seconds"]["run"].is_f64());
    let op = |line, verb, result, [start, end]: [u64; 2]| json!({"line": line, "agent": "bench", "verb": verb, "result": result, "start": start, "end": end});
    let ok = || json!("ok");
    let wanted = json!({
        "passed": true, "failure": null, "cycles": 5, "checked": 1, "files": [],
        "outputs": {"push_ready": 1, "pop_valid": 1, "pop_data": 0xCAFE},
        "ops": [op(1, "set", ok(), [4, 4]), op(2, "set", ok(), [4, 4]), op(4, "tick", ok(), [4, 5]), op(5, "get", json!(0xCAFE), [5, 5])]
    });
    assert_eq!(untimed(report), wanted);
}

#[test]
fn a_failure_gives_a_command_that_repeats_it_and_a_wave_that_reaches_it() {
    let shell = Shell::new();
    shell.write(
        "it's a file",
        &format!("{PUSH}bench get pop_data -> 0xBEEF\nbench tick"),
    );
    let report = shell.json(
        "sim fifo -p depth=2 --scenario \"it's a file\" --wave w.vcd",
        1,
    );
    let (failure, command) = (report["failure"].as_str().unwrap())
        .split_once("\nrepeat with: uncore ")
        .unwrap();
    assert_eq!(
        failure,
        "cycle 5: line 5, `bench get pop_data`: expected 0xBEEF, got 0xCAFE"
    );
    assert!(report["ops"][4]["result"].is_null() && report["ops"][4]["end"].is_null());
    assert!(shell.text(command, 1).contains(failure));
    assert_eq!(last_time(&shell.read("w.vcd")), 24);
}

#[test]
fn a_broken_property_is_named_with_its_instance() {
    let shell = Shell::new();
    shell.write(
        "s",
        &format!("{PUSH}bench tick\nbench set push_valid 0\nbench tick"),
    );
    let text = shell.text("sim fifo -p depth=1 --scenario s", 1);
    assert!(text.contains("cycle 6: uncore_fifo.push_rules: "), "{text}");
    assert!(
        text.contains("`offer_holds_while_stalled` does not hold"),
        "{text}"
    );
}

#[test]
fn bad_input_gets_one_line_and_writes_nothing() {
    let shell = Shell::new();
    shell.write("s", "bench tick\nbench set push_valid 2");
    for (line, remedy) in [
        ("sim fiof", "unknown design `fiof`; did you mean `fifo`?"),
        ("sim fifo -p width=33", "the nearest is 32"),
        ("sim fifo -p size=full", "unknown parameter `size`"),
        ("sim fifo --engine verliator", "did you mean `verilator`?"),
        (
            "sim fifo --scenario s",
            "s: line 2: 0x2 is too wide for push_valid",
        ),
        ("sim fifo --scenario absent", "absent: cannot read"),
        ("sim fifo --cycles 1e6", "`1e6` is not a number"),
        ("sim fifo --scenario .", "cannot read"),
        ("sim fifo --directed fill", "did you mean `fill-and-drain`?"),
        ("sim fifo --wave w.txt", "name it w.vcd or w.fst"),
    ] {
        shell.refuses(&format!("{line} --out out --json"), remedy);
    }
    assert!(!shell.path("out").exists());
}

#[test]
fn the_same_arguments_give_the_same_bytes() {
    let shell = Shell::new();
    let files = |seed: u64| {
        let text = shell.text(&format!("sim fifo --seed {seed} --cycles 300 --out out"), 0);
        assert!(text.contains("checked operations in 300 cycles"), "{text}");
        ["v", "gtkw", "vcd"].map(|ending| shell.read(&format!("out/uncore_fifo.{ending}")))
    };
    let first = files(1);
    assert!(first[1].starts_with("[dumpfile] \"uncore_fifo.vcd\"\n"));
    assert!(first[1].contains("\nuncore_fifo.pop_data[31:0]\n"));
    assert!(files(1) == first && files(2) != first);
}

#[test]
fn wave_and_out_together_write_both_even_to_one_place() {
    let shell = Shell::new();
    shell.text("sim fifo --wave w.vcd --out out", 0);
    shell.text("sim fifo --wave ./same/uncore_fifo.vcd --out same", 0);
    assert_eq!(shell.read("out/uncore_fifo.vcd"), shell.read("w.vcd"));
    assert_eq!(shell.read("same/uncore_fifo.vcd"), shell.read("w.vcd"));
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let shell = Shell::new();
    shell.write("s", &"bench tick\n".repeat(20_000));
    for line in ["sim fifo --scenario s", "sim fifo --scenario s --json"] {
        let mut command = shell.command(line);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        assert!(child.wait().unwrap().success());
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_a_complete_wave() {
    let shell = Shell::new();
    let line = "sim fifo --cycles 1_000_000_000 --wave w.vcd --json";
    let mut child = shell.command(line).stdout(Stdio::piped()).spawn().unwrap();
    while !shell
        .path("w.vcd")
        .metadata()
        .is_ok_and(|wave| wave.len() > 0)
    {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    let kill = format!("kill -INT {}", child.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
    let text = printed(child.wait_with_output().unwrap(), line, 130);
    let report: serde_json::Value = serde_json::from_str(&text).unwrap();
    let cycles = report["cycles"].as_u64().unwrap();
    assert_eq!(last_time(&shell.read("w.vcd")), 4 * (cycles + 1));
}

#[test]
fn the_scenarios_in_the_manual_pass() {
    let (shell, page) = (Shell::new(), include_str!("../../docs/scenarios.md"));
    let examples = page
        .split("```text")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let examples = Vec::from_iter(examples);
    assert_eq!(examples.len(), 2);
    for (design, example) in ["ring", "fifo"].into_iter().zip(examples) {
        shell.write("s", example);
        shell.text(&format!("sim {design} --scenario s"), 0);
    }
}
