use uncore_cells::prelude::*;

use crate::{ALL, Circuits, Command};

/// Spreads each kind of command over all 16 circuits, as a word of ones.
///
/// The registers apply a command's circuits to their own conditions meanwhile, and not after
/// this. That keeps them to three levels of logic.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct CommandDecoder {
    pub command: Signal<In, Command>,
    pub arrive: Signal<Out, Circuits>,
    pub arm: Signal<Out, Circuits>,
    pub fire: Signal<Out, Circuits>,
    pub take: Signal<Out, Circuits>,
    /// The command ends a barrier's round without a release.
    pub drop_barrier: Signal<Out, Circuits>,
    pub drop_eureka: Signal<Out, Circuits>,
    /// `fire` or `drop_eureka`.
    pub disarm: Signal<Out, Circuits>,
}

impl Logic for CommandDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.arrive.next = 0.into();
        self.arm.next = 0.into();
        self.fire.next = 0.into();
        self.take.next = 0.into();
        self.drop_barrier.next = 0.into();
        self.drop_eureka.next = 0.into();
        self.disarm.next = 0.into();
        if self.command.val() == Command::Arrive {
            self.arrive.next = ALL.into();
        }
        if self.command.val() == Command::Arm {
            self.arm.next = ALL.into();
        }
        if self.command.val() == Command::Fire {
            self.fire.next = ALL.into();
        }
        if self.command.val() == Command::Take {
            self.take.next = ALL.into();
        }
        if self.command.val() == Command::Leave || self.command.val() == Command::UseEureka {
            self.drop_barrier.next = ALL.into();
        }
        if self.command.val() == Command::Leave || self.command.val() == Command::UseBarrier {
            self.drop_eureka.next = ALL.into();
        }
        if self.command.val() == Command::Leave
            || self.command.val() == Command::UseBarrier
            || self.command.val() == Command::Fire
        {
            self.disarm.next = ALL.into();
        }
    }
}
