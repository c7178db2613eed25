//! Each refusal names the instance and the signal.

use uncore_toolchain::prelude::*;

use crate::expressions::Pixel;
use crate::hierarchy::{Source, Stage};

#[derive(LogicBlock, Default)]
struct Inverter {
    a: Signal<In, Bit>,
    y: Signal<Out, Bit>,
    hidden: Signal<Local, Bit>,
}

impl Logic for Inverter {
    #[hdl_gen]
    fn update(&mut self) {
        self.hidden.next = !self.a.val();
        self.y.next = self.hidden.val();
    }
}

#[derive(LogicBlock, Default)]
struct Holder<B: Block> {
    units: [B; 1],
    y: Signal<Out, Bit>,
}

impl<B: Block> Logic for Holder<B> {
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = true;
    }
}

fn refusal<B: Block + Default>() -> String {
    elaborate(&Holder::<B>::default(), "top")
        .unwrap_err()
        .to_string()
}

/// A test that a block with ports `a` and `y`, these fields and this logic is refused.
macro_rules! refused {
    ($test:ident, {$($field:ident: $ty:ty),*}, $update:item, $reason:literal) => {
        #[test]
        fn $test() {
            #[derive(LogicBlock, Default)]
            struct Faulty {
                a: Signal<In, Bit>,
                y: Signal<Out, Bit>,
                $($field: $ty),*
            }

            impl Logic for Faulty {
                $update
            }

            let message = refusal::<Faulty>();
            assert!(message.starts_with(concat!("top.units[0]: ", $reason)), "{message}");
        }
    };
}

refused!(
    a_latch,
    {},
    #[hdl_gen]
    fn update(&mut self) {
        if self.a.val() {
            self.y.next = true;
        }
    },
    "`y` would be a latch"
);

refused!(
    a_latch_in_one_field,
    { pixel: Signal<Out, Pixel> },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = false;
        self.pixel.next.level = 1.into();
    },
    "`pixel` would be a latch"
);

refused!(
    an_undriven_output,
    { z: Signal<Out, Bit> },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.a.val();
    },
    "`z` is not driven"
);

refused!(
    an_undriven_input_of_a_child,
    { inner: [Inverter; 2] },
    #[hdl_gen]
    fn update(&mut self) {
        self.inner[0].a.next = true;
        self.y.next = self.inner[1].y.val();
    },
    "`inner[1].a` is not driven"
);

refused!(
    a_loop_in_one_block,
    { z: Signal<Local, Bit> },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.z.val() & self.a.val();
        self.z.next = !self.y.val();
    },
    "combinational loop: `y` depends on `z` depends on `y`"
);

refused!(
    a_loop_through_a_child,
    { inner: Inverter },
    #[hdl_gen]
    fn update(&mut self) {
        self.inner.a.next = self.y.val();
        self.y.next = self.inner.y.val();
    },
    "combinational loop: `y` depends on `inner.y` depends on `y`"
);

refused!(
    a_loop_between_inputs_of_a_child,
    { inner: Inverter },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = true;
        self.inner.a.next = !self.inner.a.val();
    },
    "combinational loop: `inner.a` depends on `inner.a`"
);

refused!(
    a_driven_input,
    {},
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = true;
        self.a.next = true;
    },
    "`a` is driven twice"
);

refused!(
    a_driven_output_of_a_child,
    { inner: Inverter },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = true;
        self.inner.a.next = true;
        self.inner.y.next = true;
    },
    "`inner.y` is driven twice"
);

refused!(
    two_joins_to_one_sink,
    { left: Stage, right: Stage },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = true;
        Source::join(&mut self.left.to, &mut self.left.from);
        Source::join(&mut self.right.to, &mut self.left.from);
    },
    "`left.from.valid` is driven twice: by `left.to.valid` and by `right.to.valid`"
);

refused!(
    a_clock_used_as_data,
    { clock: Signal<In, Clock>, bit: DFF<Bit> },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = true;
        self.bit.d.next = true;
        self.bit.clock.next = !self.clock.val();
    },
    "assigning `bit.clock`: a clock cannot be used as data"
);

refused!(
    a_clock_made_from_data,
    { bit: DFF<Bit> },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = true;
        self.bit.d.next = true;
        self.bit.clock.next = self.a.val().into();
    },
    "assigning `bit.clock`: there is no known conversion"
);

refused!(
    a_signal_as_an_index,
    { pick: Signal<In, Bits<1>>, pair: [Signal<In, Bit>; 2] },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.pair[self.pick.val().index()].val();
    },
    "assigning `y`: the index of `pair[pick.val().index()]`"
);

refused!(
    a_literal_that_does_not_fit,
    { n: Signal<Out, Bits<4>> },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = true;
        self.n.next = 16.into();
    },
    "assigning `n`: 16 does not fit in `Bits<4>`"
);

refused!(
    a_bit_out_of_range,
    { n: Signal<In, Bits<4>> },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.n.val().get_bit(4);
    },
    "assigning `y`: bit 4 is out of range"
);

refused!(
    a_signal_of_a_grandchild,
    { inner: Inverter },
    #[hdl_gen]
    fn update(&mut self) {
        self.inner.a.next = true;
        self.y.next = self.inner.hidden.val();
    },
    "assigning `y`: `inner.hidden` is not a signal of this block"
);

refused!(
    a_bidirectional_signal,
    { pad: Signal<InOut, Bit> },
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = true;
    },
    "`pad` is bidirectional"
);

#[test]
fn a_block_that_skips_the_check_for_lossy_syntax() {
    #[derive(LogicBlock, Default)]
    struct Unchecked {
        y: Signal<Out, Bit>,
    }

    impl Logic for Unchecked {
        #[rust_hdl::prelude::hdl_gen]
        fn update(&mut self) {
            self.y.next = true;
        }
    }

    let message = refusal::<Unchecked>();
    assert!(
        message.starts_with("top.units[0]: this block uses `rust_hdl`'s own"),
        "{message}"
    );
}

#[test]
fn a_second_clock() {
    let queue = AsynchronousFIFO::<Bits<8>, 3, 4, 1>::default();
    let message = elaborate(&queue, "top").unwrap_err().to_string();
    assert!(
        message.contains("`write_clock` is a second clock beside `read_clock`"),
        "{message}"
    );
}

#[test]
fn names_that_are_not_identifiers() {
    for name in [
        "",
        "9lives",
        "a b",
        "module",
        "a__b",
        "a_",
        "x; endmodule",
        "../x",
        "é",
    ] {
        let message = elaborate(&Inverter::default(), name)
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(&format!("{name:?} cannot name a module")),
            "{message}"
        );
    }
}
