//! Our runs in other simulators, and edited Verilog in ours.

use crate::shell::Shell;

const EDITED: &str = "sim fifo --engine verilator --verilog inbox.v";

fn exported() -> Shell {
    let shell = Shell::new();
    shell.text("export fifo --name inbox --verilog-only -o .", 0);
    shell
}

#[test]
fn a_failed_or_empty_run_gives_no_testbench() {
    let shell = Shell::new();
    shell.write("wrong.txt", "bench tick\nbench get pop_valid -> 1\n");
    shell.text("sim fifo --scenario wrong.txt --testbench tb.v", 1);
    shell.refuses(
        "sim ring-soak --cycles 4 --testbench tb.v",
        "make it longer",
    );
    assert!(!shell.path("tb.v").exists());
}

#[test]
fn a_verilog_file_is_refused_before_it_is_built_or_overwritten() {
    let shell = exported();
    shell.refuses("sim fifo --verilog inbox.v", "--engine verilator");
    shell.refuses("sim fifo --engine verilator --verilog absent.v", "absent.v");
    shell.text(&format!("{EDITED} --out ."), 2);
    shell.edit("inbox.v", "module inbox ", "module other ");
    shell.refuses(EDITED, "must be called `uncore_fifo`");
}

#[test]
#[ignore = "needs Icarus and Verilator"]
fn a_testbench_passes_on_its_export_and_fails_on_broken_verilog() {
    let shell = Shell::new();
    shell.text("export ring -o .", 0);
    shell.text("sim ring --seed 3 --cycles 400 --testbench random.v", 0);
    let replay = |testbench: &str| {
        shell.run(&format!("iverilog -g2005 -Wall uncore_ring.v {testbench}"));
        shell.tool("vvp -n a.out")
    };
    let testbenches = ["random.v", "testbench/uncore_ring_tb.v"];
    for (passed, log) in testbenches.map(replay) {
        assert!(passed && log.starts_with("PASSED"), "{log}");
    }
    shell.edit(
        "uncore_ring.v",
        "assign response_1_data = ",
        "assign response_1_data = 1 ^ ",
    );
    for (passed, log) in testbenches.map(replay) {
        assert!(
            !passed && log.starts_with("FAILED: cycle 4: `response_1_data`"),
            "{log}"
        );
    }

    shell.text("export secded -o .", 0);
    shell.run("verilator --binary -j 0 uncore_secded.v testbench/uncore_secded_tb.v -o replay");
    assert!(shell.run("sh -c obj_dir/replay").starts_with("PASSED"));
}

#[test]
#[ignore = "needs Verilator"]
fn our_testbench_finds_a_fault_in_edited_verilog() {
    let shell = exported();
    shell.edit(
        "inbox.v",
        "assign pop_data = ",
        "assign pop_data = 32'h100 | ",
    );
    let report = shell.json(EDITED, 1);
    let failure = report["failure"].as_str().unwrap();
    assert!(
        failure.contains("0x1A1") && failure.ends_with("--verilog inbox.v"),
        "{failure}"
    );
    shell.refuses(
        &format!("{EDITED} -p width=8"),
        "`inbox.push_data`, of width 8",
    );
}

#[test]
#[ignore = "needs Verilator"]
fn a_rewritten_block_may_print_and_stop_and_its_lost_properties_are_named() {
    let shell = Shell::new();
    let text = "\u{feff}module inbox(input clock, reset, push_valid, pop_ready,\r
            input [31:0] push_data, output push_ready, pop_valid, output reg [31:0] pop_data);\r
        reg full;\r
        assign push_ready = !full, pop_valid = full;\r
        initial $display(\"mine\");\r
        always @(posedge clock) begin\r
            full <= #1 !reset && (full ? !pop_ready : push_valid);\r
            if (!full) pop_data <= push_data;\r
            if (push_data == 32'hDEAD) $stop;\r
        end\r
    endmodule";
    shell.write("inbox.v", text);
    let report = shell.json(&format!("{EDITED} -p depth=1 --seed 1 --cycles 500"), 0);
    assert!(
        !report["unchecked_properties"]
            .as_array()
            .unwrap()
            .is_empty()
    );
    shell.write("stop.txt", "bench set push_data 0xDEAD\nbench tick\n");
    let stopped = shell
        .command(&format!("{EDITED} -p depth=1 --scenario stop.txt"))
        .output();
    let stopped = stopped.unwrap();
    let error = String::from_utf8_lossy(&stopped.stderr);
    assert!(
        error.contains("inbox.v: Verilog $stop at line 9"),
        "{error}"
    );
    assert_eq!(stopped.status.code(), Some(2));
}
