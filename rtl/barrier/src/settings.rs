use uncore_cells::prelude::*;

use crate::decoder::Decoded;
use crate::{Circuits, TreeShape};

/// Bits of the settling timer: enough for the highest tree.
const TIMER: usize = 5;

/// A PE's mask, mode and interrupt-enable registers.
///
/// When a PE joins a circuit or sets its mode, the tree still holds answers that were formed
/// under the old settings. The circuit is `settling` until the last of them has come down.
///
/// - Latency: 1 cycle. Circuits settle until `settle_cycles` have passed without a
///   `Join`, `UseBarrier` or `UseEureka`.
/// - Reset: unmasked barriers, settled, with interrupts disabled.
#[derive(LogicBlock, Contract, Default)]
pub struct BarrierSettings {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub command: Signal<In, Decoded>,
    pub circuits: Signal<In, Circuits>,
    pub mask: Signal<Out, Circuits>,
    pub mode: Signal<Out, Circuits>,
    pub enabled: Signal<Out, Circuits>,
    pub settling: Signal<Out, Circuits>,
    masks: Reg<Circuits>,
    modes: Reg<Circuits>,
    enables: Reg<Circuits>,
    unsettled: Reg<Circuits>,
    /// The cycles of settling that are left, this one included.
    timer: Reg<Bits<TIMER>>,
    settling_has_an_end: Assert,
    settles: Cover,
    _settle_cycles: usize,
}

impl BarrierSettings {
    pub fn new(shape: TreeShape) -> Self {
        Self {
            _settle_cycles: shape.settle_cycles(),
            ..Self::default()
        }
    }
}

impl Logic for BarrierSettings {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, masks, modes, enables, unsettled, timer);
        if self.command.val().enables {
            self.enables.d.next = self.enables.q.val() | self.circuits.val();
        }
        if self.command.val().disables {
            self.enables.d.next = self.enables.q.val() & !self.circuits.val();
        }
        if self.command.val().leaves {
            self.masks.d.next = self.masks.q.val() | self.circuits.val();
        }
        if self.command.val().joins {
            self.masks.d.next = self.masks.q.val() & !self.circuits.val();
        }
        if self.command.val().use_eureka {
            self.modes.d.next = self.modes.q.val() | self.circuits.val();
        }
        if self.command.val().use_barrier {
            self.modes.d.next = self.modes.q.val() & !self.circuits.val();
        }

        if self.command.val().restart {
            self.unsettled.d.next = self.unsettled.q.val() | self.circuits.val();
            self.timer.d.next = self._settle_cycles.to_bits();
        } else if self.timer.q.val().any() {
            self.timer.d.next = self.timer.q.val() - 1;
            if self.timer.q.val() == 1 {
                self.unsettled.d.next = 0.into();
            }
        }
        self.mask.next = self.masks.q.val();
        self.mode.next = self.modes.q.val();
        self.enabled.next = self.enables.q.val();
        self.settling.next = self.unsettled.q.val();

        self.settling_has_an_end.holds.next = self.timer.q.val().index() <= self._settle_cycles
            && (self.timer.q.val().any() || !self.unsettled.q.val().any());
        self.settles.holds.next = self.unsettled.q.val().any() && !self.unsettled.d.val().any();
    }
}
