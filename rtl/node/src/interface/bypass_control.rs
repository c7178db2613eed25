use uncore_cells::prelude::*;

use crate::{BypassOrder, Register, Setting};

/// Turns a PE's write of the `Bypass` register into an order for the barrier tree.
///
/// - Latency: 1 cycle.
/// - Reset: no order.
#[derive(LogicBlock, Contract, Default)]
pub struct BypassControl {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub setting: Signal<In, Setting>,
    pub order: Signal<Out, BypassOrder>,
    given: Reg<BypassOrder>,
    bypass_is_set: Cover,
}

impl Logic for BypassControl {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, given);
        self.given.d.next.write =
            self.setting.val().valid && self.setting.val().register == Register::Bypass;
        if self.setting.val().valid {
            self.given.d.next.circuits = self.setting.val().value.get_bits::<16>(0);
            self.given.d.next.level = self.setting.val().value.get_bits::<4>(16);
        }
        self.order.next = self.given.q.val();

        self.bypass_is_set.holds.next = self.given.q.val().write;
    }
}
