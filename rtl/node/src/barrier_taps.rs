//! Where the nodes meet the barrier network. Its own ports, which can change many PEs and
//! points in one cycle, go first.

use uncore_barrier::{BypassPort, Circuits, Command};
use uncore_cells::prelude::*;
use uncore_prim::StreamIn;

/// The commands whose codes are 1 and up.
pub const COMMANDS: [Command; 10] = [
    Command::Arrive,
    Command::Arm,
    Command::Fire,
    Command::Take,
    Command::Leave,
    Command::Join,
    Command::UseBarrier,
    Command::UseEureka,
    Command::Enable,
    Command::Disable,
];

/// A processor's command to its barrier registers.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct BarrierOrder {
    pub command: Command,
    pub circuits: Circuits,
}

/// The outputs of a PE's barrier port.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct BarrierView {
    pub barrier: Circuits,
    pub pending: Circuits,
    pub mask: Circuits,
    pub mode: Circuits,
    pub firing: Circuits,
    pub settling: Circuits,
    pub refused: Circuits,
    pub interrupt: Bit,
}

/// A node's write to the bypass point of `level` whose first PE is the node's, for one cycle.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct BypassOrder {
    pub write: Bit,
    pub circuits: Circuits,
    pub level: Bits<4>,
}

/// Passes a processor's barrier command in a cycle in which the PE's barrier port is idle.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct BarrierTap {
    pub command: Signal<In, Command>,
    pub circuits: Signal<In, Circuits>,
    pub orders: StreamIn<BarrierOrder>,
    pub given_command: Signal<Out, Command>,
    pub given_circuits: Signal<Out, Circuits>,
}

impl Logic for BarrierTap {
    #[hdl_gen]
    fn update(&mut self) {
        self.orders.ready.next = self.command.val() == Command::Idle;
        self.given_command.next = self.command.val();
        self.given_circuits.next = self.circuits.val();
        if self.orders.valid.val() && self.orders.ready.val() {
            self.given_command.next = self.orders.data.val().command;
            self.given_circuits.next = self.orders.data.val().circuits;
        }
    }
}

/// Passes a node's write to a bypass point, unless the point's port writes in the same cycle.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct BypassTap {
    pub level: Signal<In, Bits<4>>,
    pub port: BypassPort,
    pub order: Signal<In, BypassOrder>,
    pub write: Signal<Out, Bit>,
    pub circuits: Signal<Out, Circuits>,
}

impl Logic for BypassTap {
    #[hdl_gen]
    fn update(&mut self) {
        self.write.next = self.port.write.val()
            || (self.order.val().write && self.order.val().level == self.level.val());
        self.circuits.next = self.order.val().circuits;
        if self.port.write.val() {
            self.circuits.next = self.port.circuits.val();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_have_the_codes_of_the_barrier_port() {
        for (code, command) in (1..).zip(COMMANDS) {
            assert_eq!(Command::unpack(&[code], 0), command);
        }
    }
}
