use uncore_cells::prelude::*;

use crate::decoder::CommandDecoder;
use crate::settings::BarrierSettings;
use crate::{Circuits, PePort, TreeShape};

/// One PE's barrier registers: its end of the 16 circuits.
///
/// A round ends on an edge of `down`, never on a level: a rising edge for a barrier, and a
/// falling one for a eureka. So the last round's 1 cannot release a PE that arrives again at
/// once, and "not all armed yet" cannot pass for a eureka. A PE that has fired keeps `up` at
/// 1 until it has seen that all are armed.
///
/// - Latency: 2 cycles from a command to the port, and 3 to `up`. 1 from `down` to `barrier`
///   and `pending`, and 2 to `interrupt`. It takes a command in every cycle.
/// - Reset: unmasked barriers with clear bits, and interrupts disabled.
#[derive(LogicBlock, Contract, Default)]
pub struct BarrierRegisters {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub port: PePort,
    pub up: Signal<Out, Circuits>,
    pub down: Signal<In, Circuits>,
    settings: BarrierSettings,
    order: CommandDecoder,
    named: DataReg<Circuits>,
    barrier: Reg<Circuits>,
    firing: Reg<Circuits>,
    /// A PE that armed may fire once, until it takes the interrupt: it cannot know that
    /// another PE's eureka has only just cleared its bit.
    may_fire: Reg<Circuits>,
    pending: Reg<Circuits>,
    refused: Reg<Circuits>,
    interrupt: Reg<Bit>,
    sent: Reg<Circuits>,
    seen: Reg<Circuits>,
    eureka: Signal<Local, Circuits>,
    ends: Signal<Local, Circuits>,
    released: Signal<Local, Circuits>,
    may_arrive: Signal<Local, Circuits>,
    may_arm: Signal<Local, Circuits>,
    arms: Signal<Local, Circuits>,
    enters: Signal<Local, Circuits>,
    fires: Signal<Local, Circuits>,
    cleared: Signal<Local, Circuits>,
    dropped: Signal<Local, Circuits>,
    masked_pe_is_never_released: Assert,
    round_is_in_one_state: Assert,
    only_a_eureka_is_fired: Assert,
    arrives_again_while_the_last_release_shows: Cover,
    early_eureka_is_held: Cover,
    late_finder_is_accepted: Cover,
    command_is_refused: Cover,
    round_is_dropped: Cover,
    interrupts: Cover,
}

impl BarrierRegisters {
    /// The registers of a PE at a leaf of `shape`.
    pub fn new(shape: TreeShape) -> Self {
        Self {
            settings: BarrierSettings::new(shape),
            ..Self::default()
        }
    }
}

impl Logic for BarrierRegisters {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, settings, order);
        data_setup!(self, named);
        reg_setup!(
            self, barrier, firing, may_fire, pending, refused, interrupt, sent, seen
        );
        self.settings.command.next = self.order.decoded.val();
        self.settings.circuits.next = self.named.q.val();
        self.order.command.next = self.port.command.val();
        self.named.d.next = self.port.circuits.val();
        self.eureka.next = self.settings.mode.val();

        self.seen.d.next = self.down.val();
        self.ends.next = (self.down.val() ^ self.seen.q.val())
            & (self.down.val() ^ self.eureka.val())
            & !self.settings.settling.val();
        self.released.next = self.ends.val() & !self.settings.mask.val();
        self.sent.d.next = self.settings.mask.val()
            | (!self.settings.settling.val()
                & (self.barrier.q.val() | (self.firing.q.val() & !self.seen.q.val())));

        self.may_arrive.next = !self.settings.mask.val() & !self.eureka.val();
        self.may_arm.next = !self.settings.mask.val() & self.eureka.val() & !self.firing.q.val();
        self.refused.d.next = (self.order.arrive.val()
            & (self.named.q.val() & !self.may_arrive.val()))
            | (self.order.arm.val() & (self.named.q.val() & !self.may_arm.val()))
            | (self.order.fire.val() & (self.named.q.val() & !self.may_fire.q.val()));
        self.arms.next = self.order.arm.val() & (self.named.q.val() & self.may_arm.val());
        self.enters.next = self.arms.val()
            | (self.order.arrive.val() & (self.named.q.val() & self.may_arrive.val()));
        self.fires.next =
            self.order.fire.val() & (self.named.q.val() & self.barrier.q.val() & self.eureka.val());
        self.cleared.next = self.named.q.val()
            & ((self.eureka.val() & self.order.disarm.val())
                | (!self.eureka.val() & self.order.drop_barrier.val()));
        self.dropped.next = self.named.q.val()
            & ((self.eureka.val() & self.order.drop_eureka.val())
                | (!self.eureka.val() & self.order.drop_barrier.val()));

        self.barrier.d.next =
            ((self.barrier.q.val() & !self.cleared.val()) | self.enters.val()) & !self.ends.val();
        self.firing.d.next = (self.firing.q.val() | self.fires.val())
            & !self.released.val()
            & !(self.named.q.val() & self.order.drop_eureka.val());
        self.may_fire.d.next = (self.may_fire.q.val() | self.arms.val())
            & !(self.named.q.val()
                & (self.order.disarm.val() | (self.order.take.val() & self.pending.q.val())));
        self.pending.d.next = (self.released.val()
            | (self.pending.q.val()
                & !(self.order.take.val() & self.named.q.val())
                & !self.enters.val()))
            & !self.dropped.val();
        self.interrupt.d.next = (self.pending.q.val() & self.settings.enabled.val()).any();

        self.up.next = self.sent.q.val();
        self.port.refused.next = self.refused.q.val();
        self.port.barrier.next = self.barrier.q.val();
        self.port.firing.next = self.firing.q.val();
        self.port.pending.next = self.pending.q.val();
        self.port.mask.next = self.settings.mask.val();
        self.port.mode.next = self.settings.mode.val();
        self.port.settling.next = self.settings.settling.val();
        self.port.interrupt.next = self.interrupt.q.val();

        self.masked_pe_is_never_released.holds.next = !(self.settings.mask.val()
            & (self.barrier.q.val() | self.firing.q.val() | self.pending.q.val()))
        .any();
        self.round_is_in_one_state.holds.next = !((self.barrier.q.val() & self.firing.q.val())
            | ((self.barrier.q.val() | self.firing.q.val()) & self.pending.q.val()))
        .any();
        self.only_a_eureka_is_fired.holds.next =
            !((self.firing.q.val() | self.may_fire.q.val()) & !self.settings.mode.val()).any();
        self.arrives_again_while_the_last_release_shows.holds.next =
            (self.enters.val() & !self.barrier.q.val() & self.down.val()).any();
        self.early_eureka_is_held.holds.next = (self.firing.q.val() & self.sent.d.val()).any();
        self.late_finder_is_accepted.holds.next = (self.order.fire.val()
            & self.named.q.val()
            & self.may_fire.q.val()
            & self.pending.q.val())
        .any();
        self.command_is_refused.holds.next = self.refused.q.val().any();
        self.round_is_dropped.holds.next = (self.dropped.val() & self.barrier.q.val()).any();
        self.interrupts.holds.next = self.interrupt.q.val();
    }
}
