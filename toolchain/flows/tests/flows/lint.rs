use uncore_flows::lint::{self, Form, Unknowns};
use uncore_toolchain::{Netlist, Options};

use crate::counter::Counter;

/// What the replays of a healthy run say of `netlist`, which must be the same for both forms.
fn replayed(netlist: &Netlist, unknowns: Unknowns) -> Option<String> {
    let options = Options {
        record: true,
        ..Options::default()
    };
    let (sim, _) = Counter::healthy().run(8, options).unwrap();
    let [export, gates] = [Form::Export, Form::Gates].map(|form| {
        lint::replay(netlist, sim.recording().unwrap(), form, unknowns)
            .unwrap()
            .failure
    });
    assert_eq!(export, gates);
    export
}

#[test]
#[ignore = "needs Verilator, Icarus and Yosys"]
fn a_healthy_design_passes_every_check() {
    let netlist = Counter::healthy().netlist();
    let checks = lint::read(&netlist).unwrap();
    assert!(
        checks.len() == 6 && checks.iter().all(|it| it.failure.is_none()),
        "{checks:?}"
    );
    assert_eq!(replayed(&netlist, Unknowns::WhileNotValid), None);
}

#[test]
#[ignore = "needs Verilator, Icarus and Yosys"]
fn every_tool_objects_to_a_wire_with_two_drivers() {
    let mut netlist = Counter::healthy().netlist();
    let signals = &mut netlist.modules[0].signals;
    signals
        .iter_mut()
        .find(|it| it.name == "taken")
        .unwrap()
        .name = "count".to_owned();
    let checks = lint::read(&netlist).unwrap();
    assert!(checks.iter().all(|it| it.failure.is_some()), "{checks:?}");
}

#[test]
#[ignore = "needs Icarus and Yosys"]
fn a_replay_fails_on_a_different_output() {
    let mut counter = Counter::healthy();
    counter._last = 4;
    let failure = replayed(&counter.netlist(), Unknowns::WhileNotValid).unwrap();
    assert_eq!(
        failure,
        format!("cycle 11: `count`: expected {:032b}, got {:032b}", 5, 0)
    );
}

#[test]
#[ignore = "needs Icarus and Yosys"]
fn data_may_be_unknown_only_in_a_block_and_only_while_it_is_not_valid() {
    let failure = replayed(&Counter::healthy().netlist(), Unknowns::Never).unwrap();
    assert_eq!(failure, "cycle 1: `taken`: expected 0000, got xxxx");
    let mut counter = Counter::healthy();
    counter._forgets = true;
    let failure = replayed(&counter.netlist(), Unknowns::WhileNotValid).unwrap();
    assert_eq!(failure, "cycle 3: `taken`: expected 0001, got xxxx");
}
