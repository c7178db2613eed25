use std::time::Duration;

use tempfile::TempDir;
use uncore_flows::prove::{Proof, Settings, Status, prove};
use uncore_toolchain::Netlist;
use uncore_toolchain::netlist::PropertyKind;

use crate::counter::Counter;

fn proof(netlist: &Netlist) -> (Proof, TempDir) {
    proof_within(netlist, 120)
}

fn proof_within(netlist: &Netlist, seconds: u64) -> (Proof, TempDir) {
    let folder = TempDir::new().unwrap();
    let settings = Settings {
        limit: Duration::from_secs(seconds),
        depth: 4,
        simulated: Default::default(),
        trace: folder.path().join("it's a \"trace\".vcd"),
    };
    (prove(netlist, &settings).unwrap(), folder)
}

fn changed(change: impl FnOnce(&mut Counter)) -> Netlist {
    let mut counter = Counter::healthy();
    change(&mut counter);
    counter.netlist()
}

fn statuses(proof: &Proof) -> Vec<Status> {
    proof.assertions.iter().map(|it| it.status).collect()
}

#[test]
#[ignore = "needs SymbiYosys and Yosys"]
fn a_healthy_design_is_proved_and_its_cover_reached_by_the_shortest_way() {
    let (proof, _folder) = proof(&changed(|_| ()));
    assert_eq!(proof.failure(), None);
    assert_eq!(statuses(&proof), [Status::Proved; 2]);
    assert_eq!(proof.covers[0].status, Status::Reached { cycle: 6 });
    assert_eq!(proof.assumptions, ["counter.word_is_small"]);
}

#[test]
#[ignore = "needs SymbiYosys and Yosys"]
fn a_broken_assertion_fails_with_its_name_cycle_and_wave() {
    let (proof, _folder) = proof(&changed(|it| it._last = 6));
    let failure = proof.failure().unwrap();
    assert!(
        failure.starts_with("counter: `stays_in_range` fails in cycle 7"),
        "{failure}"
    );
    let wave = std::fs::read_to_string(proof.trace.unwrap()).unwrap();
    assert!(
        wave.contains(" steps ") && wave.contains("00110 "),
        "{wave}"
    );
}

#[test]
#[ignore = "needs SymbiYosys and Yosys"]
fn a_cover_that_cannot_be_reached_fails() {
    let (proof, _folder) = proof(&changed(|it| it._mark = 6));
    assert_eq!(
        proof.failure().unwrap(),
        "counter: `reaches_the_mark` cannot be reached"
    );
}

#[test]
#[ignore = "needs SymbiYosys and Yosys"]
fn an_assumption_that_nothing_meets_fails() {
    let (proof, _folder) = proof(&changed(|it| it._word_limit = 0));
    let failure = proof.failure().unwrap();
    assert!(
        failure.contains("`assumptions_let_it_leave_reset` cannot be reached"),
        "{failure}"
    );
}

#[test]
#[ignore = "needs SymbiYosys and Yosys"]
fn a_fault_too_deep_to_find_leaves_a_bounded_proof() {
    let netlist = changed(|it| (it._last, it._most) = (3_000_000_001, 3_000_000_000));
    let (proof, _folder) = proof_within(&netlist, 3);
    assert_eq!(statuses(&proof)[0], Status::Bounded { depth: 12 });
    assert_eq!(proof.failure(), None);
    let shallow = Proof {
        needed_depth: 13,
        ..proof
    };
    assert!(shallow.failure().unwrap().contains("cycle 12 of the 13"));
}

#[test]
#[ignore = "needs SymbiYosys and Yosys"]
fn a_design_without_assertions_is_no_pass() {
    let mut netlist = changed(|_| ());
    netlist.modules[0]
        .properties
        .retain(|it| it.kind != PropertyKind::Assert);
    assert!(
        proof(&netlist)
            .0
            .failure()
            .unwrap()
            .contains("no assertion")
    );
}
