use std::sync::Arc;

use uncore_harness::{Cause, Length, Stimulus};
use uncore_sci_bench::numaq_soak;
use uncore_toolchain::netlist::Driver;
use uncore_toolchain::{Netlist, Options};

/// Why a run fails, with a bit of one block's register stuck at zero.
fn failure(fault: Option<(&'static str, &'static str, usize)>) -> Option<Cause> {
    let edit = move |netlist: &mut Netlist| {
        let Some((block, name, bit)) = fault else {
            return;
        };
        let module = netlist
            .modules
            .iter_mut()
            .find(|it| it.block == block)
            .unwrap();
        let zero = module.exprs.zero(1);
        match &mut module
            .signals
            .iter_mut()
            .find(|it| it.name == name)
            .unwrap()
            .driver
        {
            Driver::Register(it) => it.next = module.exprs.splice(it.next, bit, zero),
            _ => panic!("{block}.{name} is no register"),
        }
    };
    let options = Options {
        edit: Some(Arc::new(edit)),
        ..Options::default()
    };
    let params = numaq_soak().params_at("nodes=2 cpus=2").unwrap();
    let stimulus = Stimulus::Random {
        seed: 1,
        length: Length::Cycles(30_000),
    };
    let outcome = numaq_soak().run(&params, stimulus, &options).unwrap();
    outcome.failure.map(|failure| failure.cause)
}

#[test]
fn a_sound_machine_has_no_errors() {
    assert_eq!(failure(None), None);
}

#[test]
fn both_checkers_trip_on_a_seeded_fault() {
    for fault in [("Mover", "data", 0), ("Store", "port_word", 7)] {
        let cause = failure(Some(fault));
        let counted = matches!(&cause, Some(Cause::Model(it)) if it.what.contains("`errors`"));
        assert!(counted, "{fault:?}: {cause:?}");
    }
}
