//! Valid/ready streams. A word moves on each edge at which both are high.

use uncore_cells::prelude::*;

/// The receiving end of a stream.
#[derive(LogicInterface, Default)]
#[join = "StreamOut"]
pub struct StreamIn<T: Synth> {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub data: Signal<In, T>,
}

/// The sending end of a stream. `valid` never waits for `ready`.
#[derive(LogicInterface, Default)]
#[join = "StreamIn"]
pub struct StreamOut<T: Synth> {
    pub valid: Signal<Out, Bit>,
    pub ready: Signal<In, Bit>,
    pub data: Signal<Out, T>,
}

macro_rules! stream_rules {
    ($(#[$doc:meta])* $name:ident: $property:ident) => {
        $(#[$doc])*
        #[derive(LogicBlock, Contract, Default)]
        pub struct $name<T: Synth> {
            pub clock: Signal<In, Clock>,
            pub reset: Signal<In, Bit>,
            pub valid: Signal<In, Bit>,
            pub ready: Signal<In, Bit>,
            pub data: Signal<In, T>,
            stalled: Reg<Bit>,
            offered: DataReg<T>,
            offer_holds_while_stalled: $property,
        }

        impl<T: Synth> Logic for $name<T> {
            #[hdl_gen]
            fn update(&mut self) {
                reg_setup!(self, stalled);
                data_setup!(self, offered);
                self.stalled.d.next = self.valid.val() && !self.ready.val();
                if self.valid.val() {
                    self.offered.d.next = self.data.val();
                }
                self.offer_holds_while_stalled.holds.next = !self.stalled.q.val()
                    || (self.valid.val() && self.data.val() == self.offered.q.val());
            }
        }
    };
}

stream_rules! {
    /// Assumes of an incoming stream that a word, once offered, stays until it is taken.
    StreamInRules: Assume
}

stream_rules! {
    /// Asserts of an outgoing stream that a word, once offered, stays until it is taken.
    StreamOutRules: Assert
}
