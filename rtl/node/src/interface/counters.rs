use uncore_cells::prelude::*;

/// A node's two fetch-and-increment registers.
///
/// - Latency: `value` follows `which` within the cycle; a change takes 1 cycle.
/// - Reset: both are zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Counters {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub which: Signal<In, Bit>,
    pub value: Signal<Out, Bits<32>>,
    pub increment: Signal<In, Bit>,
    pub set: Signal<In, Bit>,
    pub new_value: Signal<In, Bits<32>>,
    registers: [Reg<Bits<32>>; 2],
    counter_wraps: Cover,
}

impl Logic for Counters {
    #[hdl_gen]
    fn update(&mut self) {
        self.value.next = self.registers[0].q.val();
        for i in 0..2 {
            reg_setup!(self, registers[i]);
            if self.which.val() == (i == 1) {
                self.value.next = self.registers[i].q.val();
                if self.set.val() {
                    self.registers[i].d.next = self.new_value.val();
                } else if self.increment.val() {
                    self.registers[i].d.next = self.registers[i].q.val() + 1;
                }
            }
        }
        self.counter_wraps.holds.next = self.increment.val() && self.value.val().all();
    }
}
