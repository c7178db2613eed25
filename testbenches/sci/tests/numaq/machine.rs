use uncore_harness::{Length, Scenario, Stimulus};
use uncore_sci_bench::numaq;
use uncore_toolchain::Options;

use crate::play;

/// Each processor writes a line that the other has cached, and then reads that one's.
fn store_buffering(between: &str, seen: u64) -> String {
    format!(
        "n1.cpu0 read 3 0x40\nn2.cpu0 read 3 0\nsync\n\
        n1.cpu0 write 3 0 1\nn1.cpu0 {between}\nn1.cpu0 read 3 0x40 -> {seen}\n\
        n2.cpu0 write 3 0x40 1\nn2.cpu0 {between}\nn2.cpu0 read 3 0 -> {seen}"
    )
}

#[test]
fn only_release_consistency_without_a_fence_lets_a_read_pass_a_write() {
    let machine = |mode| format!("nodes=3 cpus=1 consistency={mode}");
    play(&numaq(), &machine("release"), &store_buffering("idle 0", 0));
    play(&numaq(), &machine("release"), &store_buffering("fence", 1));
    play(
        &numaq(),
        &machine("sequential"),
        &store_buffering("idle 0", 1),
    );
}

#[test]
fn an_offset_past_the_memory_is_an_error_and_changes_nothing() {
    let text = "n2.cpu0 write 1 0x10000 5 -> error\nn2.cpu0 read 1 0 -> 0\n\
        host state 1 0x10000 -> error";
    play(&numaq(), "nodes=2 cpus=1", text);
}

/// The damage cuts the packet in two, and the second part starts with the number of node 2.
#[test]
fn a_fragment_for_a_node_that_is_not_built_is_scrubbed() {
    let words = " 0x20002".repeat(64);
    let text = format!("host damage 1 20 0x10000\nn1.cpu0 block-write 1 0{words}");
    play(&numaq(), "built=one", &text);
}

#[test]
fn a_full_machine_has_four_gigabytes_in_each_node() {
    let text = "n2.cpu0 write 1 0xFFFF_FFFC 5\nn2.cpu0 read 1 0x7FFF_FFFC -> 0\nsync\n\
        host state 1 0xFFFF_FFFC -> home\nsync\nn1.cpu0 read 1 0xFFFF_FFFC -> 5";
    play(&numaq(), "nodes=2 cpus=1 size=full", text);
}

#[test]
fn bad_lines_are_refused_with_their_cause() {
    let design = numaq();
    let params = design.params_at("").unwrap();
    for (line, cause) in [
        ("n1.cpu0 read 5 0", "HOME"),
        ("n1.cpu0 write 1 0x3E 1", "inside a word"),
        ("n1.cpu0 block-write 1 0 1 2 3 4 5", "not 5"),
        ("n1.cpu0 block-read 1 0xFFF0 64", "pass the end"),
    ] {
        let refusal = Scenario::parse(design.language(&params).unwrap(), "test", line).err();
        assert!(refusal.unwrap().to_string().contains(cause), "{line}");
    }
}

#[test]
fn random_traffic_on_the_smallest_caches_and_queues_agrees_with_the_reference() {
    let design = numaq();
    let settings = "nodes=4 cpus=2 consistency=release cache_lines=2 remote_lines=2 depth=1";
    let stimulus = Stimulus::Random {
        seed: 1,
        length: Length::Checked(5_000),
    };
    let outcome = design.run(
        &design.params_at(settings).unwrap(),
        stimulus,
        &Options::default(),
    );
    assert_eq!(outcome.unwrap().failure, None);
}
