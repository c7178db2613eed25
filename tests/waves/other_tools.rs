//! Waves that other programs wrote, and ours as GTKWave's library reads them.

use std::time::Duration;

use uncore_toolchain::tool;

use crate::shell::Shell;

const SCENARIO: &str = "bench set push_data 0xCAFE\nbench set push_valid 1\nbench tick\n\
    bench set push_valid 0\nbench tick\nbench set pop_ready 1\nbench idle 3";

fn run(shell: &Shell, line: &str) {
    let words = shlex::split(line).unwrap();
    let mut command = tool::command(&words[0]).unwrap();
    command.args(&words[1..]).current_dir(shell.path(""));
    let finished = tool::run(&mut command, Duration::from_secs(600));
    finished.unwrap().success().unwrap();
}

/// Our run of the FIFO, and the Verilog with a bench that does the same.
fn with_fifo() -> Shell {
    let shell = Shell::new();
    shell.write("s", SCENARIO);
    shell.write("bench.v", include_str!("samples/bench.v"));
    shell.text("sim fifo --scenario s --out .", 0);
    shell
}

#[test]
#[ignore = "needs iverilog"]
fn icarus_writes_waves_that_open_and_compare() {
    let shell = with_fifo();
    for (wave, word, flag) in [
        ("a.vcd", "CAFE", ""),
        ("a.fst", "CAFE", "-fst"),
        ("b.vcd", "BEEF", ""),
    ] {
        let defines = format!("'-DWAVE=\"{wave}\"' \"-DWORD=32'h{word}\"");
        run(
            &shell,
            &format!("iverilog {defines} -o sim bench.v uncore_fifo.v"),
        );
        run(&shell, &format!("vvp sim {flag}"));
        let report = shell.json(&format!("view {wave}"), 0);
        assert!(
            report["last_cycle"] == 8 && report["cut_off"] == false,
            "{report}"
        );
    }
    shell.text("diff a.vcd a.fst", 0);
    let first = &shell.json("diff a.vcd b.vcd", 1)["first"];
    assert!(
        first["cycle"] == 4 && first["signal"] == "push_data",
        "{first}"
    );
}

#[test]
#[ignore = "needs verilator"]
fn verilator_writes_the_wave_that_we_do() {
    let shell = with_fifo();
    let defines = "'-DWAVE=\"v.vcd\"' \"-DWORD=32'hCAFE\"";
    let quick = "-MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0'";
    let files = "--top-module bench bench.v uncore_fifo.v";
    run(
        &shell,
        &format!("verilator --binary --trace {quick} {defines} {files}"),
    );
    run(&shell, &shell.path("obj_dir/Vbench").display().to_string());
    assert_eq!(shell.json("view v.vcd", 0)["last_cycle"], 8);
    let report = shell.json(
        "diff uncore_fifo.vcd v.vcd --scope-b bench.dut --by-cycle --common",
        0,
    );
    assert!(report["compared"].as_u64().unwrap() > 20, "{report}");
}

#[test]
#[ignore = "needs gtkwave"]
fn gtkwave_reads_both_of_our_formats() {
    let shell = Shell::new();
    shell.text("sim ring --wave ours.vcd", 0);
    shell.text("sim ring --wave ours.fst", 0);
    shell.text("view ours.vcd", 0);
    run(&shell, "fst2vcd ours.fst -o theirs.vcd");
    run(&shell, "vcd2fst ours.vcd theirs.fst");
    for theirs in ["theirs.vcd", "theirs.fst"] {
        shell.text(&format!("view {theirs}"), 0);
        assert!(
            shell.read("theirs.html") == shell.read("ours.html"),
            "{theirs}"
        );
    }
}
