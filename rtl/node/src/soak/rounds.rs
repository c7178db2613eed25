use uncore_barrier::{Circuits, Command};
use uncore_cells::prelude::*;

const BARRIER: u64 = 1;
const EUREKA: u64 = 2;

/// Takes a PE through barriers on circuit 0 and eurekas on circuit 1, a step at each `turn`.
///
/// It checks that no barrier releases it before its neighbour has arrived.
///
/// - Latency: 1 cycle to a command, and 2 from a release to `alarm`.
/// - Reset: selects the eureka mode for circuit 1.
#[derive(LogicBlock, Contract, Default)]
pub struct SoakRounds {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub turn: Signal<In, Bit>,
    pub command: Signal<Out, Command>,
    pub circuits: Signal<Out, Circuits>,
    pub barrier: Signal<In, Circuits>,
    /// The barriers that this PE and its neighbour have arrived at, modulo 4.
    pub arrivals: Signal<Out, Bits<2>>,
    pub neighbour_arrivals: Signal<In, Bits<2>>,
    pub alarm: Signal<Out, Bit>,
    started: Reg<Bit>,
    order: Reg<Command>,
    arrived: Reg<Bits<2>>,
    was_waiting: Reg<Bit>,
    early: Reg<Bit>,
    barrier_releases: Cover,
}

impl Logic for SoakRounds {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, started, order, arrived, was_waiting, early);
        self.command.next = self.order.q.val();
        self.circuits.next = EUREKA.into();
        if self.order.q.val() == Command::Arrive {
            self.circuits.next = BARRIER.into();
            self.arrived.d.next = self.arrived.q.val() + 1;
        }
        self.started.d.next = true;
        self.order.d.next = Command::Idle;
        if !self.started.q.val() {
            self.order.d.next = Command::UseEureka;
        } else if self.turn.val() {
            self.order.d.next = Command::Arm;
            if !self.barrier.val().get_bit(0) {
                self.order.d.next = Command::Arrive;
            } else if self.barrier.val().get_bit(1) {
                self.order.d.next = Command::Fire;
            }
        }

        self.arrivals.next = self.arrived.q.val();
        self.was_waiting.d.next = self.barrier.val().get_bit(0);
        self.barrier_releases.holds.next =
            self.was_waiting.q.val() && !self.barrier.val().get_bit(0);
        self.early.d.next = self.was_waiting.q.val()
            && !self.barrier.val().get_bit(0)
            && self.neighbour_arrivals.val() != self.arrived.q.val();
        self.alarm.next = self.early.q.val();
    }
}
