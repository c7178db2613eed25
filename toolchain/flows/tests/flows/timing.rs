use uncore_flows::timing::{Part, Settings, measure};

use crate::counter::Counter;

#[test]
#[ignore = "needs Yosys and nextpnr"]
fn the_median_seed_gives_the_rate_and_the_critical_path_on_both_parts() {
    let settings = |seeds: u32| Settings {
        target_mhz: 250,
        seeds: seeds.try_into().unwrap(),
        paths: 10,
    };
    let mut counter = Counter::healthy();
    counter._last = 3_000_000_000;
    for (part, seeds) in [(Part::Ecp5, 3), (Part::Nexus, 1)] {
        let mut timing = measure(&counter.netlist(), part, &settings(seeds)).unwrap();
        timing.seed_mhz.sort_by(f64::total_cmp);
        assert_eq!(timing.median_mhz, timing.seed_mhz[seeds as usize / 2]);
        assert_eq!(
            (timing.area.flip_flops, timing.area.block_rams),
            (32 + 1 + 4, 0)
        );
        assert!(timing.area.luts >= 32, "{timing:?}");

        let critical = &timing.paths[0];
        assert!(
            (critical.mhz - timing.median_mhz).abs() < 0.15,
            "{timing:?}"
        );
        assert_eq!(
            (critical.from.as_str(), critical.to.as_str()),
            ("steps", "steps")
        );
        let ends =
            |from: &str, to: &str| timing.paths.iter().any(|it| it.from == from && it.to == to);
        assert!(
            ends("input step", "has_word") || ends("input reset", "has_word"),
            "{timing:?}"
        );
        assert!(ends("steps", "output count"), "{timing:?}");
    }
}
