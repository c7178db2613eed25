use uncore_cells::prelude::*;

use crate::snoop::BEAT;

/// Counts a line's words out of their source and into their destination, whatever the delay
/// between. It begins at the word `first`, and wraps.
///
/// - Latency: `reads` is high from the cycle after `start`, once for each word.
/// - Reset: idle.
/// - Assumes: `first` holds, and `writes` is high once for each word.
#[derive(LogicBlock, Contract, Default)]
pub struct Burst {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub first: Signal<In, Bits<BEAT>>,
    pub reads: Signal<Out, Bit>,
    pub read_beat: Signal<Out, Bits<BEAT>>,
    pub writes: Signal<In, Bit>,
    pub write_beat: Signal<Out, Bits<BEAT>>,
    /// The next word to be written is the first, or the last.
    pub opens: Signal<Out, Bit>,
    pub closes: Signal<Out, Bit>,
    reading: Reg<Bit>,
    opening: Reg<Bit>,
    source: Reg<Bits<BEAT>>,
    destination: Reg<Bits<BEAT>>,
    last: Reg<Bits<BEAT>>,
    _mask: u64,
}

impl Burst {
    pub fn new(line_bits: usize) -> Self {
        Self {
            _mask: (1 << line_bits) - 1,
            ..Self::default()
        }
    }
}

impl Logic for Burst {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, reading, opening, source, destination, last);
        self.reads.next = self.reading.q.val();
        self.read_beat.next = self.source.q.val();
        self.write_beat.next = self.destination.q.val();
        self.opens.next = self.opening.q.val();
        self.closes.next = self.destination.q.val() == self.last.q.val();
        if self.reading.q.val() {
            self.source.d.next = (self.source.q.val() + 1) & self._mask;
            self.reading.d.next = self.source.q.val() != self.last.q.val();
        }
        if self.writes.val() {
            self.destination.d.next = (self.destination.q.val() + 1) & self._mask;
            self.opening.d.next = false;
        }
        if self.start.val() {
            self.reading.d.next = true;
            self.opening.d.next = true;
            self.source.d.next = self.first.val() & self._mask;
            self.destination.d.next = self.first.val() & self._mask;
            self.last.d.next = (self.first.val() - 1) & self._mask;
        }
    }
}
