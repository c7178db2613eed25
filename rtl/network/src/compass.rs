use uncore_cells::prelude::*;

use crate::Geometry;
use crate::flit::{HOPS_BITS, LEG_BITS, TAG_BITS};
use crate::geometry::WAYS;

const NEGATIVE_AT: usize = HOPS_BITS;
const CHANNEL_AT: usize = HOPS_BITS + 1;

/// Finds the way that a tag takes next: that of its first leg with hops, or else the node's.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct Compass {
    pub tag: Signal<In, Bits<TAG_BITS>>,
    /// One-hot.
    pub way: Signal<Out, Bits<WAYS>>,
    leg: Signal<Local, Bits<LEG_BITS>>,
    candidate: Signal<Local, Bits<WAYS>>,
    _axes: usize,
    /// How many of the last legs count.
    _legs: usize,
    _channels: usize,
    _downwards: u64,
}

impl Compass {
    /// It ignores the legs before `first_axis`.
    pub fn new(geometry: Geometry, first_axis: usize) -> Self {
        Self {
            _axes: geometry.axes,
            _legs: geometry.axes - first_axis,
            _channels: geometry.channels,
            _downwards: geometry.channels as u64,
            ..Self::default()
        }
    }
}

impl Logic for Compass {
    #[hdl_gen]
    fn update(&mut self) {
        self.way.next = (1_u64 << (2 * self._channels * self._axes)).into();
        // From the last axis to the first, so that the first leg has the last word.
        for back in 0..self._legs {
            self.leg.next = self
                .tag
                .val()
                .get_bits::<LEG_BITS>(LEG_BITS * (self._axes - 1 - back));
            self.candidate.next = (1_u64 << (2 * self._channels * (self._axes - 1 - back))).into();
            if self.leg.val().get_bit(NEGATIVE_AT) {
                self.candidate.next = self.candidate.val() << self._downwards;
            }
            if self._channels == 2 && self.leg.val().get_bit(CHANNEL_AT) {
                self.candidate.next = self.candidate.val() << 1;
            }
            if self.leg.val().get_bits::<HOPS_BITS>(0).any() {
                self.way.next = self.candidate.val();
            }
        }
    }
}
