use uncore_cells::prelude::*;

use crate::Circuits;

/// Checks one PE's releases, with the help of the PE before it.
///
/// If no PE is released without waiting, and neighbours in a group are always released
/// together, then no release came before all had arrived. It also objects to a eureka that
/// nobody fired, to a circuit that ends no round between two changes of the settings, and to
/// an interrupt without a cause.
///
/// - Latency: `alarm` comes at most 3 cycles after the fault shows at the PE's port.
/// - Reset: no alarm.
#[derive(LogicBlock, Contract, Default)]
pub struct SoakChecker {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The first and the last step of a change of the settings.
    pub leaving: Signal<In, Bit>,
    pub joining: Signal<In, Bit>,
    pub silent: Signal<In, Circuits>,
    pub barrier: Signal<In, Circuits>,
    pub firing: Signal<In, Circuits>,
    pub pending: Signal<In, Circuits>,
    pub mask: Signal<In, Circuits>,
    pub interrupt: Signal<In, Bit>,
    pub neighbour_released: Signal<In, Circuits>,
    pub neighbour_mask: Signal<In, Circuits>,
    /// The circuits on which a bypass parts this PE from its neighbour.
    pub cut: Signal<In, Circuits>,
    pub released: Signal<Out, Circuits>,
    pub alarm: Signal<Out, Bit>,
    pending_before: Reg<Circuits>,
    waited: Reg<Circuits>,
    rose: Reg<Circuits>,
    /// No round has ended since the settings changed.
    stuck: Reg<Circuits>,
    wrong: Reg<Circuits>,
    stray_interrupt: Reg<Bit>,
    objects: Reg<Bit>,
    rising: Signal<Local, Circuits>,
    together: Signal<Local, Circuits>,
    starved: Signal<Local, Circuits>,
    neighbours_are_released_together: Cover,
}

impl Logic for SoakChecker {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(
            self,
            pending_before,
            waited,
            rose,
            stuck,
            wrong,
            stray_interrupt,
            objects
        );
        self.pending_before.d.next = self.pending.val();
        self.waited.d.next = self.barrier.val() | self.firing.val();
        self.rising.next = self.pending.val() & !self.pending_before.q.val();
        self.rose.d.next = self.rising.val();
        self.together.next = !(self.mask.val() | self.neighbour_mask.val() | self.cut.val());

        self.stuck.d.next = self.stuck.q.val() & !self.rose.q.val();
        self.starved.next = 0.into();
        if self.leaving.val() {
            self.starved.next = self.stuck.q.val() & !self.mask.val();
        }
        if self.joining.val() {
            self.stuck.d.next = !self.silent.val();
        }
        self.wrong.d.next = (self.rising.val() & (!self.waited.q.val() | self.silent.val()))
            | (self.together.val() & (self.rose.q.val() ^ self.neighbour_released.val()))
            | self.starved.val();
        self.stray_interrupt.d.next = self.interrupt.val() && !self.pending_before.q.val().any();
        self.objects.d.next = self.wrong.q.val().any() || self.stray_interrupt.q.val();
        self.released.next = self.rose.q.val();
        self.alarm.next = self.objects.q.val();

        self.neighbours_are_released_together.holds.next =
            (self.together.val() & self.rose.q.val() & self.neighbour_released.val()).any();
    }
}
