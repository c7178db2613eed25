//! When a barrier releases.

use crate::script::{attempt, pass, round};

#[test]
fn all_are_released_in_one_cycle_within_2l_plus_6_also_in_a_ragged_tree() {
    let binary = [(1, 1), (2, 1), (7, 3), (8, 3), (100, 7), (2048, 11)].map(|(pes, l)| (pes, 2, l));
    for (pes, radix, levels) in binary
        .into_iter()
        .chain([(5, 4, 2), (100, 4, 4), (100, 8, 3)])
    {
        let last = pes - 1;
        let run = pass(
            &format!("pes={pes} radix={radix}"),
            &format!(
                "pe{last} idle 50; pe0..{pes} barrier 2; sync; pe0 idle 9; pe0..{pes} arrive 15; pe0..{pes} wait 15"
            ),
        );
        let (arrival, release) = round(&run.spans("barrier 2"));
        assert_eq!(release - arrival, 2 * levels + 5, "{pes} PEs, polling");
        let arrival = run.spans("arrive 15")[0].0;
        assert_eq!(
            round(&run.spans("wait 15")).1 - arrival,
            2 * levels + 5,
            "{pes} PEs, interrupted"
        );
    }
}

#[test]
fn the_modules_grow_with_the_levels_and_not_with_the_pes() {
    let design = uncore_barrier_bench::barrier();
    let modules = |settings| {
        design
            .netlist(&design.params_at(settings).unwrap(), "top")
            .unwrap()
            .modules
            .len()
    };
    assert_eq!(
        ["pes=16", "pes=32", "pes=2048"].map(modules),
        [5 + 4, 5 + 5, 5 + 11]
    );
}

#[test]
fn a_pe_that_arrives_again_at_once_waits_for_the_others() {
    let run = pass(
        "",
        "pe0..8 barrier 0; pe0 barrier 0; pe1..8 idle 100; pe1..8 barrier 0",
    );
    let spans = run.spans("barrier 0");
    let (first, second) = (round(&spans[..8]), round(&spans[8..]));
    assert_eq!(spans[8].0, first.1 + 1, "pe0 arrives again at once");
    assert_eq!(second.1, first.1 + 101 + 11);
}

#[test]
fn rounds_back_to_back_take_2l_plus_6_cycles_each() {
    let run = pass("", &"pe0..8 barrier 7;".repeat(4));
    let ends: Vec<_> = run
        .spans("barrier 7")
        .chunks(8)
        .map(|spans| round(spans).1)
        .collect();
    assert_eq!(ends, [15, 27, 39, 51]);
}

#[test]
fn the_bit_is_set_on_arrival_and_cleared_by_the_release() {
    pass(
        "pes=3",
        "pe0..3 poll 8 -> 0; pe0..2 arrive 8; pe0 arrive 8; pe0..2 idle 50; pe0..2 poll 8 -> 1; pe0 poll 0 -> 0; sync;
         pe2 barrier 8; sync; pe0..3 poll 8 -> 0; pe0..2 wait 8",
    );
}

#[test]
fn only_arrive_enables_the_interrupt_and_wait_takes_it() {
    let interrupts = |text| {
        let outputs = pass("pes=2", text).outcome.sim.outputs();
        let raised = outputs
            .into_iter()
            .filter(|(name, value)| name.ends_with("interrupt") && *value == 1);
        raised.map(|(name, _)| name).collect::<Vec<_>>()
    };
    assert_eq!(
        interrupts("pe0 arrive 4; pe1 barrier 4; pe1 idle 5"),
        ["pes_0_interrupt"]
    );
    assert!(interrupts("pe0 arrive 4; pe1 barrier 4; pe0 wait 4; pe0 idle 5").is_empty());
}

#[test]
fn a_circuit_is_not_held_up_by_another() {
    let run = pass("", "pe0..7 arrive 1; pe0..8 barrier 9; pe0..7 poll 1 -> 1");
    let (arrival, release) = round(&run.spans("barrier 9"));
    assert_eq!(release - arrival, 11);
}

#[test]
fn a_barrier_that_a_pe_never_joins_stalls_and_names_that_pe() {
    let failure = attempt("pes=3", "pe0 barrier 2; pe2 barrier 2; pe1 wait 2").failure();
    assert!(
        failure.contains("circuit 2, which pe1 has not joined"),
        "{failure}"
    );
    assert!(failure.contains("neither arrived nor armed"), "{failure}");
}
