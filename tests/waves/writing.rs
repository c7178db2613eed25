//! What `sim` writes, read back by `wellen`.

use wellen::simple::Waveform;

use crate::shell::Shell;
use crate::{WITHDRAWN_OFFER, WRONG_READ};

fn open(shell: &Shell, name: &str) -> Waveform {
    wellen::simple::read(shell.path(name)).unwrap()
}

/// A variable's changes as `TIME=VALUE`.
fn changes(wave: &mut Waveform, path: &str) -> Vec<String> {
    let (hierarchy, names) = (wave.hierarchy(), Vec::from_iter(path.split('.')));
    let (name, scopes) = names.split_last().unwrap();
    let signal = hierarchy[hierarchy.lookup_var(scopes, name).expect(path)].signal_ref();
    wave.load_signals(&[signal]);
    let changes = wave.get_signal(signal).unwrap().iter_changes();
    let show = |(time, value)| format!("{}={value}", wave.time_table()[time as usize]);
    changes.map(show).collect()
}

fn has_scope(wave: &Waveform, path: &str) -> bool {
    let names = Vec::from_iter(["uncore_ring"].into_iter().chain(path.split('.')));
    wave.hierarchy().lookup_scope(&names).is_some()
}

#[test]
fn transactions_and_the_verdict_are_text_in_both_formats() {
    let shell = Shell::new();
    shell.write("s", WRONG_READ);
    for name in ["w.vcd", "w.FST"] {
        let report = shell.json(&format!("sim ring --scenario s --wave {name}"), 1);
        let time = |op: usize, end: &str| 4 * report["ops"][op][end].as_u64().unwrap();
        let mut wave = open(&shell, name);
        assert_eq!(
            changes(&mut wave, "uncore_ring.testbench.cpu0"),
            [
                "0=-".to_owned(),
                format!("{}=1: write 0x0600 0xCAFE", time(0, "start")),
                format!("{}=1: write 0x0600 0xCAFE -> ok", time(0, "end")),
                format!("{}=-", time(0, "end") + 4),
            ]
        );
        let failure = report["failure"].as_str().unwrap().lines().next().unwrap();
        assert_eq!(
            changes(&mut wave, "uncore_ring.testbench.verdict")[1],
            format!("{}={failure}", time(1, "end") + 2)
        );
        let operations = changes(&mut wave, "uncore_ring.request_0_data.operation");
        assert_eq!(operations[1], format!("{}=Write", time(0, "start")));
    }
}

#[test]
fn transactions_that_take_no_time_share_their_cycle() {
    let shell = Shell::new();
    shell.write(
        "s",
        "bench set push_valid 1\nbench tick\nbench get pop_valid",
    );
    shell.text("sim fifo --scenario s --wave w.vcd", 0);
    assert_eq!(
        changes(&mut open(&shell, "w.vcd"), "uncore_fifo.testbench.bench")[1..],
        [
            "16=1: set push_valid 1 -> ok | 2: tick",
            "20=2: tick -> ok | 3: get pop_valid -> 1"
        ]
    );
}

fn both_formats_agree(run: &str) -> Shell {
    let shell = Shell::new();
    for name in ["w.vcd", "w.fst"] {
        shell.text(&format!("sim {run} --wave {name}"), 0);
    }
    shell.text("diff w.vcd w.fst", 0);
    shell
}

#[test]
fn an_fst_has_what_the_vcd_has() {
    both_formats_agree("fifo -p width=128 --seed 1 --cycles 500");
    both_formats_agree("local-memory");
    both_formats_agree("secded");
}

#[test]
#[ignore = "needs 100 MB of disk"]
fn an_fst_of_several_blocks_has_what_the_vcd_has() {
    let shell = both_formats_agree("ring-soak -p load=100 --cycles 120000");
    let fst = std::fs::read(shell.path("w.fst")).unwrap();
    let blocks = u64::from_be_bytes(fst[65..73].try_into().unwrap());
    assert!(blocks > 1, "the FST has {blocks} block");
}

#[test]
fn a_wave_can_be_limited_to_scopes_and_to_a_depth() {
    let shell = Shell::new();
    shell.text("sim ring --wave all.vcd", 0);
    let scopes = "--wave-scope cluster_0.stations_1 --wave-scope uncore_ring.cluster_0.arbiter";
    shell.text(&format!("sim ring --wave some.vcd {scopes} --out out"), 0);
    let some = open(&shell, "some.vcd");
    assert!(has_scope(&some, "cluster_0.stations_1.listener"));
    assert!(has_scope(&some, "cluster_0.arbiter") && !has_scope(&some, "cluster_0.stations_0"));
    shell.text("diff all.vcd some.vcd --common", 0);
    let layout = shell.read("out/uncore_ring.gtkw");
    assert!(layout.contains("stations_1.grant") && !layout.contains("stations_0"));

    shell.text("sim ring --wave top.vcd --wave-depth 2", 0);
    let top = open(&shell, "top.vcd");
    assert!(has_scope(&top, "cluster_0") && !has_scope(&top, "cluster_0.arbiter"));
}

#[test]
fn a_range_of_cycles_has_the_whole_runs_values_and_its_verdict() {
    let shell = Shell::new();
    for run in ["ring", "ring-soak --cycles 3000"] {
        let whole = shell.json(&format!("sim {run} --wave all.vcd"), 0);
        for name in ["part.vcd", "part.fst"] {
            let part = shell.json(&format!("sim {run} --wave {name} --wave-cycles 10..40"), 0);
            assert_eq!(part["outputs"], whole["outputs"]);
            let times = open(&shell, name).time_table().to_vec();
            assert_eq!((times[0], times[times.len() - 1]), (40, 164));
            shell.text(&format!("diff all.vcd {name} --common"), 0);
            assert_eq!(shell.json(&format!("view {name}"), 0)["cut_off"], false);
        }
    }
    shell.text("sim fifo --wave late.vcd --wave-cycles 9000..", 0);
    let late = shell.json("view late.vcd", 0);
    assert_eq!(late["first_cycle"], late["last_cycle"]);
}

#[test]
fn bad_limits_are_refused_before_a_wave_is_replaced() {
    let shell = Shell::new();
    shell.write("w.vcd", "earlier");
    let sim = "sim ring --wave w.vcd";
    shell.refuses(&format!("{sim} --wave-scope cluster"), "it has cluster_0");
    shell.refuses(
        &format!("{sim} --wave-cycles 9..3"),
        "ends before it starts",
    );
    shell.refuses(&format!("{sim} --wave-cycles a..b"), "not a number");
    assert_eq!(shell.read("w.vcd"), "earlier");
}

#[test]
fn layouts_are_grouped_and_start_at_the_failure() {
    let shell = Shell::new();
    shell.write("s", WITHDRAWN_OFFER);
    shell.text("sim fifo -p depth=1 --scenario s --wave w.fst --out out", 1);
    let property = "uncore_fifo.push_rules.offer_holds_while_stalled_holds";
    let gtkwave = shell.read("out/uncore_fifo.gtkw");
    assert!(gtkwave.starts_with("[dumpfile] \"uncore_fifo.fst\"\n"));
    let group = format!("@800200\n-failure in uncore_fifo.push_rules\n@28\n{property}\n");
    assert!(
        gtkwave.contains(&group) && gtkwave.contains("\n*-5.0 24\n"),
        "{gtkwave}"
    );

    let (surfer, wave) = (
        shell.read("out/uncore_fifo.sucl"),
        &mut open(&shell, "w.fst"),
    );
    assert!(surfer.starts_with("divider_add transactions\n") && surfer.contains(property));
    assert!(surfer.ends_with("cursor_set 24\ngoto_time 24\n"));
    for path in surfer
        .lines()
        .filter_map(|it| it.strip_prefix("variable_add "))
    {
        assert!(!changes(wave, path).is_empty());
    }
}
