//! Masks, bypasses and changes of groups.

use crate::script::{pass, round};

#[test]
fn a_bypassed_group_is_released_in_the_time_of_its_own_height() {
    let run = pass(
        "",
        "host group 2 0 2; host group 2 2 6; sync; pe0..8 barrier 2",
    );
    let spans = run.spans("barrier 2");
    let times = [&spans[..2], &spans[2..]]
        .map(round)
        .map(|(start, end)| end - start);
    assert_eq!(times, [2 + 4, 6 + 4]);
}

#[test]
fn a_bypassed_subtree_counts_as_arrived_and_is_not_released_from_above() {
    pass(
        "",
        "host group 2 0 2; host group 2 2 6; sync; pe0 arrive 2; pe2..8 barrier 2; pe2..8 barrier 2; sync;
         pe0 poll 2 -> 1; pe1 barrier 2; pe0 wait 2",
    );
}

#[test]
fn a_masked_pe_counts_as_arrived_and_is_never_interrupted() {
    let mut run = pass(
        "",
        "pe0 arrive 5; sync; host group 5 3 3; sync; pe3..6 barrier 5; pe3 idle 20",
    );
    let outputs = run.outcome.sim.outputs();
    let mut watched = outputs
        .iter()
        .filter(|(name, _)| name.ends_with("interrupt") || name.ends_with("pending"));
    assert_eq!(watched.clone().count(), 16);
    assert!(watched.all(|(_, value)| *value == 0), "{outputs:?}");
}

#[test]
fn a_lone_pe_at_the_ragged_edge_is_a_group() {
    let run = pass(
        "pes=7",
        "host group 0 6 1; host group 0 0 6; sync; pe6 barrier 0",
    );
    let (start, end) = round(&run.spans("barrier 0"));
    assert_eq!(end - start, 6);
}

#[test]
fn every_verb_of_a_pe_in_no_group_is_an_error_on_that_circuit_alone() {
    let errors = ["barrier", "arrive", "wait", "arm", "eureka", "poll"]
        .map(|verb| format!("pe5 {verb} 1 -> error;"))
        .concat();
    pass(
        "",
        &format!(
            "host group 1 0 4; sync; {errors} sync; host mode 1 eureka; sync; {errors} pe0..8 barrier 0"
        ),
    );
}

#[test]
fn a_group_that_conflicts_or_is_absent_is_an_error_and_changes_nothing() {
    let run = pass(
        "",
        "host group 3 8 1 -> error; host group 3 4 5 -> error; host group 3 2 0 -> error; host group 3 0 4294967295 -> error;
         sync; pe0..8 barrier 3; sync;
         host group 3 0 3; host group 3 3 5 -> error; host group 3 2 1 -> error; host group 3 4 1; host group 3 5 1 -> error;
         host group 4 3 5; sync; pe0..3 barrier 3; pe3 barrier 3 -> error; pe3..8 barrier 4",
    );
    let notes = run.outcome.records.iter().flat_map(|record| &record.notes);
    assert_eq!(
        notes
            .filter(|note| note.contains("cannot share a circuit"))
            .count(),
        3
    );
}

#[test]
fn groups_change_between_rounds_without_a_false_release() {
    pass(
        "",
        "pe0..8 barrier 6; sync; host group 6 0 4; host group 6 4 4; sync; pe4..7 arrive 6; pe0..4 barrier 6; pe4 idle 40; pe4 poll 6 -> 1; sync;
         pe7 barrier 6; pe4..7 wait 6; sync; host ungroup 6; sync; pe0..4 arrive 6; pe0 idle 40; pe0 poll 6 -> 1; sync; pe4..8 barrier 6",
    );
}

#[test]
fn a_pe_that_arrives_while_its_group_is_formed_is_not_released_by_stale_ones() {
    // PEs 4 to 7 were masked, so their subtree is full of ones when they join.
    pass(
        "",
        "host group 0 0 4; sync; host group 0 4 4; pe4 arrive 0; pe4 idle 50; pe4 poll 0 -> 1",
    );
}

#[test]
fn a_waiting_pe_that_the_host_masks_gets_an_error() {
    pass(
        "",
        "pe7 barrier 0 -> error; pe6 arrive 0; pe6 wait 0 -> error; pe0..4 barrier 0; host idle 20; host group 0 0 4",
    );
}
