use uncore_dash_bench::explore::explorable;

#[test]
fn two_remote_clusters_keep_every_promise_and_reach_every_row() {
    let found = (explorable().explore)(3, None, 100_000).unwrap();
    let findings = found.findings;
    assert!(
        findings.complete && findings.counter_example.is_none(),
        "{findings:?}"
    );
    assert_eq!(found.unreached_rows, [""; 0]);
}

#[test]
fn every_guard_is_needed() {
    let machine = explorable();
    for (place, (name, _)) in machine.guards.iter().enumerate() {
        let search = |nodes| (machine.explore)(nodes, Some(place), 100_000).unwrap();
        let example = (2..=3).find_map(|nodes| search(nodes).findings.counter_example);
        let example = example.unwrap_or_else(|| panic!("nothing breaks without {name}"));
        let starves = ["turns", "called-read"].contains(name);
        assert_eq!(starves, !example.cycle.is_empty(), "{name}: {example:?}");
    }
}

#[test]
fn the_manual_has_the_table_of_the_block() {
    let page = include_str!("../../../../docs/dash-protocol.md");
    assert!(
        page == (explorable().table)(),
        "run `uncore explore dash --table > docs/dash-protocol.md`"
    );
}
