use uncore_cells::prelude::*;

use crate::{ALL, Circuits, Command};

/// What a command asks for.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Decoded {
    pub arrive: Bit,
    pub arm: Bit,
    pub fire: Bit,
    pub take: Bit,
    pub leaves: Bit,
    pub joins: Bit,
    pub use_barrier: Bit,
    pub use_eureka: Bit,
    pub enables: Bit,
    pub disables: Bit,
    /// The circuits must settle.
    pub restart: Bit,
    /// A barrier's round ends without a release.
    pub drop_barrier: Bit,
    pub drop_eureka: Bit,
    /// `fire` or `drop_eureka`.
    pub disarm: Bit,
}

/// Decodes a command in a cycle of its own, since each of its effects fans out to 16 circuits.
///
/// The words are all ones for a command that has that effect, and otherwise zero.
///
/// - Latency: 1 cycle.
/// - Reset: no command.
#[derive(LogicBlock, Contract, Default)]
pub struct CommandDecoder {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub command: Signal<In, Command>,
    pub decoded: Signal<Out, Decoded>,
    pub arrive: Signal<Out, Circuits>,
    pub arm: Signal<Out, Circuits>,
    pub fire: Signal<Out, Circuits>,
    pub take: Signal<Out, Circuits>,
    pub drop_barrier: Signal<Out, Circuits>,
    pub drop_eureka: Signal<Out, Circuits>,
    pub disarm: Signal<Out, Circuits>,
    held: Reg<Decoded>,
}

impl Logic for CommandDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, held);
        self.held.d.next.arrive = self.command.val() == Command::Arrive;
        self.held.d.next.arm = self.command.val() == Command::Arm;
        self.held.d.next.fire = self.command.val() == Command::Fire;
        self.held.d.next.take = self.command.val() == Command::Take;
        self.held.d.next.leaves = self.command.val() == Command::Leave;
        self.held.d.next.joins = self.command.val() == Command::Join;
        self.held.d.next.use_barrier = self.command.val() == Command::UseBarrier;
        self.held.d.next.use_eureka = self.command.val() == Command::UseEureka;
        self.held.d.next.enables = self.command.val() == Command::Enable;
        self.held.d.next.disables = self.command.val() == Command::Disable;
        self.held.d.next.restart = self.command.val() == Command::Join
            || self.command.val() == Command::UseBarrier
            || self.command.val() == Command::UseEureka;
        self.held.d.next.drop_barrier =
            self.command.val() == Command::Leave || self.command.val() == Command::UseEureka;
        self.held.d.next.drop_eureka =
            self.command.val() == Command::Leave || self.command.val() == Command::UseBarrier;
        self.held.d.next.disarm = self.command.val() == Command::Leave
            || self.command.val() == Command::UseBarrier
            || self.command.val() == Command::Fire;
        self.decoded.next = self.held.q.val();

        self.arrive.next = 0.into();
        if self.held.q.val().arrive {
            self.arrive.next = ALL.into();
        }
        self.arm.next = 0.into();
        if self.held.q.val().arm {
            self.arm.next = ALL.into();
        }
        self.fire.next = 0.into();
        if self.held.q.val().fire {
            self.fire.next = ALL.into();
        }
        self.take.next = 0.into();
        if self.held.q.val().take {
            self.take.next = ALL.into();
        }
        self.drop_barrier.next = 0.into();
        if self.held.q.val().drop_barrier {
            self.drop_barrier.next = ALL.into();
        }
        self.drop_eureka.next = 0.into();
        if self.held.q.val().drop_eureka {
            self.drop_eureka.next = ALL.into();
        }
        self.disarm.next = 0.into();
        if self.held.q.val().disarm {
            self.disarm.next = ALL.into();
        }
    }
}
