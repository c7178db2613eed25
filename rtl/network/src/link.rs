//! Links between routers: a flit a cycle one way, and a stop signal for each lane the other.

use uncore_cells::prelude::*;

use crate::Flit;

/// The most lanes, or virtual channels, of a link.
pub const LANES: usize = 4;
/// A lane carries no flit this many cycles after one in which its `stop` was high.
pub const STOP_DELAY: usize = 3;

/// The receiving end of a link.
#[derive(LogicInterface, Default)]
#[join = "LinkOut"]
pub struct LinkIn {
    /// The lane that `flit` belongs to, one-hot, or zero.
    pub valid: Signal<In, Bits<LANES>>,
    pub flit: Signal<In, Flit>,
    pub stop: Signal<Out, Bits<LANES>>,
}

/// The sending end of a link.
#[derive(LogicInterface, Default)]
#[join = "LinkIn"]
pub struct LinkOut {
    pub valid: Signal<Out, Bits<LANES>>,
    pub flit: Signal<Out, Flit>,
    pub stop: Signal<In, Bits<LANES>>,
}

const HISTORY: usize = LANES * STOP_DELAY;
const NEXT: u64 = LANES as u64;
const NEWEST: u64 = (HISTORY - LANES) as u64;

macro_rules! link_rules {
    ($(#[$doc:meta])* $name:ident: $property:ident) => {
        $(#[$doc])*
        #[derive(LogicBlock, Contract, Default)]
        pub struct $name {
            pub clock: Signal<In, Clock>,
            pub reset: Signal<In, Bit>,
            pub valid: Signal<In, Bits<LANES>>,
            pub stop: Signal<In, Bits<LANES>>,
            /// The latest values of `stop`, oldest lowest.
            stops: Reg<Bits<HISTORY>>,
            one_lane_at_a_time: $property,
            stopped_lanes_fall_silent: $property,
        }

        impl Logic for $name {
            #[hdl_gen]
            fn update(&mut self) {
                reg_setup!(self, stops);
                self.stops.d.next = (self.stops.q.val() >> NEXT)
                    | (bit_cast::<HISTORY, LANES>(self.stop.val()) << NEWEST);
                self.one_lane_at_a_time.holds.next =
                    !(self.valid.val() & (self.valid.val() - 1)).any();
                self.stopped_lanes_fall_silent.holds.next =
                    !(self.valid.val() & self.stops.q.val().get_bits::<LANES>(0)).any();
            }
        }
    };
}

link_rules! {
    /// Assumes of an incoming link that its sender keeps the rules.
    LinkInRules: Assume
}

link_rules! {
    /// Asserts that an outgoing link keeps the rules.
    LinkOutRules: Assert
}
