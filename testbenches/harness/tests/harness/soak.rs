use uncore_harness::{Design, Length, Outcome, Stimulus};
use uncore_toolchain::prelude::*;

use crate::post::{failure, post};

/// Completes an operation in each cycle. Its seed is the count at which it goes wrong: it
/// stops there if that is odd, and has an error if it is even.
#[derive(LogicBlock, Contract, Default)]
struct Ticker {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub completed: Signal<Out, Bits<32>>,
    pub errors: Signal<Out, Bits<32>>,
    pub signature: Signal<Out, Bits<32>>,
    count: Reg<Bits<32>>,
    _seed: u64,
}

impl Logic for Ticker {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, count);
        self.completed.next = self.count.q.val();
        self.signature.next = !self.count.q.val();
        self.errors.next = 0.into();
        if self.count.q.val() > self._seed {
            self.errors.next = 1.into();
        }
        if self.count.q.val() != self._seed || !self.count.q.val().get_bit(0) {
            self.count.d.next = self.count.q.val() + 1;
        }
    }
}

fn soak(seed: u64, length: Length) -> Outcome {
    let design = Design::soak(
        &post(),
        |params| Ticker {
            _seed: params.number("seed"),
            ..Ticker::default()
        },
        |ticker| &mut ticker.clock,
        |ticker| &mut ticker.reset,
    );
    let (params, stimulus) = (
        design.params_at("").unwrap(),
        Stimulus::Random { seed, length },
    );
    design.run(&params, stimulus, &Options::default()).unwrap()
}

#[test]
fn a_soak_gets_exactly_its_edges_with_the_first_four_in_reset() {
    let outcome = soak(9999, Length::Cycles(3000));
    assert_eq!(failure(&outcome), "none");
    assert_eq!((outcome.sim.cycle(), outcome.checked), (3000, 2996));
}

#[test]
fn a_soak_may_end_before_its_first_operation() {
    let outcome = soak(9999, Length::Cycles(4));
    assert_eq!((failure(&outcome), outcome.checked), ("none".into(), 0));
}

#[test]
fn an_error_fails_a_soak_and_is_dated() {
    let failure = failure(&soak(3000, Length::Cycles(9000)));
    assert!(
        failure.ends_with("first rose in cycle 3005: expected 0, got 1"),
        "{failure}"
    );
}

#[test]
fn a_soak_fails_without_progress() {
    assert!(failure(&soak(3001, Length::Checked(9000))).ends_with("`completed` at 3001"));
    assert!(failure(&soak(9999, Length::Cycles(0))).contains("no operation was checked"));
}

#[test]
fn a_soak_that_hangs_shortly_before_its_end_fails() {
    let outcome = soak(601, Length::Cycles(1000));
    assert!(failure(&outcome).ends_with("`completed` at 601"));
    assert_eq!(outcome.sim.cycle(), 1000);
}
