//! The soak design's own checkers, against seeded faults.

use std::sync::Arc;

use uncore_harness::{Length, Outcome, Stimulus};
use uncore_toolchain::netlist::{Driver, Module};
use uncore_toolchain::{Edit, Options};

enum Wire {
    Constant(u16),
    Signal(&'static str),
}

/// Drives `signal` of every `block` by `wire`, and takes out the properties, as synthesis does.
fn fault(block: &'static str, signal: &'static str, wire: Wire) -> Edit {
    let find = |module: &Module, name| {
        module
            .signals
            .iter()
            .position(|it| it.source == name)
            .unwrap()
    };
    Arc::new(move |netlist| {
        netlist
            .modules
            .iter_mut()
            .for_each(|module| module.properties.clear());
        for module in netlist
            .modules
            .iter_mut()
            .filter(|module| module.block == block)
        {
            let target = find(module, signal);
            let width = module.signals[target].width();
            let value = match wire {
                Wire::Constant(value) => module.exprs.constant(value, width),
                Wire::Signal(name) => module.exprs.signal(find(module, name), width),
            };
            module.signals[target].driver = Driver::Logic(value);
        }
    })
}

fn soak(settings: &str, seed: u64, edit: Option<Edit>) -> Outcome {
    let design = uncore_barrier_bench::barrier_soak();
    let stimulus = Stimulus::Random {
        seed,
        length: Length::Cycles(20_000),
    };
    let options = Options {
        edit,
        ..Options::default()
    };
    design
        .run(&design.params_at(settings).unwrap(), stimulus, &options)
        .unwrap()
}

#[test]
fn each_kind_of_fault_trips_a_checker() {
    for (what, edit) in [
        (
            "an early release",
            fault("BypassPoint", "gate", Wire::Signal("from_below[0]")),
        ),
        (
            "no release at all",
            fault("BypassPoint", "gate", Wire::Constant(0)),
        ),
        (
            "one PE left behind",
            fault("BarrierTree", "down[1]", Wire::Constant(0)),
        ),
        (
            "a false eureka",
            fault("CommandDecoder", "fire", Wire::Signal("take")),
        ),
        (
            "a stray interrupt",
            fault("BarrierRegisters", "port.interrupt", Wire::Constant(1)),
        ),
    ] {
        let failure = soak("", 1, Some(edit))
            .failure
            .map(|failure| failure.to_string());
        assert!(
            failure.as_ref().is_some_and(|it| it.contains("`errors`")),
            "{what}: {failure:?}"
        );
    }
}

#[test]
fn load_is_the_chance_of_an_operation_and_the_seed_picks_the_traffic() {
    for load in [1, 30, 100] {
        let [mut one, mut other] = [1, 2].map(|seed| soak(&format!("load={load}"), seed, None));
        assert_eq!((&one.failure, &other.failure), (&None, &None));
        let expected = 8 * 200 * load;
        assert!(
            one.checked.abs_diff(expected) < expected / 10,
            "load {load} gave {}",
            one.checked
        );
        assert_ne!(one.sim.outputs(), other.sim.outputs());
    }
}
