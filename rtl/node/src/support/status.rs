use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_prim::EventCounter;
use uncore_t3d::{ENTRY_BITS, NODE_BITS};

use crate::{BarrierView, Identity, Register};

/// The registers that only show a value, in the order of `values`.
const SHOWN: [Register; 12] = [
    Register::Corrected,
    Register::Uncorrectable,
    Register::Returned,
    Register::Dropped,
    Register::Writes,
    Register::Prefetches,
    Register::Messages,
    Register::Barrier,
    Register::BarrierSettings,
    Register::BarrierProgress,
    Register::Number,
    Register::Error,
];
const VALUES: usize = SHOWN.len();

/// The status registers, and the error interrupt.
///
/// - Latency: 1 cycle from `get` to `knows`, and 2 to `value`. An event is counted after 2.
/// - Reset: all zero.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Status {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub writes: Signal<In, Bits<6>>,
    pub prefetches: Signal<In, Bits<5>>,
    pub messages: Signal<In, Bits<13>>,
    pub barrier: Signal<In, BarrierView>,
    pub identity: Signal<In, Identity>,
    pub pe: Signal<In, Bit>,
    /// The events to count: a word corrected, one not, a message returned, a note dropped.
    pub events: [Signal<In, Bit>; 4],
    pub raise: Signal<In, Bit>,
    pub error: Signal<Out, Bit>,
    pub get: Signal<In, Bit>,
    pub register: Signal<In, Register>,
    /// The register is one of these.
    pub knows: Signal<Out, Bit>,
    /// It shows for one cycle, and is zero in the others.
    pub value: Signal<Out, Bits<32>>,
    counters: [EventCounter<1>; 4],
    #[default(SHOWN.map(Constant::new).into())]
    codes: Vec<Constant<Register>>,
    selected: [Reg<Bit>; VALUES],
    raised: Reg<Bit>,
    chosen: DataReg<Bits<32>>,
    values: [Signal<Local, Bits<32>>; VALUES],
    term: Signal<Local, Bits<32>>,
    sum: Signal<Local, Bits<32>>,
    error_interrupt_is_taken: Cover,
}

impl Logic for Status {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, chosen);
        reg_setup!(self, raised);
        for i in 0..4 {
            child_setup!(self, counters[i]);
            self.counters[i].events.next = self.events[i].val().into();
            self.values[i].next = self.counters[i].count.val();
        }
        self.values[4].next = bit_cast::<32, 6>(self.writes.val());
        self.values[5].next = bit_cast::<32, 5>(self.prefetches.val());
        self.values[6].next = bit_cast::<32, 13>(self.messages.val());
        self.values[7].next = bit_cast::<32, 16>(self.barrier.val().barrier)
            | (bit_cast::<32, 16>(self.barrier.val().pending) << 16);
        self.values[8].next = bit_cast::<32, 16>(self.barrier.val().mask)
            | (bit_cast::<32, 16>(self.barrier.val().mode) << 16);
        self.values[9].next = bit_cast::<32, 16>(self.barrier.val().firing)
            | (bit_cast::<32, 16>(self.barrier.val().settling) << 16);
        self.term.next = (bit_cast::<32, ENTRY_BITS>(self.identity.val().node) << 1)
            | (bit_cast::<32, NODE_BITS>(self.identity.val().virtual_node) << 17);
        self.values[10].next = self
            .term
            .val()
            .replace_bit(0, self.pe.val())
            .replace_bit(11, self.identity.val().present)
            .replace_bit(16, self.pe.val() && self.identity.val().partitioned)
            .replace_bit(27, self.identity.val().partitioned);
        self.values[11].next = bits::<32>(0).replace_bit(0, self.raised.q.val());

        self.sum.next = 0.into();
        self.knows.next = false;
        for i in 0..VALUES {
            reg_setup!(self, selected[i]);
            self.selected[i].d.next = self.get.val() && self.register.val() == self.codes[i].val();
            self.term.next = 0.into();
            if self.selected[i].q.val() {
                self.term.next = self.values[i].val();
                self.knows.next = true;
            }
            self.sum.next = self.sum.val() | self.term.val();
        }
        self.chosen.d.next = self.sum.val();
        self.value.next = self.chosen.q.val();
        self.raised.d.next =
            self.raise.val() || (self.raised.q.val() && !self.selected[VALUES - 1].q.val());
        self.error.next = self.raised.q.val();

        self.error_interrupt_is_taken.holds.next = self.raised.q.val() && !self.raised.d.val();
    }
}
