//! Four long packets chase each other round a ring of four.

use uncore_harness::{Cause, Scenario, Stimulus};
use uncore_toolchain::Options;

fn chase(line: impl Fn(usize) -> String) -> Option<Cause> {
    let design = uncore_network_bench::torus();
    let params = design.params_at("x=4 spares=0").unwrap();
    let text: String = (0..4).map(line).collect();
    let scenario = Scenario::parse(design.language(&params).unwrap(), "chase", &text).unwrap();
    let outcome = design.run(&params, Stimulus::Scenario(&scenario), &Options::default());
    outcome.unwrap().failure.map(|failure| failure.cause)
}

#[test]
fn they_arrive_if_those_that_cross_the_dateline_take_the_other_channel() {
    let tags = [0x02, 0x02, 0x22, 0x22];
    let cause = chase(|node| format!("node{node}.request stray {} 64 0\n", tags[node]));
    assert_eq!(cause, None);
}

#[test]
fn on_one_channel_its_terminus_breaks_the_circle() {
    for tag in [0x02, 0x12, 0x22, 0x32, 0x0F, 0x1F, 0x2F, 0x3F] {
        let cause = chase(|node| format!("node{node}.request stray {tag} 64 0\n"));
        assert_eq!(cause, None, "{tag:#X}");
    }
}
