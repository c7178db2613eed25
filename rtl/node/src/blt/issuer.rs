use uncore_cells::prelude::*;

use crate::{Register, Setting};

/// What the engine is doing about its next packet.
#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
pub enum Issuing {
    Idle,
    Next,
    FetchIndex,
    AwaitIndex,
    Add,
    Check,
    /// It waits for a free ticket.
    Judge,
    Offer,
    /// A write's words are being asked of memory.
    Load,
    Advance,
    Drain,
}

/// Takes a transfer through its packets, one after another, without waiting for responses.
/// After a fault it issues no more, and ends when those in flight have.
///
/// - Latency: 7 cycles a packet or more.
/// - Reset: idle.
#[derive(LogicBlock, Contract, Default)]
pub struct Issuer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub setting: Signal<In, Setting>,
    pub phase: Signal<Out, Issuing>,
    pub writes: Signal<Out, Bit>,
    pub indexed: Signal<Out, Bit>,
    pub four: Signal<Out, Bit>,
    /// What `FetchIndex`, `AwaitIndex`, `Offer` or `Load` waits for has happened.
    pub proceeds: Signal<In, Bit>,
    pub fits: Signal<In, Bit>,
    pub may_issue: Signal<In, Bit>,
    pub fault: Signal<In, Bit>,
    pub drained: Signal<In, Bit>,
    pub finished: Signal<Out, Bit>,
    pub failed: Signal<Out, Bit>,
    state: Reg<Issuing>,
    mode: Reg<Bits<3>>,
    remaining: Reg<Bits<17>>,
    too_many: Reg<Bit>,
    faulty: Reg<Bit>,
    has_finished: Reg<Bit>,
    transfer_fails: Cover,
    gather_ends: Cover,
    scatter_ends: Cover,
}

impl Logic for Issuer {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, state, mode, remaining, too_many, faulty, has_finished);
        self.phase.next = self.state.q.val();
        self.writes.next = self.mode.q.val().get_bit(0);
        self.indexed.next = self.mode.q.val().get_bit(1);
        self.four.next = self.mode.q.val().get_bit(2);
        self.failed.next = self.faulty.q.val();
        self.faulty.d.next = self.faulty.q.val() || self.fault.val();
        self.finished.next = self.has_finished.q.val();
        self.has_finished.d.next = false;
        match self.state.q.val() {
            Issuing::Idle => {
                self.faulty.d.next = self.too_many.q.val();
                if self.setting.val().valid && self.setting.val().register == Register::BltPackets {
                    self.remaining.d.next = self.setting.val().value.get_bits::<17>(0);
                    self.too_many.d.next = self.setting.val().value > 65536;
                }
                if self.setting.val().valid && self.setting.val().register == Register::BltStart {
                    self.mode.d.next = self.setting.val().value.get_bits::<3>(0);
                    self.state.d.next = Issuing::Next;
                }
            }
            Issuing::Next => {
                self.state.d.next = Issuing::Check;
                if self.faulty.q.val() || !self.remaining.q.val().any() {
                    self.state.d.next = Issuing::Drain;
                } else if self.indexed.val() {
                    self.state.d.next = Issuing::FetchIndex;
                }
            }
            Issuing::FetchIndex => {
                if self.proceeds.val() {
                    self.state.d.next = Issuing::AwaitIndex;
                }
            }
            Issuing::AwaitIndex => {
                if self.proceeds.val() {
                    self.state.d.next = Issuing::Add;
                }
            }
            Issuing::Add => self.state.d.next = Issuing::Check,
            Issuing::Check => self.state.d.next = Issuing::Judge,
            Issuing::Judge => {
                if self.faulty.q.val() || !self.fits.val() {
                    self.faulty.d.next = true;
                    self.state.d.next = Issuing::Drain;
                } else if self.may_issue.val() {
                    self.state.d.next = Issuing::Offer;
                }
            }
            Issuing::Offer => {
                if self.proceeds.val() && self.writes.val() {
                    self.state.d.next = Issuing::Load;
                } else if self.proceeds.val() {
                    self.state.d.next = Issuing::Advance;
                }
            }
            Issuing::Load => {
                if self.proceeds.val() {
                    self.state.d.next = Issuing::Advance;
                }
            }
            Issuing::Advance => {
                self.remaining.d.next = self.remaining.q.val() - 1;
                self.state.d.next = Issuing::Next;
            }
            Issuing::Drain => {
                if self.drained.val() {
                    self.has_finished.d.next = true;
                    self.state.d.next = Issuing::Idle;
                }
            }
        }

        self.transfer_fails.holds.next = self.finished.val() && self.faulty.q.val();
        self.gather_ends.holds.next =
            self.finished.val() && self.indexed.val() && !self.writes.val();
        self.scatter_ends.holds.next =
            self.finished.val() && self.indexed.val() && self.writes.val();
    }
}
