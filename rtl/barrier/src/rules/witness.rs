use uncore_cells::prelude::*;

use crate::{ALL, Circuits, Command};

/// The signals of a PE's port that the rules watch.
#[derive(LogicInterface, Default)]
pub struct PeView {
    pub command: Signal<In, Command>,
    pub circuits: Signal<In, Circuits>,
    pub barrier: Signal<In, Circuits>,
    pub firing: Signal<In, Circuits>,
    pub pending: Signal<In, Circuits>,
    pub mask: Signal<In, Circuits>,
    pub mode: Signal<In, Circuits>,
    pub settling: Signal<In, Circuits>,
}

macro_rules! facts {
    ($name:ident, $direction:ident, $mate:literal) => {
        /// What the rules of a group need to know of each PE.
        #[derive(LogicInterface, Default)]
        #[join = $mate]
        pub struct $name {
            pub mask: Signal<$direction, Circuits>,
            pub mode: Signal<$direction, Circuits>,
            pub settling: Signal<$direction, Circuits>,
            /// It has arrived or armed, and is not yet released.
            pub waiting: Signal<$direction, Circuits>,
            /// It has fired, and is not yet released.
            pub firing: Signal<$direction, Circuits>,
            /// The last edge released it.
            pub released: Signal<$direction, Circuits>,
            /// The last edge reset it, or began its settling.
            pub restarted: Signal<$direction, Circuits>,
        }
    };
}

facts!(Facts, In, "FactsOut");
facts!(FactsOut, Out, "Facts");

/// Watches one PE's port.
#[derive(LogicBlock, Contract, Default)]
pub struct Witness {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pe: PeView,
    pub facts: FactsOut,
    /// The circuits that the command now being decoded names, and whether it restarts them.
    /// They copy the PE's own registers exactly, so that a proof can merge the two.
    named: DataReg<Circuits>,
    restarting: Reg<Bit>,
    undisturbed: Reg<Circuits>,
    /// The circuits that the command before it did not name.
    unnamed: Reg<Circuits>,
    barrier_before: Reg<Circuits>,
    firing_before: Reg<Circuits>,
    pending_before: Reg<Circuits>,
    mask_before: Reg<Circuits>,
    mode_before: Reg<Circuits>,
    released: Signal<Local, Circuits>,
    command_disturbs_no_other_circuit: Assert,
}

impl Logic for Witness {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, undisturbed, unnamed, barrier_before, firing_before);
        reg_setup!(self, pending_before, mask_before, mode_before);
        reg_setup!(self, restarting);
        data_setup!(self, named);
        self.restarting.d.next = self.pe.command.val() == Command::Join
            || self.pe.command.val() == Command::UseBarrier
            || self.pe.command.val() == Command::UseEureka;
        self.named.d.next = self.pe.circuits.val();
        self.undisturbed.d.next = ALL.into();
        if self.restarting.q.val() {
            self.undisturbed.d.next = !self.named.q.val();
        }
        self.unnamed.d.next = !self.named.q.val();
        self.barrier_before.d.next = self.pe.barrier.val();
        self.firing_before.d.next = self.pe.firing.val();
        self.pending_before.d.next = self.pe.pending.val();
        self.mask_before.d.next = self.pe.mask.val();
        self.mode_before.d.next = self.pe.mode.val();
        self.released.next = self.pe.pending.val() & !self.pending_before.q.val();

        self.facts.mask.next = self.pe.mask.val();
        self.facts.mode.next = self.pe.mode.val();
        self.facts.settling.next = self.pe.settling.val();
        self.facts.firing.next = self.pe.firing.val();
        self.facts.waiting.next = self.pe.barrier.val() | self.pe.firing.val();
        self.facts.released.next = self.released.val();
        self.facts.restarted.next = !self.undisturbed.q.val();

        self.command_disturbs_no_other_circuit.holds.next = !(self.unnamed.q.val()
            & (((self.pe.barrier.val() ^ self.barrier_before.q.val()) & !self.released.val())
                | ((self.pe.firing.val() ^ self.firing_before.q.val()) & !self.released.val())
                | (self.pending_before.q.val() & !self.pe.pending.val())
                | (self.pe.mask.val() ^ self.mask_before.q.val())
                | (self.pe.mode.val() ^ self.mode_before.q.val())))
        .any();
    }
}
