use uncore_sci_bench::explore::{GUARDS, explore, table};

#[test]
fn three_caching_nodes_keep_every_promise_and_reach_every_row() {
    let found = explore(4, None, 400_000).unwrap();
    assert_eq!(found.unreached_rows, [""; 0]);
    let findings = found.findings;
    assert!(
        findings.complete && findings.counter_example.is_none(),
        "{findings:?}"
    );
}

#[test]
fn every_guard_is_needed() {
    for guard in GUARDS {
        let found = |nodes| {
            explore(nodes, Some(guard), 300_000)
                .unwrap()
                .findings
                .counter_example
        };
        let example = found(3).or_else(|| found(4));
        let example = example.unwrap_or_else(|| panic!("nothing breaks without {}", guard.name));
        println!(
            "{}: {} after {} steps",
            guard.name,
            example.fault,
            example.steps.len()
        );
        let starves = ["tail-first", "serve-first"].contains(&guard.name);
        assert!(
            !starves || !example.cycle.is_empty(),
            "{}: {example:?}",
            guard.name
        );
    }
}

#[test]
fn the_manual_has_the_table_of_the_block() {
    let page = include_str!("../../../../docs/sci-protocol.md");
    assert!(
        page == table(),
        "run `uncore explore numaq --table > docs/sci-protocol.md`"
    );
}
