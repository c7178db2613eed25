use uncore_cells::prelude::*;

use crate::settings::BarrierSettings;
use crate::{Circuits, Command, PePort, TreeShape};

/// One PE's barrier registers: its end of the 16 circuits.
///
/// A round ends on an edge of `down`, never on a level: a rising edge for a barrier, and a
/// falling one for a eureka. So the last round's 1 cannot release a PE that arrives again at
/// once, and "not all armed yet" cannot pass for a eureka. A PE that has fired keeps `up` at
/// 1 until it has seen that all are armed.
///
/// - Latency: 2 cycles from a command to `up`. 1 from `down` to `barrier` and `pending`,
///   and 2 to `interrupt`. It takes a command in every cycle.
/// - Reset: unmasked barriers with clear bits, and interrupts disabled.
#[derive(LogicBlock, Contract, Default)]
pub struct BarrierRegisters {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub port: PePort,
    pub up: Signal<Out, Circuits>,
    pub down: Signal<In, Circuits>,
    settings: BarrierSettings,
    barrier: Reg<Circuits>,
    fired: Reg<Circuits>,
    pending: Reg<Circuits>,
    refused: Reg<Circuits>,
    interrupt: Reg<Bit>,
    sent: Reg<Circuits>,
    seen: Reg<Circuits>,
    /// This PE's eureka is held or on its way.
    firing: Signal<Local, Circuits>,
    released: Signal<Local, Circuits>,
    entered: Signal<Local, Circuits>,
    shot: Signal<Local, Circuits>,
    taken: Signal<Local, Circuits>,
    masked_pe_is_never_released: Assert,
    set_bit_means_an_open_round: Assert,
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
        child_setup!(self, settings);
        reg_setup!(
            self, barrier, fired, pending, refused, interrupt, sent, seen
        );
        self.settings.command.next = self.port.command.val();
        self.settings.circuits.next = self.port.circuits.val();

        self.firing.next = self.fired.q.val() & !self.pending.q.val();
        self.seen.d.next = self.down.val();
        self.released.next = (self.down.val() ^ self.seen.q.val())
            & (self.down.val() ^ self.settings.mode.val())
            & !(self.settings.mask.val() | self.settings.settling.val());
        self.sent.d.next = self.settings.mask.val()
            | (!self.settings.settling.val()
                & (self.barrier.q.val() | (self.firing.val() & !self.seen.q.val())));

        self.entered.next = 0.into();
        self.shot.next = 0.into();
        self.taken.next = 0.into();
        self.refused.d.next = 0.into();
        match self.port.command.val() {
            Command::Arrive => {
                self.entered.next = self.port.circuits.val()
                    & !(self.settings.mode.val() | self.settings.mask.val());
                self.refused.d.next = self.port.circuits.val() & !self.entered.val();
            }
            Command::Arm => {
                self.entered.next = self.port.circuits.val()
                    & self.settings.mode.val()
                    & !(self.settings.mask.val() | self.firing.val());
                self.refused.d.next = self.port.circuits.val() & !self.entered.val();
            }
            // A PE that armed may fire until it takes the interrupt: it cannot know that
            // another PE's eureka has only just cleared its bit.
            Command::Fire => {
                self.shot.next = self.port.circuits.val()
                    & self.settings.mode.val()
                    & (self.barrier.q.val() | (self.pending.q.val() & !self.fired.q.val()));
                self.refused.d.next = self.port.circuits.val() & !self.shot.val();
            }
            Command::Take => self.taken.next = self.port.circuits.val() & self.pending.q.val(),
            _ => {}
        }
        self.barrier.d.next = (self.barrier.q.val() | self.entered.val())
            & !(self.released.val() | self.shot.val() | self.settings.dropped.val());
        self.fired.d.next = (self.fired.q.val() | self.shot.val())
            & !(self.entered.val() | self.taken.val() | self.settings.dropped.val());
        self.pending.d.next = (self.released.val()
            | (self.pending.q.val() & !(self.entered.val() | self.taken.val())))
            & !self.settings.dropped.val();
        self.interrupt.d.next = (self.pending.q.val() & self.settings.enabled.val()).any();

        self.up.next = self.sent.q.val();
        self.port.refused.next = self.refused.q.val();
        self.port.barrier.next = self.barrier.q.val();
        self.port.fired.next = self.fired.q.val();
        self.port.pending.next = self.pending.q.val();
        self.port.mask.next = self.settings.mask.val();
        self.port.mode.next = self.settings.mode.val();
        self.port.settling.next = self.settings.settling.val();
        self.port.interrupt.next = self.interrupt.q.val();

        self.masked_pe_is_never_released.holds.next = !(self.settings.mask.val()
            & (self.barrier.q.val() | self.fired.q.val() | self.pending.q.val()))
        .any();
        self.set_bit_means_an_open_round.holds.next =
            !(self.barrier.q.val() & (self.fired.q.val() | self.pending.q.val())).any();
        self.only_a_eureka_is_fired.holds.next =
            !(self.fired.q.val() & !self.settings.mode.val()).any();
        self.arrives_again_while_the_last_release_shows.holds.next =
            (self.entered.val() & !self.barrier.q.val() & self.down.val()).any();
        self.early_eureka_is_held.holds.next = (self.firing.val() & self.sent.d.val()).any();
        self.late_finder_is_accepted.holds.next = (self.shot.val() & self.pending.q.val()).any();
        self.command_is_refused.holds.next = self.refused.q.val().any();
        self.round_is_dropped.holds.next =
            (self.settings.dropped.val() & self.barrier.q.val()).any();
        self.interrupts.holds.next = self.interrupt.q.val();
    }
}
