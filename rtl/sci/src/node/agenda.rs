use uncore_cells::prelude::*;

/// Takes a job through its actions in their order: store the packet's words, give the bus an
/// order, and send a packet. Every output is a register.
///
/// - Latency: each action starts a cycle after the one before has ended, and `finish` likewise.
/// - Reset: idle.
/// - Assumes: `load` comes only between jobs.
#[derive(LogicBlock, Contract, Default)]
pub struct Agenda {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub load: Signal<In, Bit>,
    pub orders: Signal<In, Bit>,
    pub sends: Signal<In, Bit>,
    /// Words of the job's packet are left.
    pub remains: Signal<In, Bit>,
    pub drain: Signal<Out, Bit>,
    pub order: Signal<Out, Bit>,
    pub obeyed: Signal<In, Bit>,
    pub pack: Signal<Out, Bit>,
    pub packed: Signal<In, Bit>,
    pub finish: Signal<Out, Bit>,
    draining: Reg<Bit>,
    to_order: Reg<Bit>,
    ordering: Reg<Bit>,
    to_send: Reg<Bit>,
    packs: Reg<Bit>,
    unsent: Reg<Bit>,
    working: Reg<Bit>,
    finishes: Reg<Bit>,
    served: Signal<Local, Bit>,
    one_job_at_a_time: Assume,
}

impl Logic for Agenda {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, draining, to_order, ordering, to_send);
        reg_setup!(self, packs, unsent, working, finishes);
        self.served.next = !self.draining.q.val() && !self.to_order.q.val();
        self.draining.d.next = (self.load.val() || self.draining.q.val()) && self.remains.val();
        self.to_order.d.next = self.to_order.q.val() && !self.obeyed.val();
        self.ordering.d.next =
            self.to_order.q.val() && !self.obeyed.val() && !self.draining.q.val();
        self.packs.d.next = self.to_send.q.val() && self.served.val();
        self.to_send.d.next = self.to_send.q.val() && !self.served.val();
        self.unsent.d.next = self.unsent.q.val() && !self.packed.val();
        self.finishes.d.next = self.working.q.val() && self.served.val() && !self.unsent.q.val();
        self.working.d.next = self.working.q.val() && (self.unsent.q.val() || !self.served.val());
        if self.load.val() {
            self.to_order.d.next = self.orders.val();
            self.to_send.d.next = self.sends.val();
            self.unsent.d.next = self.sends.val();
            self.working.d.next = true;
        }
        self.drain.next = self.draining.q.val();
        self.order.next = self.ordering.q.val();
        self.pack.next = self.packs.q.val();
        self.finish.next = self.finishes.q.val();

        self.one_job_at_a_time.holds.next = !(self.load.val() && self.working.q.val());
    }
}
