use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use super::barrier_access::BarrierAccess;
use crate::{Access, BarrierOrder, BltState, Register, Setting};

/// Which register with an effect an access names, for one cycle.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct Named {
    any: Bit,
    release: Bit,
    result: Bit,
    request: Bit,
    transfer: Bit,
    bypass: Bit,
    barrier: Bit,
}

/// Ends each `Get` and `Set`, and carries out those that have an effect: on the message queue,
/// the block transfer engine, the barrier registers or the bypass points.
///
/// An access fails, and does nothing, if its register does not allow it or not at this time.
///
/// - Latency: 2 cycles, and 6 or more for a barrier command.
/// - Reset: idle.
/// - Assumes: `access` holds until `done`.
#[derive(LogicBlock, Contract, Default)]
pub struct Orders {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pe: Signal<In, Bit>,
    pub get: Signal<In, Bit>,
    pub set: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    /// A cycle after `get`: the register is a status register.
    pub is_status: Signal<In, Bit>,
    pub any_message: Signal<In, Bit>,
    pub oldest_is_note: Signal<In, Bit>,
    pub release: Signal<Out, Bit>,
    pub blt_state: Signal<In, BltState>,
    pub setting: Signal<Out, Setting>,
    pub barrier_orders: StreamOut<BarrierOrder>,
    pub barrier_refuses: Signal<In, Bit>,
    /// `done` comes in the next cycle.
    pub ends: Signal<Out, Bit>,
    pub done: Signal<Out, Bit>,
    pub failed: Signal<Out, Bit>,
    barrier: BarrierAccess,
    named: Reg<Named>,
    releases: Reg<Bit>,
    passes: Reg<Bit>,
    finished: Reg<Bit>,
    succeeded: DataReg<Bit>,
    register: Signal<Local, Register>,
    sets: Signal<Local, Bit>,
    register_access_is_refused: Cover,
}

impl Logic for Orders {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, succeeded);
        child_setup!(self, barrier);
        reg_setup!(self, named, releases, passes, finished);
        self.register.next = self.access.val().register;
        self.named.d.next.any = self.get.val() || self.set.val();
        self.named.d.next.release = self.get.val() && self.register.val() == Register::Release;
        self.named.d.next.result = self.get.val() && self.register.val() == Register::BltResult;
        self.named.d.next.request = self.set.val() && self.register.val() == Register::BltRequest;
        self.named.d.next.bypass = self.set.val() && self.register.val() == Register::Bypass;
        self.named.d.next.barrier = self.set.val() && self.register.val() == Register::Barrier;
        self.named.d.next.transfer = self.set.val()
            && (self.register.val() == Register::BltPe
                || self.register.val() == Register::BltRemote
                || self.register.val() == Register::BltStep
                || self.register.val() == Register::BltLocal
                || self.register.val() == Register::BltLocalStride
                || self.register.val() == Register::BltPackets
                || self.register.val() == Register::BltStart);

        self.barrier.start.next = self.named.q.val().barrier;
        self.barrier.value.next = self.access.val().word.get_bits::<20>(0);
        self.barrier.refuses.next = self.barrier_refuses.val();
        StreamOut::<BarrierOrder>::link(&mut self.barrier_orders, &mut self.barrier.orders);

        self.releases.d.next = self.named.q.val().release && self.any_message.val();
        self.sets.next = (self.named.q.val().request && self.blt_state.val() == BltState::Idle)
            || (self.named.q.val().transfer && self.blt_state.val() == BltState::Ready)
            || (self.named.q.val().bypass && !self.pe.val());
        self.passes.d.next = self.sets.val() || self.named.q.val().result;
        self.ends.next =
            (self.named.q.val().any && !self.named.q.val().barrier) || self.barrier.done.val();
        self.finished.d.next = self.ends.val();
        self.succeeded.d.next = self.is_status.val()
            || self.sets.val()
            || self.barrier.obeyed.val()
            || (self.releases.d.val() && !self.oldest_is_note.val())
            || (self.named.q.val().result && self.blt_state.val() == BltState::Done);

        self.release.next = self.releases.q.val();
        self.setting.next.valid = self.passes.q.val();
        self.setting.next.register = self.register.val();
        self.setting.next.value = self.access.val().word.get_bits::<32>(0);
        self.done.next = self.finished.q.val();
        self.failed.next = self.finished.q.val() && !self.succeeded.q.val();

        self.register_access_is_refused.holds.next = self.failed.val();
    }
}
