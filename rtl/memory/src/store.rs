//! The port of the plain storage behind the check bits.

use uncore_cells::prelude::*;

use crate::BEAT_ADDRESS_BITS;

/// 32 data bits, and their 7 check bits above them.
pub const GROUP_BITS: usize = 39;

/// A 64-bit word as it is stored.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct StoredWord {
    pub low: Bits<GROUP_BITS>,
    pub high: Bits<GROUP_BITS>,
}

/// The storage's end. A read is answered no later than the cycle that takes the next access.
#[derive(LogicInterface, Default)]
#[join = "StoreUser"]
pub struct StorePort {
    pub ready: Signal<Out, Bit>,
    pub read: Signal<In, Bit>,
    /// The words to write: bit 0 for the even one, bit 1 for the odd.
    pub write: Signal<In, Bits<2>>,
    pub beat: Signal<In, Bits<BEAT_ADDRESS_BITS>>,
    pub new_even: Signal<In, StoredWord>,
    pub new_odd: Signal<In, StoredWord>,
    pub answers: Signal<Out, Bit>,
    pub even: Signal<Out, StoredWord>,
    pub odd: Signal<Out, StoredWord>,
}

/// The other end of a [`StorePort`].
#[derive(LogicInterface, Default)]
#[join = "StorePort"]
pub struct StoreUser {
    pub ready: Signal<In, Bit>,
    pub read: Signal<Out, Bit>,
    pub write: Signal<Out, Bits<2>>,
    pub beat: Signal<Out, Bits<BEAT_ADDRESS_BITS>>,
    pub new_even: Signal<Out, StoredWord>,
    pub new_odd: Signal<Out, StoredWord>,
    pub answers: Signal<In, Bit>,
    pub even: Signal<In, StoredWord>,
    pub odd: Signal<In, StoredWord>,
}
