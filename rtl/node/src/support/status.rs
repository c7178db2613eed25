use uncore_cells::prelude::*;
use uncore_prim::EventCounter;

use crate::Register;

/// The status registers, and the error interrupt.
///
/// - Latency: 1 cycle from `register` to `value`. An event is counted after 2.
/// - Reset: all zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Status {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub writes: Signal<In, Bits<6>>,
    pub prefetches: Signal<In, Bits<5>>,
    pub messages: Signal<In, Bits<13>>,
    /// The events to count: a word corrected, one not, a message returned, a note dropped.
    pub events: [Signal<In, Bit>; 4],
    pub raise: Signal<In, Bit>,
    pub error: Signal<Out, Bit>,
    pub get: Signal<In, Bit>,
    pub register: Signal<In, Register>,
    pub value: Signal<Out, Bits<32>>,
    counters: [EventCounter<1>; 4],
    raised: Reg<Bit>,
    chosen: DataReg<Bits<32>>,
    error_interrupt_is_taken: Cover,
}

impl Logic for Status {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, raised);
        data_setup!(self, chosen);
        for i in 0..4 {
            child_setup!(self, counters[i]);
            self.counters[i].events.next = 0.into();
            if self.events[i].val() {
                self.counters[i].events.next = 1.into();
            }
        }
        self.value.next = self.chosen.q.val();
        self.error.next = self.raised.q.val();
        if self.get.val() {
            match self.register.val() {
                Register::Writes => self.chosen.d.next = bit_cast::<32, 6>(self.writes.val()),
                Register::Prefetches => {
                    self.chosen.d.next = bit_cast::<32, 5>(self.prefetches.val());
                }
                Register::Messages => self.chosen.d.next = bit_cast::<32, 13>(self.messages.val()),
                Register::Corrected => self.chosen.d.next = self.counters[0].count.val(),
                Register::Uncorrectable => self.chosen.d.next = self.counters[1].count.val(),
                Register::Returned => self.chosen.d.next = self.counters[2].count.val(),
                Register::Dropped => self.chosen.d.next = self.counters[3].count.val(),
                Register::Error => {
                    self.chosen.d.next = bits::<32>(0).replace_bit(0, self.raised.q.val());
                    self.raised.d.next = false;
                }
                _ => self.chosen.d.next = 0.into(),
            }
        }
        if self.raise.val() {
            self.raised.d.next = true;
        }

        self.error_interrupt_is_taken.holds.next = self.raised.q.val() && !self.raised.d.val();
    }
}
