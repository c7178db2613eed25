//! What the sources of packets show the switches.

use uncore_cells::prelude::*;

use crate::flit::WORD;
use crate::geometry::WAYS;

/// From the injector or a turnout, to every switch that it can reach.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct Feed {
    /// The way that the packet in hand takes, one-hot, until its tail has crossed.
    pub want: Bits<WAYS>,
    pub word: Bits<WORD>,
    /// `word` crosses a switch now.
    pub moves: Bit,
}

/// From an incoming lane to the switch straight ahead.
#[derive(LogicInterface, Default)]
#[join = "AheadIn"]
pub struct AheadOut {
    /// The packet in hand goes straight on, until its tail has crossed.
    pub asks: Signal<Out, Bit>,
    /// Stands for `asks` where the link is shared out, and comes from a register. It stays a cycle
    /// longer, which keeps the lane's turn for a packet that follows at once.
    pub eager: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<WORD>>,
    /// `word` crosses the switch now.
    pub moves: Signal<Out, Bit>,
    /// The switch will be set for this lane in the next cycle.
    pub called: Signal<In, Bit>,
}

/// The switch's end of an [`AheadOut`].
#[derive(LogicInterface, Default)]
#[join = "AheadOut"]
pub struct AheadIn {
    pub asks: Signal<In, Bit>,
    pub eager: Signal<In, Bit>,
    pub word: Signal<In, Bits<WORD>>,
    pub moves: Signal<In, Bit>,
    pub called: Signal<Out, Bit>,
}
