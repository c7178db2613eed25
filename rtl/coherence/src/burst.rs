use uncore_cells::prelude::*;

use crate::QuadShape;
use crate::snoop::BEAT;

const WORDS: usize = 1 << BEAT;

/// Counts a line's words out of their source, and waits for them whatever the delay.
///
/// Both counts are rows of ones, so that no decision needs a comparison.
///
/// - Latency: a word is read in each cycle from the one after `start`, until `more` is low.
/// - Reset: idle.
/// - Assumes: `start` comes only while `busy` is low, and each word that is read arrives once.
#[derive(LogicBlock, Contract, Default)]
pub struct Burst {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    /// Makes this cycle's read the last.
    pub abandon: Signal<In, Bit>,
    pub arrives: Signal<In, Bit>,
    /// Another read follows this cycle's.
    pub more: Signal<Out, Bit>,
    pub busy: Signal<Out, Bit>,
    reading: Reg<Bit>,
    unread: DataReg<Bits<WORDS>>,
    in_flight: Reg<Bits<WORDS>>,
    bursts_do_not_overlap: Assert,
    _whole_line: u64,
}

impl Burst {
    pub fn new(shape: QuadShape) -> Self {
        Self {
            _whole_line: (1 << (1 << shape.line_bits)) - 1,
            ..Self::default()
        }
    }
}

impl Logic for Burst {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, reading, in_flight);
        data_setup!(self, unread);
        self.more.next = self.unread.q.val().get_bit(1) && !self.abandon.val();
        self.busy.next = self.reading.q.val() || self.in_flight.q.val().get_bit(0);
        self.reading.d.next = self.start.val() || (self.reading.q.val() && self.more.val());
        self.unread.d.next = self._whole_line.to_bits();
        if self.reading.q.val() {
            self.unread.d.next = self.unread.q.val() >> 1;
        }
        if self.reading.q.val() && !self.arrives.val() {
            self.in_flight.d.next = ((self.in_flight.q.val() << 1) | 1) & self._whole_line;
        } else if self.arrives.val() && !self.reading.q.val() {
            self.in_flight.d.next = self.in_flight.q.val() >> 1;
        }

        self.bursts_do_not_overlap.holds.next = !(self.start.val() && self.busy.val());
    }
}
