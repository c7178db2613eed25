use uncore_cells::prelude::*;

use crate::QuadShape;
use crate::snoop::BEAT;

/// A word's place in its line. It wraps, so a whole burst brings it back to where it began.
///
/// - Latency: 1 cycle.
/// - Reset: zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Beat {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub load: Signal<In, Bit>,
    pub first: Signal<In, Bits<BEAT>>,
    pub step: Signal<In, Bit>,
    pub value: Signal<Out, Bits<BEAT>>,
    /// The next value, unless it is loaded.
    pub coming: Signal<Out, Bits<BEAT>>,
    place: Reg<Bits<BEAT>>,
    flips: Signal<Local, Bits<BEAT>>,
    _mask: u64,
}

impl Beat {
    pub fn new(shape: QuadShape) -> Self {
        Self {
            _mask: shape.beat_mask(),
            ..Self::default()
        }
    }
}

impl Logic for Beat {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, place);
        self.value.next = self.place.q.val();
        // An increment in gates, since a carry chain is slower at this width.
        self.flips.next = (self.place.q.val() << 1) | 1;
        self.flips.next =
            self.flips.val() & ((self.place.q.val() << 2) | 3) & ((self.place.q.val() << 3) | 7);
        self.coming.next = self.place.q.val();
        if self.step.val() {
            self.coming.next = (self.place.q.val() ^ self.flips.val()) & self._mask;
        }
        self.place.d.next = self.coming.val();
        if self.load.val() {
            self.place.d.next = self.first.val() & self._mask;
        }
    }
}
