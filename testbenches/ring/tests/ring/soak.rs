//! The soak design issues every kind of operation, and its checkers can fail.

use std::sync::Arc;

use uncore_harness::{Cause, Length, Outcome, Stimulus};
use uncore_ring_bench::ring_soak;
use uncore_toolchain::netlist::Driver;
use uncore_toolchain::{Netlist, Options};

fn run(settings: &str, options: &Options) -> Outcome {
    let (seed, length) = (1, Length::Cycles(20_000));
    let params = ring_soak().params_at(settings).unwrap();
    let outcome = ring_soak().run(&params, Stimulus::Random { seed, length }, options);
    outcome.unwrap()
}

fn stick_at_zero(netlist: &mut Netlist, block: &str, name: &str, bit: usize) {
    for module in netlist.modules.iter_mut().filter(|it| it.block == block) {
        let signal = module.signals.iter_mut().find(|it| it.name == name);
        let Driver::Register(register) = &mut signal.unwrap().driver else {
            panic!("{block}.{name} is no register");
        };
        let zero = module.exprs.zero(1);
        register.next = module.exprs.splice(register.next, bit, zero);
    }
}

#[test]
fn every_operation_opcode_and_cover_occurs() {
    // With one processor, its partner is itself.
    let outcome = run(
        "cpus=1",
        &Options {
            coverage: true,
            ..Options::default()
        },
    );
    assert_eq!(outcome.failure, None);
    let coverage = outcome.sim.coverage().unwrap();
    let points = coverage.states.iter().chain(&coverage.covers);
    let missed: Vec<_> = points.filter(|(_, hits)| **hits == 0).collect();
    assert_eq!(missed, []);
    assert!(coverage.states.keys().any(|state| state.ends_with("Hang")));
}

#[test]
fn each_checker_trips_on_a_seeded_fault() {
    for (fault, block, register, bit) in [
        ("a wrong bit in a word read", "Port", "result", 20),
        ("no write lands", "Register", "loading", 0),
        ("no error is reported", "Port", "error", 0),
        ("a wrong bit in an interrupt", "Mailbox", "held", 9),
        ("interrupts out of sequence", "Mailbox", "held", 32),
    ] {
        let edit = move |netlist: &mut Netlist| stick_at_zero(netlist, block, register, bit);
        let outcome = run(
            "",
            &Options {
                edit: Some(Arc::new(edit)),
                ..Options::default()
            },
        );
        let cause = outcome.failure.map(|failure| failure.cause);
        let counted = matches!(&cause, Some(Cause::Model(it)) if it.what.contains("`errors`"));
        assert!(counted, "{fault}: {cause:?}");
    }
}
