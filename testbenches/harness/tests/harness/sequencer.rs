use uncore_harness::{Outcome, Value};

use crate::post::{failure, play};

fn spans(outcome: &Outcome) -> Vec<(u64, u64)> {
    assert_eq!(failure(outcome), "none");
    let spans = outcome
        .records
        .iter()
        .map(|record| record.start.zip(record.end));
    spans.map(Option::unwrap).collect()
}

#[test]
fn agents_run_side_by_side_and_each_in_order() {
    let outcome = play(
        "",
        "rx take -> 7\nrx take -> 8\ntx0 idle 10\ntx0 post 7 8\ntx1 idle 0",
    );
    assert_eq!(
        spans(&outcome),
        [(4, 15), (16, 16), (4, 14), (14, 14), (4, 4)]
    );
    assert_eq!(outcome.records[3].notes, ["2 waiting"]);
    assert_eq!(outcome.sim.cycle(), 17);
}

#[test]
fn sync_waits_for_earlier_lines_and_posted_work() {
    let outcome = play("depth=4", "tx0 post 1 2 3\nsync\nrx backlog -> 1 2 3");
    assert_eq!(spans(&outcome), [(4, 4), (7, 7)]);
    let outcome = play("", "tx0 idle 9\nsync\nsync\ntx1 idle 1");
    assert_eq!(spans(&outcome), [(4, 13), (13, 14)]);
}

#[test]
fn a_wrong_result_stops_the_run_and_leaves_later_lines_blank() {
    let outcome = play("", "tx0 post 7\nrx take -> 9\ntx1 idle 50\nsync\nrx take");
    assert_eq!(
        failure(&outcome),
        "cycle 5: line 2, `rx take`: expected 9, got 7"
    );
    let ends = outcome
        .records
        .iter()
        .map(|record| (record.start, record.result.clone()));
    let wanted = [
        (Some(4), Some(Value::OK)),
        (Some(4), Some(7.into())),
        (Some(4), None),
        (None, None),
    ];
    assert_eq!(ends.collect::<Vec<_>>(), wanted);
}

#[test]
fn an_error_fails_unless_its_line_allows_it() {
    let verdict = |arrow| failure(&play("", &format!("tx0 greet tx0 glad {arrow}")));
    assert!(verdict("").ends_with("expected no error, got error"));
    assert!(verdict("-> glad").ends_with("expected glad, got error"));
    assert_eq!([verdict("-> error"), verdict("-> any")], ["none"; 2]);
}

#[test]
fn a_stalled_run_says_who_waits_for_what() {
    assert_eq!(
        failure(&play("", "tx0 idle 1000\nrx take")),
        "cycle 1504: no progress for 500 cycles: line 2, `rx take` waits for a byte"
    );
    assert!(failure(&play("", "tx0 post 1 2 3")).ends_with("`sync` waits for posted work to land"));
}

#[test]
fn stalls_slow_a_run_without_changing_its_results() {
    let lines = "tx0 post 5\nrx take -> 5\n".repeat(200);
    let cycles = |percent| spans(&play("", &format!("stalls {percent} 3\n{lines}")))[399].1;
    assert_eq!(cycles(0), 204);
    assert!((340..480).contains(&cycles(50)), "{}", cycles(50));
}

#[test]
fn many_agents_and_many_syncs_cost_no_more_than_their_lines() {
    let round = |round: usize| format!("tx{} post 1\nrx take -> 1\nsync\n", round % 2048);
    let outcome = play("senders=2048", &(0..100_000).map(round).collect::<String>());
    assert_eq!(spans(&outcome).last(), Some(&(200_002, 200_003)));
}
