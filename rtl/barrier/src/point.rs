use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::{BypassPort, Circuits};

/// A bypass point: an AND gate and its fanout block, for each of the 16 circuits.
///
/// On a bypassed circuit the gate feeds the fanout block, which makes the subtree a circuit
/// of its own. From above it then counts as arrived, and nothing from above reaches it.
///
/// - Latency: 1 cycle up, 1 down, and 1 from `from_below` to `to_below` through a bypass.
/// - Reset: no circuit is bypassed, and both outputs are 0.
#[derive(LogicBlock, Contract)]
pub struct BypassPoint {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub control: BypassPort,
    pub from_below: Vec<Signal<In, Circuits>>,
    pub to_below: Signal<Out, Circuits>,
    pub to_above: Signal<Out, Circuits>,
    pub from_above: Signal<In, Circuits>,
    bypass: Reg<Circuits>,
    up: Reg<Circuits>,
    down: Reg<Circuits>,
    gate: Signal<Local, Circuits>,
    bypassed_subtree_counts_as_arrived: Assert,
    bypassed_subtree_is_not_released_from_above: Assert,
    bypass_keeps_a_release_out: Cover,
    bypass_turns_a_release_back: Cover,
    _inputs: usize,
}

impl BypassPoint {
    pub fn new(inputs: usize) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            control: BypassPort::default(),
            from_below: several(inputs),
            to_below: Signal::default(),
            to_above: Signal::default(),
            from_above: Signal::default(),
            bypass: Reg::default(),
            up: Reg::default(),
            down: Reg::default(),
            gate: Signal::default(),
            bypassed_subtree_counts_as_arrived: Assert::default(),
            bypassed_subtree_is_not_released_from_above: Assert::default(),
            bypass_keeps_a_release_out: Cover::default(),
            bypass_turns_a_release_back: Cover::default(),
            _inputs: inputs,
        }
    }
}

impl Logic for BypassPoint {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, bypass, up, down);
        if self.control.write.val() {
            self.bypass.d.next = self.control.circuits.val();
        }
        self.gate.next = self.from_below[0].val();
        for i in 1..self._inputs {
            self.gate.next = self.gate.val() & self.from_below[i].val();
        }
        self.up.d.next = self.gate.val() | self.bypass.q.val();
        self.down.d.next = (self.gate.val() & self.bypass.q.val())
            | (self.from_above.val() & !self.bypass.q.val());
        self.to_above.next = self.up.q.val();
        self.to_below.next = self.down.q.val();

        self.bypassed_subtree_counts_as_arrived.holds.next =
            !(self.bypass.q.val() & !self.up.d.val()).any();
        self.bypassed_subtree_is_not_released_from_above.holds.next =
            !(self.bypass.q.val() & self.down.d.val() & !self.gate.val()).any();
        self.bypass_keeps_a_release_out.holds.next =
            (self.from_above.val() & !self.down.d.val()).any();
        self.bypass_turns_a_release_back.holds.next =
            (self.down.d.val() & !self.from_above.val()).any();
    }
}
