use uncore_dash_bench::dash;
use uncore_harness::{Length, Outcome, Scenario, Stimulus};
use uncore_toolchain::Options;

fn run(settings: &str, stimulus: Stimulus) -> Outcome {
    let params = dash().params_at(settings).unwrap();
    let outcome = dash().run(&params, stimulus, &Options::default()).unwrap();
    assert_eq!(outcome.failure, None);
    outcome
}

/// The cycles of each line of a scenario that must pass.
fn play(settings: &str, text: &str) -> Vec<u64> {
    let language = dash().language(&dash().params_at(settings).unwrap());
    let scenario = Scenario::parse(language.unwrap(), "test", text).unwrap();
    let records = run(settings, Stimulus::Scenario(&scenario)).records;
    let cycles = records.iter().map(|it| it.end.unwrap() - it.start.unwrap());
    cycles.collect()
}

#[test]
fn a_local_miss_takes_14_cycles_and_a_clean_miss_to_a_neighbour_50() {
    // Uncached, exclusive in a cache of the home, shared, and in the place of a shared line.
    let text = "n0.cpu0 read 0 0x4C\nsync\nn0.cpu1 swap 0 0x84 1\nsync\n\
        n1.cpu0 read 0 0x1C\nsync\nn1.cpu1 read 0 0x48\nsync\nn2.cpu2 read 0 0x44\nsync\n\
        n1.cpu3 read 0 0x440\nsync\nn2.cpu0 swap 3 0x100 1";
    let cycles = play("", text);
    let (local, remote) = cycles.split_at(2);
    assert!(local.iter().all(|&it| it <= 14), "{cycles:?}");
    assert!(remote.iter().all(|&it| it <= 50), "{cycles:?}");
}

#[test]
fn a_posted_write_hides_its_miss_until_a_fence() {
    let text = "n1.cpu0 write 0 0 1\nn1.cpu0 fence";
    let posted = play("nodes=2 cpus=1", text);
    assert!(posted[0] < 5 && posted[1] > 40, "{posted:?}");
    let blocking = play("nodes=2 cpus=1 consistency=sequential", text);
    assert!(blocking[0] > 40 && blocking[1] < 5, "{blocking:?}");
}

/// Eight processors never stop swapping while the others try once.
#[test]
fn each_of_64_processors_gets_its_swap_while_others_keep_asking() {
    let line = |cpu: u64| format!("n{}.cpu{} swap 0 0x44 {cpu}\n", cpu / 4, cpu % 4);
    let greedy = (0..60).flat_map(|_| 0..8);
    let cycles = play(
        "nodes=16",
        &String::from_iter((8..64).chain(greedy).map(line)),
    );
    let slowest = cycles[..56].iter().max().unwrap();
    let mut spent = [0; 8];
    for (turn, cycles) in cycles[56..].iter().enumerate() {
        spent[turn % 8] += cycles;
    }
    assert!(slowest < spent.iter().max().unwrap(), "{slowest} {spent:?}");
}

#[test]
fn memory_ends_at_64_kb_or_at_16_mb() {
    let text = "n1.cpu0 write 0 0x10000 5 -> error\nn1.cpu0 read 0 0 -> 0\n\
        host state 0 0x10000 -> error";
    play("nodes=2 cpus=1", text);
    let text = "n1.cpu0 write 0 0xFF_FFFC 5\nn1.cpu0 read 0 0x100_0000 -> error\nsync\n\
        host state 0 0xFF_FFFC -> modified\nsync\nn0.cpu0 read 0 0xFF_FFFC -> 5";
    play("nodes=2 cpus=1 size=full", text);
}

#[test]
fn random_traffic_on_the_smallest_caches_and_queues_agrees_with_the_reference() {
    let stimulus = Stimulus::Random {
        seed: 1,
        length: Length::Checked(5_000),
    };
    run(
        "nodes=3 cpus=2 cache_lines=2 remote_lines=2 depth=1",
        stimulus,
    );
}
