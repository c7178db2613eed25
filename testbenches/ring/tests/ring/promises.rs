//! What the ring promises beyond its scenarios: cycle counts, fairness and limits.

use uncore_harness::{Length, Outcome, Record, Scenario, Stimulus};
use uncore_ring_bench::ring;
use uncore_toolchain::Options;

fn run(settings: &str, stimulus: Stimulus) -> Outcome {
    let params = ring().params_at(settings).unwrap();
    let outcome = ring().run(&params, stimulus, &Options::default()).unwrap();
    assert_eq!(outcome.failure, None, "{settings}");
    outcome
}

fn play(settings: &str, text: &str) -> Vec<Record> {
    let language = ring().language(&ring().params_at(settings).unwrap());
    let scenario = Scenario::parse(language.unwrap(), "the test", text).unwrap();
    run(settings, Stimulus::Scenario(&scenario)).records
}

fn play_directed(settings: &str, name: &str) -> (Scenario, Vec<Record>) {
    let params = ring().params_at(settings).unwrap();
    let scenario = ring().scenario(&params, name).unwrap();
    let records = run(settings, Stimulus::Scenario(&scenario)).records;
    (scenario, records)
}

#[test]
fn a_read_takes_n_plus_14_cycles_and_a_write_n_plus_11_from_every_node_at_every_size() {
    for cpus in 1..=30 {
        let nodes = (0..cpus).map(|cpu| format!("cpu{cpu}"));
        let visit = |node| format!("{node} write 0x0400 7\n{node} read 0x0400 -> 7\nsync\n");
        let text: String = nodes.chain(["switch0".to_owned()]).map(visit).collect();
        let elements = cpus + 2;
        for pair in play(&format!("cpus={cpus}"), &text).chunks(2) {
            let cycles = [0, 1].map(|op| pair[op].end.unwrap() - pair[op].start.unwrap());
            assert_eq!(cycles, [elements + 11, elements + 14], "cpus={cpus}");
        }
    }
}

#[test]
fn the_built_in_scenario_shows_one_refusal_at_any_shape() {
    for settings in [
        "",
        "cpus=1",
        "cpus=2",
        "cpus=1 clusters=4",
        "cpus=13",
        "cpus=30",
    ] {
        let (_, records) = play_directed(settings, "built-in");
        let notes: Vec<&String> = records.iter().flat_map(|record| &record.notes).collect();
        assert_eq!(notes, ["refused once, and repeated"], "{settings}");
    }
}

#[test]
fn no_sender_is_overtaken_more_than_twice_by_another() {
    for settings in ["", "cpus=9"] {
        let (scenario, records) = play_directed(settings, "no-starvation");
        assert!(records.iter().any(|record| !record.notes.is_empty()));
        let sends: Vec<_> = (scenario.operations().zip(&records))
            .filter(|(operation, _)| operation.verb == "interrupt")
            .map(|(operation, record)| (operation.agent, record.start, record.end))
            .collect();
        for (_, start, end) in &sends {
            let within = sends.iter().filter(|it| it.1 > *start && it.2 < *end);
            let overtakers: Vec<usize> = within.map(|(agent, ..)| *agent).collect();
            let most = overtakers.chunk_by(|a, b| a == b).map(<[_]>::len).max();
            assert!(most <= Some(2), "{settings}: {overtakers:?}");
        }
    }
}

#[test]
fn random_traffic_passes_at_each_size_with_each_number_of_clusters() {
    for clusters in 1..=4_usize {
        let others = (clusters - 1).max(1) + 1;
        for elements in [3, 6, 7, 8, 32].into_iter().filter(|&size| size > others) {
            let settings = format!("cpus={} clusters={clusters}", elements - others);
            let (seed, length) = (elements as u64, Length::Checked(600));
            run(&settings, Stimulus::Random { seed, length });
        }
    }
}

#[test]
fn a_ring_of_more_than_32_elements_is_refused_with_the_value() {
    for (settings, quoted) in [
        ("cpus=0", "`0`"),
        ("cpus=31", "`31`"),
        ("cpus=29 clusters=4", "cpus=29 is not from 1 to 28"),
        ("clusters=5", "`5`"),
    ] {
        let message = ring().params_at(settings).unwrap_err().to_string();
        assert!(message.contains(quoted), "{message}");
    }
}
