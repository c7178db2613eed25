use std::path::Path;
use std::sync::Arc;

use uncore_catalogue::COHERENT;
use uncore_litmus::{Plan, Report, Test};
use uncore_toolchain::netlist::Driver;
use uncore_toolchain::{Netlist, Options};

use crate::{ONCE, run, states};

const PLAN: Plan = Plan { runs: 150, ..ONCE };

fn example(name: &str) -> Test {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/litmus");
    Test::open(&folder.join(name).with_extension("litmus")).unwrap()
}

fn reports<const N: usize>(
    machine: &str,
    model: &str,
    options: &Options,
    names: [&str; N],
) -> [Report; N] {
    let settings = format!("nodes=3 cpus=2 consistency={model}");
    let all = run(machine, &settings, options, &names.map(example), PLAN);
    Vec::from_iter(all.into_iter().map(Result::unwrap))
        .try_into()
        .unwrap()
}

/// Options that tie a signal of a block to 0 or 1.
fn tying(block: &'static str, signal: &'static str, high: bool) -> Options {
    let edit = move |netlist: &mut Netlist| {
        let module = netlist
            .modules
            .iter_mut()
            .find(|it| it.block == block)
            .unwrap();
        let zero = module.exprs.zero(1);
        let value = if high { module.exprs.not(zero) } else { zero };
        match &mut module
            .signals
            .iter_mut()
            .find(|it| it.name == signal)
            .unwrap()
            .driver
        {
            Driver::Logic(logic) => *logic = value,
            Driver::Register(register) => register.next = value,
            _ => panic!("{block} does not drive {signal}"),
        }
        // The design's own assertions would catch the fault first.
        for module in &mut netlist.modules {
            module.properties.clear();
        }
    };
    Options {
        edit: Some(Arc::new(edit)),
        ..Options::default()
    }
}

#[test]
fn each_machine_shows_what_its_model_allows_and_nothing_else() {
    let names = [
        "store-buffering",
        "fenced-flags",
        "mailbox",
        "new-pointer",
        "spin-lock",
        "two-observers",
    ];
    for (machine, _) in COHERENT {
        for model in ["sequential", "release"] {
            let all = reports(machine, model, &Options::default(), names);
            for (report, name) in all.iter().zip(names) {
                let relaxed = name == "store-buffering" && model == "release";
                let verdict = (
                    report.runs,
                    report.checked,
                    report.observed > 0,
                    &report.failure,
                );
                assert_eq!(
                    verdict,
                    (PLAN.runs, true, relaxed, &None),
                    "{name} on {machine}, {model}"
                );
            }
            let letters = ["1:x5=0; 1:x6=-1;", "1:x5=0; 1:x6=42;", "1:x5=1; 1:x6=42;"];
            assert_eq!(states(&all[2]), letters, "{machine}, {model}");
            assert_eq!(
                states(&all[3]),
                ["1:x5=7; 1:x10=old;", "1:x5=9; 1:x10=new;"]
            );
            assert_eq!(states(&all[4]), ["lock=0; total=111;"]);
        }
    }
}

#[test]
fn a_fence_that_does_not_wait_is_caught() {
    for (machine, _) in COHERENT {
        let [report] = reports(
            machine,
            "release",
            &tying("Port", "may_pass", true),
            ["fenced-flags"],
        );
        assert!(report.observed > 0, "{machine}: {report}");
        assert!(
            report
                .failure
                .unwrap()
                .ends_with("forbids the state 0:x6=0; 1:x6=0;")
        );
    }
}

#[test]
fn a_machine_that_hangs_fails_and_names_the_processor() {
    let [report] = reports(
        "numaq",
        "release",
        &tying("Port", "answering", false),
        ["mailbox"],
    );
    let failure = report.failure.unwrap();
    assert!(
        failure.contains(".cpu") && failure.contains("has waited"),
        "{failure}"
    );
}

#[test]
fn a_result_depends_on_the_seed_and_not_on_the_threads_or_the_other_tests() {
    let tests = ["spin-lock", "store-buffering"].map(example);
    let last = |tests: &[Test], seed, threads| {
        let plan = Plan {
            runs: 520,
            seed,
            threads,
        };
        run(
            "numaq",
            "nodes=2 cpus=2 consistency=release",
            &Options::default(),
            tests,
            plan,
        )
        .pop()
    };
    let alone = last(&tests[1..], 1, 1);
    assert_eq!(last(&tests, 1, 2), alone);
    assert_ne!(last(&tests[1..], 2, 1), alone);
}
