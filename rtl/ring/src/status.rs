use uncore_cells::prelude::*;

use crate::map::{
    EXPIRED_SESSIONS, REJECTED_INTERRUPTS, SAPIC_STATUS, STATUS, UNMAPPED_READS, UNMAPPED_WRITES,
};
use crate::tally::Tally;

/// The 16 read-only registers: the error counts and the state of the SAPIC's queues.
///
/// - Latency: `found` and `word` answer 2 cycles after `look`, and are zero at other times.
/// - Reset: the counts are zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Status {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub unmapped_write: Signal<In, Bit>,
    pub unmapped_read: Signal<In, Bit>,
    pub rejected_interrupt: Signal<In, Bit>,
    pub expiries: Signal<In, Bits<8>>,
    pub sapic: Signal<In, Bits<4>>,
    pub look: Signal<In, Bit>,
    pub sought: Signal<In, Bits<16>>,
    pub found: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<8>>,
    writes: Tally,
    reads: Tally,
    interrupts: Tally,
    matched: Reg<Bit>,
    chosen: Reg<Bits<8>>,
    answering: Reg<Bit>,
    answer: Reg<Bits<8>>,
    index: Signal<Local, Bits<4>>,
}

impl Logic for Status {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, writes, reads, interrupts);
        reg_setup!(self, matched, chosen, answering, answer);
        self.writes.event.next = self.unmapped_write.val();
        self.reads.event.next = self.unmapped_read.val();
        self.interrupts.event.next = self.rejected_interrupt.val();

        self.matched.d.next = self.look.val() && self.sought.val() >> 4 == STATUS >> 4;
        self.index.next = self.sought.val().get_bits::<4>(0);
        self.chosen.d.next = 0.into();
        if self.index.val() == UNMAPPED_WRITES - STATUS {
            self.chosen.d.next = self.writes.count.val();
        } else if self.index.val() == UNMAPPED_READS - STATUS {
            self.chosen.d.next = self.reads.count.val();
        } else if self.index.val() == EXPIRED_SESSIONS - STATUS {
            self.chosen.d.next = self.expiries.val();
        } else if self.index.val() == REJECTED_INTERRUPTS - STATUS {
            self.chosen.d.next = self.interrupts.count.val();
        } else if self.index.val() == SAPIC_STATUS - STATUS {
            self.chosen.d.next = bit_cast::<8, 4>(self.sapic.val());
        }

        self.answering.d.next = self.matched.q.val();
        self.answer.d.next = 0.into();
        if self.matched.q.val() {
            self.answer.d.next = self.chosen.q.val();
        }
        self.found.next = self.answering.q.val();
        self.word.next = self.answer.q.val();
    }
}
