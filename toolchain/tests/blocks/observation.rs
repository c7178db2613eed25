//! Waves and coverage.

use std::path::Path;

use uncore_toolchain::prelude::*;

use crate::hierarchy::{Chain, Chains, LOOPED};
use crate::lockstep::run;
use crate::on_engines;
use crate::properties::overrun;

on_engines!(the_wave_is_the_same_on_every_engine);

fn wave_of_overrun(engine: Engine, path: &Path) {
    overrun(&Options {
        engine,
        wave: Some(path.to_owned()),
        ..Options::default()
    });
}

/// A signal's changes as `wellen` reads them: `TIME=VALUE`.
fn changes(path: &Path, scopes: &[&str], name: &str) -> Vec<String> {
    let mut wave = wellen::simple::read(path).unwrap();
    let hierarchy = wave.hierarchy();
    let signal = hierarchy[hierarchy.lookup_var(scopes, name).unwrap()].signal_ref();
    wave.load_signals(&[signal]);
    let changes = wave.get_signal(signal).unwrap().iter_changes();
    changes
        .map(|(time, value)| format!("{}={value}", wave.time_table()[time as usize]))
        .collect()
}

fn the_wave_is_the_same_on_every_engine(engine: Engine) {
    let folder = tempfile::tempdir().unwrap();
    let [expected, actual] = [Engine::RustHdl, engine].map(|engine| {
        let path = folder.path().join(format!("new folder/{engine}.vcd"));
        wave_of_overrun(engine, &path);
        std::fs::read_to_string(path).unwrap()
    });
    assert_eq!(actual, expected);
}

#[test]
fn stages_in_loops_and_in_calls_write_the_same_wave() {
    let folder = tempfile::tempdir().unwrap();
    let [expected, actual] = [Engine::RustHdl, Engine::Jit].map(|engine| {
        let path = folder.path().join(format!("{engine}.vcd"));
        let options = Options {
            engine,
            wave: Some(path.clone()),
            tuning_period: Some(16),
            ..Options::default()
        };
        run(Chains::bench(&LOOPED), &options, 500).finish().unwrap();
        std::fs::read(path).unwrap()
    });
    assert!(actual == expected, "the waves differ");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_ends_a_long_run_and_fails_a_short_one() {
    let start = || {
        let options = Options {
            wave: Some("/dev/full".into()),
            ..Options::default()
        };
        Wiring::new(Chain::new(2), |b| &mut b.clock)
            .start(&options)
            .unwrap()
    };
    for error in [
        start().run(u64::MAX).unwrap_err(),
        start().finish().unwrap_err(),
    ] {
        assert!(error.to_string().contains("No space left"), "{error}");
    }
}

#[test]
fn wellen_reads_a_failed_run_from_before_reset_to_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.vcd");
    wave_of_overrun(Engine::Jit, &path);
    let changes = |scopes: &[&str], name: &str| changes(&path, scopes, name);
    assert_eq!(changes(&["pair"], "reset"), ["0=0", "2=1", "8=0"]);
    assert_eq!(
        changes(&["pair"], "clock")[..4],
        ["0=0", "4=1", "6=0", "8=1"]
    );
    assert_eq!(
        changes(&["pair", "tallies_1"], "phase"),
        ["0=Idle", "20=Busy"]
    );
    assert_eq!(
        changes(&["pair", "tallies_1"], "count_stays_small_holds"),
        ["0=1", "32=0"]
    );
    assert_eq!(changes(&["pair"], "sum").last().unwrap(), "36=1000");
}

#[test]
fn wide_values_and_their_copies_reach_the_wave_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wide.vcd");
    let mut wiring = Wiring::new(Chain::new(2), |b| &mut b.clock);
    let data = wiring.input(|b| &mut b.from.data);
    let mut sim = wiring
        .start(&Options {
            wave: Some(path.clone()),
            ..Options::default()
        })
        .unwrap();
    let values = [0_u128, 5, 1 << 64, (3 << 70) + 6];
    for value in &values[1..] {
        sim.set(data, value.to_bits());
        sim.tick().unwrap();
    }
    sim.finish().unwrap();
    let expected: Vec<String> = [0, 2, 4, 8]
        .iter()
        .zip(values)
        .map(|(time, value)| format!("{time}={value:072b}"))
        .collect();
    assert_eq!(changes(&path, &["chain"], "from_data"), expected);
    assert_eq!(
        changes(&path, &["chain", "stages_0"], "from_data"),
        expected
    );
}

#[test]
fn a_look_ahead_shows_later_outputs_and_changes_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, looked] = [false, true].map(|looks| {
        let path = folder.path().join(format!("{looks}.vcd"));
        let mut wiring = Wiring::new(Chain::new(6), |b| &mut b.clock);
        let valid = wiring.input(|b| &mut b.from.valid);
        let options = Options {
            wave: Some(path.clone()),
            ..Options::default()
        };
        let mut sim = wiring.start(&options).unwrap();
        sim.set(valid, true);
        sim.run(2).unwrap();
        if looks {
            let arrived = ("to_valid".to_owned(), 1);
            assert!(!sim.look_ahead(3).unwrap().contains(&arrived));
            assert!(sim.look_ahead(1).unwrap().contains(&arrived));
            assert!(sim.tick().is_err());
        }
        sim.finish().unwrap();
        (sim.cycle(), sim.outputs(), std::fs::read(path).unwrap())
    });
    assert_eq!(plain, looked);
}

#[test]
fn coverage_counts_hits_and_names_misses() {
    let (sim, _) = overrun(&Options {
        coverage: true,
        ..Options::default()
    });
    let mut coverage = sim.coverage().unwrap();
    let listed = |points: &std::collections::BTreeMap<String, u64>| -> Vec<String> {
        points
            .iter()
            .map(|(point, hits)| format!("{point} {hits}"))
            .collect()
    };
    assert_eq!(listed(&coverage.covers), ["Tally.steps_twice 8"]);
    assert_eq!(
        listed(&coverage.states),
        [
            "Tally.phase: Busy 8",
            "Tally.phase: Idle 6",
            "Tally.phase: Stuck 0"
        ]
    );
    assert_eq!(
        listed(&coverage.transitions),
        [
            "Tally.phase: Busy -> Idle 0",
            "Tally.phase: Busy -> Stuck 0",
            "Tally.phase: Idle -> Busy 2"
        ]
    );
    assert_eq!(coverage.toggles["Tally.total[1] rises"], 2);
    assert_eq!(coverage.toggles["Tally.total[1] falls"], 0);
    coverage.merge(&coverage.clone());
    assert_eq!(coverage.covers["Tally.steps_twice"], 16);
}
