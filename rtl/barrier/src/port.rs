//! What software sees of the network.

use uncore_cells::prelude::*;

pub const CIRCUITS: usize = 16;

/// The word that names every circuit.
pub const ALL: u64 = (1 << CIRCUITS) - 1;

/// A bit for each circuit. Barrier register 0 is the low byte, and register 1 the high byte.
pub type Circuits = Bits<CIRCUITS>;

/// What a PE does to the circuits that it names. The others are left alone.
#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum Command {
    Idle,
    /// Sets the bit of a barrier.
    Arrive,
    /// Sets the bit of a eureka.
    Arm,
    /// Clears the bit of a eureka, and so fires it.
    Fire,
    /// Clears the pending interrupt.
    Take,
    /// Masks this PE, and drops its round and its pending interrupt.
    Leave,
    /// Unmasks this PE, and lets the circuit settle.
    Join,
    /// Selects the mode, and lets the circuit settle. A change drops what `Leave` drops.
    UseBarrier,
    UseEureka,
    /// Lets a pending interrupt raise the `interrupt` line.
    Enable,
    Disable,
}

/// A PE's view of its barrier registers. The effect of a command shows two cycles later.
#[derive(LogicInterface, Default)]
pub struct PePort {
    pub command: Signal<In, Command>,
    pub circuits: Signal<In, Circuits>,
    /// The circuits on which that command was an `Arrive`, `Arm` or `Fire` that did nothing.
    pub refused: Signal<Out, Circuits>,
    /// The two barrier registers.
    pub barrier: Signal<Out, Circuits>,
    /// This PE has fired a eureka, which is held or on its way.
    pub firing: Signal<Out, Circuits>,
    /// The round is over, and the PE has neither taken the interrupt nor begun another.
    pub pending: Signal<Out, Circuits>,
    /// 1 where this PE takes no part.
    pub mask: Signal<Out, Circuits>,
    /// 0 for a barrier, 1 for a eureka.
    pub mode: Signal<Out, Circuits>,
    /// New settings are still passing through the tree, and no round can end.
    pub settling: Signal<Out, Circuits>,
    /// An enabled circuit was pending in the last cycle.
    pub interrupt: Signal<Out, Bit>,
}

/// Writes the bypass register of one point.
#[derive(LogicInterface, Default)]
pub struct BypassPort {
    pub write: Signal<In, Bit>,
    pub circuits: Signal<In, Circuits>,
}
