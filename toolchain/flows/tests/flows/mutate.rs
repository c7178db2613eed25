use std::collections::HashSet;
use std::time::Duration;

use uncore_flows::mutate::{Equivalence, Kind, Mutant, Population};
use uncore_toolchain::Options;

use crate::counter::Counter;

fn draw(count: usize, seed: u64) -> Vec<Mutant> {
    Population::of(&[Counter::healthy().netlist()]).draw(count, seed)
}

fn title(mutant: &Mutant) -> String {
    format!("{}: {}", mutant.signal, mutant.change)
}

fn named(wanted: &str) -> Mutant {
    let all = draw(usize::MAX, 1);
    let found = all.iter().find(|mutant| title(mutant) == wanted);
    found
        .unwrap_or_else(|| panic!("{:#?}", Vec::from_iter(all.iter().map(title))))
        .clone()
}

#[test]
fn a_seed_gives_the_same_mutants_again_and_another_seed_others() {
    let titles = |seed| Vec::from_iter(draw(20, seed).iter().map(title));
    assert_eq!(titles(1).len(), 20);
    assert_eq!(titles(1), titles(1));
    assert_ne!(titles(1), titles(2));
}

#[test]
fn the_population_has_every_kind_and_only_hardware_and_each_module_once() {
    let all = draw(usize::MAX, 1);
    assert_eq!(
        HashSet::from_iter(all.iter().map(|it| it.kind)),
        HashSet::from(Kind::ALL)
    );
    let signals = HashSet::from_iter(all.iter().map(|it| it.signal.as_str()));
    assert_eq!(
        signals,
        HashSet::from([
            "count",
            "taken_valid",
            "taken",
            "steps",
            "has_word",
            "last_word"
        ])
    );
    let twice = [(); 2].map(|()| Counter::healthy().netlist());
    assert_eq!(Population::of(&twice).draw(usize::MAX, 1).len(), all.len());
}

#[test]
fn every_mutant_is_a_sound_netlist_of_its_own() {
    let original = Counter::healthy().netlist();
    for mutant in draw(usize::MAX, 1) {
        let mut netlist = original.clone();
        mutant.apply(&mut netlist);
        netlist.verify().unwrap();
        assert_ne!(
            netlist.to_string(),
            original.to_string(),
            "{}",
            title(&mutant)
        );
    }
}

#[test]
fn each_kind_of_fault_does_what_it_says() {
    for (fault, counts) in [
        ("count: bit 3 stuck at 1", [8, 9, 9, 10]),
        ("steps: bit 1 of 1 flipped in `steps + 1`", [0, 3, 3, 6]),
        (
            "steps: - as the main operator of `steps + 1`",
            [0, 0xFFFF_FFFF, 0xFFFF_FFFF, 0xFFFF_FFFE],
        ),
        ("steps: `steps == _last` inverted", [0, 0, 0, 0]),
    ] {
        let mutant = named(fault);
        let edit = std::sync::Arc::new(move |netlist: &mut _| {
            mutant.apply(netlist);
            netlist.modules[0].properties.clear();
        });
        let options = Options {
            edit: Some(edit),
            ..Options::default()
        };
        assert_eq!(
            Counter::healthy().run(2, options).unwrap().1,
            counts,
            "{fault}"
        );
    }
}

#[test]
#[ignore = "needs Yosys"]
fn only_a_mutant_that_no_input_can_show_is_equivalent() {
    let design = Counter::healthy().netlist();
    let verdict = |fault| {
        named(fault)
            .prover(Duration::from_secs(5))
            .in_designs(std::slice::from_ref(&design))
            .unwrap()
    };
    assert_eq!(verdict("count: bit 3 stuck at 0"), Equivalence::Proved);
    assert_eq!(verdict("count: bit 2 stuck at 0"), Equivalence::Refuted);
    assert_eq!(verdict("taken: bit 3 stuck at 0"), Equivalence::Refuted);
}
