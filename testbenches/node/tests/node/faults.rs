//! The model and the soak design's checkers notice faults in the hardware.

use std::sync::Arc;

use uncore_harness::{Cause, Design, Length, Stimulus};
use uncore_node_bench::{t3d, t3d_soak};
use uncore_toolchain::netlist::Driver;
use uncore_toolchain::{Netlist, Options};

/// A block, one of its registers, and the bit that sticks at zero.
type Fault = (&'static str, &'static str, usize);

fn is_noticed_by_a_check(design: &Design, (block, name, bit): Fault) -> bool {
    let edit = move |netlist: &mut Netlist| {
        for module in netlist.modules.iter_mut().filter(|it| it.block == block) {
            let signal = module.signals.iter_mut().find(|it| it.name == name);
            let Driver::Register(register) = &mut signal.unwrap().driver else {
                panic!("{block}.{name} is no register");
            };
            let zero = module.exprs.zero(1);
            register.next = module.exprs.splice(register.next, bit, zero);
        }
    };
    let options = Options {
        edit: Some(Arc::new(edit)),
        ..Options::default()
    };
    let stimulus = Stimulus::Random {
        seed: 1,
        length: Length::Cycles(60_000),
    };
    let params = design.params_at("y=1 z=1 spares=0").unwrap();
    let failure = design.run(&params, stimulus, &options).unwrap().failure;
    failure.is_some_and(|it| matches!(it.cause, Cause::Model(_)))
}

const FAULTS: [Fault; 5] = [
    ("Sender", "shifter", 63),
    ("Cache", "found", 3),
    ("Cache", "drops", 0),
    ("Counters", "registers_0", 0),
    ("Landing", "address", 0),
];

#[test]
fn the_model_notices_wrong_data_and_stale_copies() {
    for fault in FAULTS {
        assert!(is_noticed_by_a_check(&t3d(), fault), "{fault:?}");
    }
}

#[test]
fn the_soak_notices_wrong_data_and_stale_copies() {
    for fault in FAULTS {
        assert!(is_noticed_by_a_check(&t3d_soak(), fault), "{fault:?}");
    }
}
