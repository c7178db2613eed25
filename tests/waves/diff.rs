use serde_json::json;

use crate::SAMPLE;
use crate::shell::Shell;

fn sample_and(other: &str) -> Shell {
    let shell = Shell::new();
    shell.write("a.vcd", SAMPLE);
    shell.write("b.vcd", other);
    shell
}

#[test]
fn two_runs_first_differ_where_their_scenarios_do() {
    let shell = Shell::new();
    for (name, word) in [("a.vcd", "0xCAFE"), ("b.fst", "0xBEEF")] {
        shell.write(
            "s",
            &format!("bench idle 3\nbench set push_data {word}\nbench tick"),
        );
        shell.text(&format!("sim fifo --scenario s --wave {name}"), 0);
    }
    let text = shell.text("diff a.vcd b.fst", 1);
    assert!(
        text.starts_with("first difference in cycle 7 (28 ns): push_data\n"),
        "{text}"
    );
    let first = &shell.json("diff a.vcd b.fst", 1)["first"];
    assert_eq!(
        first["signals"][0],
        json!({"signal": "push_data", "a": "0xCAFE", "b": "0xBEEF"})
    );
}

#[test]
fn any_difference_in_a_value_is_found_at_its_time() {
    for (from, to, signal, time) in [
        ("bx #", "bz #", "dut.count", "0 ps"),
        ("r1.25", "r1.5", "volts", "15000 ps"),
        (
            "#20000\n",
            "#17000\n1$\n#17001\n0$\n#20000\n",
            "dut.done",
            "17000 ps",
        ),
        ("#35000\n", "#35000\nb0 %\n", "dut.words[1]", "35000 ps"),
    ] {
        let report = sample_and(&SAMPLE.replace(from, to)).json("diff a.vcd b.vcd", 1);
        assert_eq!(
            [&report["first"]["signal"], &report["first"]["time"]],
            [signal, time]
        );
    }
}

#[test]
fn spelling_is_no_difference() {
    for other in [
        SAMPLE.replace("1ps", "1 ns").replace("000\n", "\n"),
        SAMPLE.replace("b1 #", "b101 #\nb00000001 #\n0$"),
        SAMPLE
            .replace('!', "&")
            .replace("module tb", "module bench"),
    ] {
        let text = sample_and(&other).text("diff a.vcd b.vcd", 0);
        assert_eq!(text, "the same: 6 signals\n");
    }
}

#[test]
fn a_missing_signal_or_an_early_end_is_a_difference_unless_only_the_common_part_counts() {
    for (other, said) in [
        (
            SAMPLE.replace("done", "over"),
            "no match for 1 signal of a.vcd, such as dut.done",
        ),
        (
            SAMPLE.split("#25000").next().unwrap().to_owned(),
            "b.vcd has cycles 0 to 2",
        ),
        (
            SAMPLE.split("1110 #").next().unwrap().to_owned(),
            "b.vcd has cycles 0 to 2",
        ),
    ] {
        let shell = sample_and(&other);
        let text = shell.text("diff a.vcd b.vcd", 1);
        assert!(
            text.contains(said) && !text.contains("first difference"),
            "{text}"
        );
        shell.text("diff a.vcd b.vcd --common", 0);
    }
}

#[test]
fn cycles_can_be_compared_at_another_clock_rate() {
    let slower = SAMPLE.replace("1ps", "10ps");
    sample_and(&slower).text("diff a.vcd b.vcd", 1);
    sample_and(&slower).text("diff a.vcd b.vcd --by-cycle", 0);
    let report =
        sample_and(&slower.replace("b1 #", "b11 #")).json("diff a.vcd b.vcd --by-cycle", 1);
    assert_eq!(report["first"]["cycle"], 2);
}

#[test]
fn waves_with_nothing_in_common_are_bad_input() {
    let shell = sample_and(SAMPLE);
    shell.text("sim fifo --wave c.vcd", 0);
    shell.refuses("diff a.vcd c.vcd --common", "shares no signal");
    shell.refuses("diff a.vcd absent.vcd", "absent.vcd: cannot read it");
}
