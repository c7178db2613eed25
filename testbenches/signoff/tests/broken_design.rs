//! The verdicts on a design, or a testbench, that falls short on purpose.

use std::time::Duration;

use uncore_flows::timing::Part;
use uncore_harness::{
    BlockBench, BlockRig, Design, Model, Parameter, Params, Pin, Pins, Ports, Random,
};
use uncore_signoff::mutate::{Campaign, Fate};
use uncore_signoff::{Run, Subject, mutate, timing};
use uncore_toolchain::prelude::*;

#[derive(LogicBlock, Contract, Default)]
struct Accumulator {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub addend: Signal<In, Bits<4>>,
    pub sum: Signal<Out, Bits<4>>,
    total: Reg<Bits<4>>,
}

impl Logic for Accumulator {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, total);
        self.total.d.next = self.total.q.val() + self.addend.val();
        self.sum.next = self.total.q.val();
    }
}

/// Its parameters are the multiple that it adds, and the sum that its model expects after reset.
struct Bench;

impl BlockBench for Bench {
    fn rig(&self, params: &Params) -> BlockRig {
        let mut ports = Ports::new(
            Accumulator::default(),
            |it| &mut it.clock,
            |it| &mut it.reset,
        );
        let model = Total {
            addend: ports.input("addend", |it| &mut it.addend),
            sum: ports.output("sum", |it| &it.sum),
            total: params.number("start"),
            stride: params.number("stride"),
        };
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        "bench set addend 4\nbench tick\nbench get sum -> 4".to_owned()
    }
}

#[derive(Clone)]
struct Total {
    addend: Pin,
    sum: Pin,
    total: u64,
    stride: u64,
}

impl Model for Total {
    fn cycle(&mut self, pins: &mut Pins) {
        pins.set(self.sum, self.total);
        self.total = (self.total + pins.get(self.addend)) % 16;
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        pins.set(self.addend, random.below(16 / self.stride) * self.stride);
    }
}

fn accumulator(stride: u64) -> Design {
    Design::block("accumulator", "toy", "A running sum", Bench)
        .parameter(Parameter::number("stride", stride, 1..=4, ""))
        .parameter(Parameter::number("start", 0, 0..=1, ""))
}

fn subject<'a>(design: &'a Design, settings: &str) -> Subject<'a> {
    let params = design.params_at(settings).unwrap();
    Subject { design, params }
}

fn campaign(stride: u64, settings: &str) -> Run<Campaign> {
    let plan = mutate::Plan {
        count: 1000,
        seed: 1,
        tests: uncore_regression::Plan::default(),
        limit: Duration::from_secs(1),
        earlier: Vec::new(),
    };
    let design = accumulator(stride);
    mutate::run(
        &[subject(&design, settings)],
        std::slice::from_ref(&design),
        &plan,
        || (),
    )
    .unwrap()
}

#[test]
#[ignore = "needs Yosys"]
fn thorough_tests_kill_every_mutant() {
    let run = campaign(1, "");
    assert!(run.passed, "{run:?}");
    assert_eq!(run.result.unwrap().score.percent(), "100.0%");
}

#[test]
#[ignore = "needs Yosys"]
fn tests_that_never_use_the_low_bits_fail_and_their_survivors_are_named() {
    let run = campaign(4, "");
    assert!(run.failure.unwrap().contains("short of 95%"));
    let mutants = run.result.unwrap().mutants;
    let survivors = mutants
        .iter()
        .filter(|it| it.fate == Fate::Survived { observable: true });
    let survivors =
        Vec::from_iter(survivors.map(|it| format!("{}.{}: {}", it.block, it.signal, it.change)));
    let expected = ["sum: bit 0", "sum: bit 1", "total: bit 0", "total: bit 1"];
    assert_eq!(
        survivors,
        expected.map(|bit| format!("Accumulator.{bit} stuck at 0"))
    );
}

#[test]
#[ignore = "needs Yosys"]
fn tests_that_fail_without_a_mutant_give_no_score() {
    let run = campaign(1, "start=1");
    assert!(run.result.is_none() && run.failure.unwrap().contains("fails without any mutant"));
}

#[test]
#[ignore = "needs Yosys and nextpnr"]
fn a_design_below_its_target_fails_timing() {
    let plan = timing::Plan {
        parts: vec![Part::Ecp5],
        seeds: 1.try_into().unwrap(),
        paths: 1,
    };
    let design = accumulator(1).target_mhz(2000);
    let failure = timing::run(&subject(&design, ""), &plan)
        .unwrap()
        .failure
        .unwrap();
    assert!(
        failure.ends_with("below the target of 2000 MHz"),
        "{failure}"
    );
}
