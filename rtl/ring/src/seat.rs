//! The wires between a station and its subscriber.

use uncore_cells::prelude::*;

use crate::Interrupt;
use crate::message::Message;

/// How a session ended, for one cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Outcome {
    /// The message is done with, for better or worse.
    pub settled: Bit,
    /// With `settled`: it came to nothing.
    pub failed: Bit,
    /// The message must be offered again.
    pub refused: Bit,
}

/// Offers a message for one session. `valid` holds until the outcome, and `message` is
/// steady from the second cycle of `valid`.
#[derive(LogicInterface, Default)]
#[join = "OfferIn"]
pub struct OfferOut {
    pub valid: Signal<Out, Bit>,
    pub message: Signal<Out, Message>,
    pub outcome: Signal<In, Outcome>,
    /// With `refused`: the batch that the receiver named.
    pub batch: Signal<In, Bit>,
}

#[derive(LogicInterface, Default)]
#[join = "OfferOut"]
pub struct OfferIn {
    pub valid: Signal<In, Bit>,
    pub message: Signal<In, Message>,
    pub outcome: Signal<Out, Outcome>,
    pub batch: Signal<Out, Bit>,
}

/// An interrupt has reached its addressee, for one cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Knock {
    pub valid: Bit,
    /// It has been refused before, and then joined `batch`.
    pub repeated: Bit,
    pub batch: Bit,
}

/// The answer to a knock, in the cycle after it: one of the first three.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Verdict {
    pub accept: Bit,
    pub refuse: Bit,
    pub reject: Bit,
    /// With `refuse`: the batch that a newcomer joins.
    pub batch: Bit,
}

/// Presents interrupts. The target is steady from 3 cycles before the knock, and the rest
/// of `interrupt` in the cycle of the verdict.
#[derive(LogicInterface, Default)]
#[join = "DoorIn"]
pub struct DoorOut {
    pub knock: Signal<Out, Knock>,
    pub interrupt: Signal<Out, Interrupt>,
    pub verdict: Signal<In, Verdict>,
}

#[derive(LogicInterface, Default)]
#[join = "DoorOut"]
pub struct DoorIn {
    pub knock: Signal<In, Knock>,
    pub interrupt: Signal<In, Interrupt>,
    pub verdict: Signal<Out, Verdict>,
}

/// The writes that pass a station: `address` with `valid`, and `data` in the next cycle.
#[derive(LogicInterface, Default)]
#[join = "WriteIn"]
pub struct WriteOut {
    pub valid: Signal<Out, Bit>,
    pub address: Signal<Out, Bits<16>>,
    pub data: Signal<Out, Bits<32>>,
}

#[derive(LogicInterface, Default)]
#[join = "WriteOut"]
pub struct WriteIn {
    pub valid: Signal<In, Bit>,
    pub address: Signal<In, Bits<16>>,
    pub data: Signal<In, Bits<32>>,
}

/// The data bytes of the reply to a subscriber's own read, highest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct ReplyByte {
    pub byte: Bits<8>,
    pub valid: Bit,
}
