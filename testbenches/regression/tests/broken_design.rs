//! The regression on a register that can be built with a fault.

use uncore_harness::{
    BlockBench, BlockRig, Design, Model, Parameter, Params, Pin, Pins, Ports, Random, Scenario,
    Stimulus,
};
use uncore_regression::{Plan, Report, Shard, first_failure, junit, run, shrink_failures};
use uncore_toolchain::prelude::*;

/// Gives its input a cycle later. A broken one loses a 5 that follows a 3.
#[derive(LogicBlock, Contract, Default)]
struct Delay {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub early: Signal<In, Bits<4>>,
    pub late: Signal<Out, Bits<4>>,
    held: Reg<Bits<4>>,
    holds_seven: Cover,
    holds_fifteen: Cover,
    _broken: bool,
}

impl Logic for Delay {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, held);
        self.late.next = self.held.q.val();
        if !(self._broken && self.held.q.val() == 3 && self.early.val() == 5) {
            self.held.d.next = self.early.val();
        }
        self.holds_seven.holds.next = self.held.q.val() == 7;
        self.holds_fifteen.holds.next = self.held.q.val() == 15;
    }
}

struct DelayBench;

impl BlockBench for DelayBench {
    fn rig(&self, params: &Params) -> BlockRig {
        assert_ne!(params.word("fault"), "bench", "a deliberate panic");
        let delay = Delay {
            _broken: params.word("fault") == "design",
            ..Delay::default()
        };
        let mut ports = Ports::new(delay, |delay| &mut delay.clock, |delay| &mut delay.reset);
        let early = ports.input("early", |delay| &mut delay.early);
        let late = ports.output("late", |delay| &delay.late);
        ports.against(DelayModel(early, late, 0))
    }

    fn scenario(&self, _params: &Params) -> String {
        "bench set early 2\nbench tick\nbench get late -> 2".to_owned()
    }
}

#[derive(Clone)]
struct DelayModel(Pin, Pin, u64);

impl Model for DelayModel {
    fn cycle(&mut self, pins: &mut Pins) {
        let Self(early, late, held) = self;
        pins.set(*late, std::mem::replace(held, pins.get(*early)));
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        pins.set(self.0, random.below(8));
    }
}

fn delay(corners: &[&'static str]) -> Design {
    let fault = Parameter::word("fault", "none", &["none", "design", "bench"], "");
    let design = Design::block("delay", "toy", "A register", DelayBench);
    design.parameter(fault).corners(corners)
}

fn report(design: &Design) -> Report {
    let cases = Plan::default().all_cases(design).unwrap();
    run(&cases, &Options::default(), || {}).unwrap().into()
}

#[test]
fn a_sound_design_passes_and_its_unhit_points_are_named() {
    let report = report(&delay(&[]));
    let design = &report.designs[0];
    assert!(report.passed && design.checked >= 3000, "{report:?}");
    assert_eq!((design.tests, design.seeds), (5, 3));
    assert_eq!(design.coverage.covers.to_string(), "1/2");
    assert_eq!(design.coverage.covers.missed, ["Delay.holds_fifteen"]);
    let toggles = design.coverage.toggles.missed_in_brief();
    assert!(
        toggles.contains(&"Delay.late: 2 edges".to_owned()),
        "{toggles:?}"
    );
}

#[test]
fn a_broken_corner_fails_the_regression_and_its_junit() {
    let report = report(&delay(&["fault=design"]));
    assert_eq!((report.passed, report.designs[0].failed), (false, 3));
    let xml = junit(&report).unwrap();
    assert!(
        xml.contains(r#"tests="9""#) && xml.contains(r#"failures="3""#),
        "{xml}"
    );
    assert!(
        xml.contains("output `late`: expected 0x5, got 0x3"),
        "{xml}"
    );
    assert!(xml.contains("uncore sim delay -p fault=design --seed 2 --operations 1000"));
}

#[test]
fn a_panic_on_another_thread_is_a_failure() {
    let report = report(&delay(&["fault=bench"]));
    assert_eq!((report.passed, report.designs[0].failed), (false, 4));
    assert!(
        report.tests[7]
            .failure
            .as_ref()
            .unwrap()
            .contains("a deliberate panic")
    );
}

#[test]
fn the_search_for_a_failure_stops_at_the_first() {
    let design = delay(&["fault=design"]);
    let cases = Plan::default().all_cases(&design).unwrap();
    assert_eq!(
        first_failure(&cases[..6], &Options::default()).unwrap(),
        None
    );
    let (place, _) = first_failure(&cases, &Options::default()).unwrap().unwrap();
    assert_eq!(cases[place].name(), "fault=design seed 1");
}

#[test]
fn a_failing_seed_shrinks_to_the_lines_that_matter() {
    let (design, options) = (delay(&[]), Options::default());
    let params = design.params_at("fault=design").unwrap();
    let cases = &Plan::default().cases(&design, &params)[..2];
    let mut results = run(cases, &options, || {}).unwrap();
    let folder = tempfile::tempdir().unwrap();
    shrink_failures(cases, &mut results, &options, folder.path()).unwrap();

    let path = folder.path().join("delay-fault-design-seed-1.scenario");
    let command = format!(
        "uncore sim delay -p fault=design --scenario {}",
        path.display()
    );
    assert_eq!(results.cases[1].shrunk, Some(command));
    assert!(path.with_extension("vcd").exists());
    let scenario = Scenario::read(design.language(&params).unwrap(), &path).unwrap();
    let lines = "bench set early 3\nbench tick\nbench set early 5\nbench tick\nbench tick\n";
    assert_eq!(scenario.to_string(), lines);
    let replay = design.run(&params, Stimulus::Scenario(&scenario), &options);
    assert_eq!(replay.unwrap().failure.unwrap().cycle, 6);
}

#[test]
fn shards_counted_from_0_or_from_1_are_the_whole() {
    for indexes in [0..3, 1..4] {
        let part = |index| format!("{index}/3").parse::<Shard>().unwrap().take(0..10);
        let mut whole: Vec<u32> = indexes.flat_map(part).collect();
        whole.sort_unstable();
        assert_eq!(whole, Vec::from_iter(0..10));
    }
    for text in ["4/3", "0/0", "3", "a/b", "-1/3"] {
        assert!(text.parse::<Shard>().is_err(), "{text}");
    }
}
