use rust_hdl::prelude::*;

use crate::origin::{Origin, publish};

/// A register with a synchronous reset. `reg_setup!` connects it and makes it hold.
#[derive(LogicBlock, Default)]
pub struct Reg<T: Synth> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub d: Signal<In, T>,
    pub q: Signal<Out, T>,
    _reset_value: T,
}

impl<T: Synth> Reg<T> {
    /// A register that resets to `reset_value`; `default()` resets to zero.
    pub fn new(reset_value: T) -> Self {
        Self {
            _reset_value: reset_value,
            ..Self::default()
        }
    }
}

impl<T: Synth> Logic for Reg<T> {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            self.q.next = if self.reset.val() {
                self._reset_value
            } else {
                self.d.val()
            };
        }
    }

    fn timing(&self) -> Vec<TimingInfo> {
        let reset = Some(self._reset_value.verilog());
        publish(Origin::Register { reset })
    }
}

/// A register without a reset, for data that a valid bit guards. `data_setup!` connects it
/// and makes it hold. Unlike `rust_hdl`'s `DFF`, it has no initial value in the export.
#[derive(LogicBlock, Default)]
pub struct DataReg<T: Synth> {
    pub clock: Signal<In, Clock>,
    pub d: Signal<In, T>,
    pub q: Signal<Out, T>,
}

impl<T: Synth> Logic for DataReg<T> {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            self.q.next = self.d.val();
        }
    }

    fn timing(&self) -> Vec<TimingInfo> {
        publish(Origin::Register { reset: None })
    }
}
