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
        length: Length::Cycles(100_000),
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

#[test]
fn the_model_allows_a_refused_write_to_be_missing_after_a_fence() {
    let text = "host misroute 0 0
        sync
        pe1 write 0 9 7 -> error
        pe1 fence
        sync
        host reroute
        sync
        pe1 read 0 9 -> 0";
    crate::run(&t3d(), "x=1 y=1 z=1 spares=0", text);
}

#[test]
fn the_model_allows_a_word_that_a_later_packet_replaces() {
    let text = "pe0 write 0 100 5
        sync
        pe0 blt-write 1 9 0 100 20 40 1
        pe1 idle 98
        pe1 prefetch 1 9
        sync
        pe1 pop";
    let races = (60..110).map(|delay| text.replace("98", &delay.to_string()));
    let text = Vec::from_iter(races).join("\n");
    let records = crate::run(&t3d(), "x=1 y=1 z=1 spares=0", &text).records;
    assert!(records.iter().any(|it| it.result == Some(5_u64.into())));
}
