//! Cycle counts, large machines and SDRAM.

use uncore_harness::{Scenario, Stimulus};
use uncore_node_bench::t3d;
use uncore_toolchain::Options;

use crate::run;

/// The cycles that each line takes.
fn cycles(settings: &str, text: &str) -> Vec<u64> {
    let records = run(&t3d(), settings, text).records;
    (records.iter().map(|it| it.end.unwrap() - it.start.unwrap())).collect()
}

fn passes(settings: &str, name: &str) {
    let params = t3d().params_at(settings).unwrap();
    let scenario = t3d().scenario(&params, name).unwrap();
    let outcome = t3d().run(&params, Stimulus::Scenario(&scenario), &Options::default());
    assert_eq!(outcome.unwrap().failure, None, "{name} at {settings}");
}

#[test]
fn a_read_from_any_neighbour_takes_at_most_45_cycles() {
    let reads = cycles("", "pe0 read 2 0\npe0 read 5 0\npe0 read 8 0");
    assert!(reads.iter().all(|&cycles| cycles <= 45), "{reads:?}");
}

#[test]
fn long_transfers_move_at_least_1_3_bytes_a_cycle() {
    for verb in ["blt-read", "blt-write", "blt-gather", "blt-scatter"] {
        let taken = cycles("", &format!("pe0 {verb} 2 0 4 600 4 256 4"))[0];
        assert!(10 * 256 * 32 >= 13 * taken, "{verb} took {taken} cycles");
    }
}

#[test]
fn the_cache_and_the_stage_are_faster_than_memory_until_they_are_dropped() {
    let text = "pe0 read-ahead 0 0
        pe0 idle 30
        pe0 read-cached 0 1
        pe0 read 0 5
        pe0 fence
        pe0 read 0 5
        pe0 read-ahead 0 0
        pe0 idle 30
        pe0 read 0 100
        pe0 read 0 5";
    let [_, _, cached, staged, _, fenced, _, _, memory, displaced] = cycles("", text)[..] else {
        panic!("ten lines have ten records");
    };
    assert!(
        cached < memory && staged < memory,
        "{cached}, {staged}, {memory}"
    );
    assert_eq!([fenced, displaced], [memory; 2]);
}

#[test]
fn no_sender_starves_behind_a_nearer_one() {
    let near = "pe1 send 0 1 1 1 1\n".repeat(30);
    let takes = "pe0 idle 150\npe0 receive\n".repeat(31);
    let text = format!("pe15 idle 300\npe15 send 0 2 2 2 2\n{near}{takes}");
    assert!(cycles("messages=1", &text)[1] < 800);
}

#[test]
fn the_128_pe_machine_exchanges_halos_before_and_after_a_replacement() {
    passes("x=8 y=4 z=2 spares=4", "replace-node");
}

#[test]
fn an_unaligned_partition_of_the_128_pe_machine_finds_its_nodes() {
    // Virtual Y=1 X=2 is node 6, and logical Z=1 Y=3 X=6 is node 62.
    let text = "host partition 4 2 1 2 1 0\nsync\npe104 write 13 0 7\nsync\npe0 read 125 0 -> 7";
    run(&t3d(), "x=8 y=4 z=2 spares=4", text);
}

#[test]
fn a_transfer_of_65536_packets_reaches_its_last_word() {
    let text = "pe0 write 1 65535 9
        pe0 blt-read 1 0 1 2000000 0 65536 1
        pe0 read 0 2000000 -> 9";
    run(&t3d(), "x=1 y=1 z=1 spares=0 size=full", text);
}

#[test]
fn the_tour_runs_on_sdram() {
    passes("x=1 y=1 z=1 spares=0 memory=sdram", "built-in");
}

#[test]
fn bad_lines_are_refused_with_a_remedy() {
    for (line, remedy) in [
        ("pe0 write 1 3 1 2", "start another write at 4"),
        ("host read 0 0", "gateway=1"),
    ] {
        let language = t3d().language(&t3d().params_at("").unwrap()).unwrap();
        let why = Scenario::parse(language, "the test", line).err().unwrap();
        assert!(why.to_string().contains(remedy), "{why}");
    }
}
