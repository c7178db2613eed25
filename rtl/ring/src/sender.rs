use uncore_cells::prelude::*;

use crate::message::Opcode;
use crate::seat::Outcome;

/// The owner's side of a session: asks for the ring, and judges what comes back.
///
/// `position`, `opcode` and `mine` are the listener's. An accepted interrupt sends nothing
/// back: its receiver finishes, and the sender learns of it by losing the grant.
///
/// - Latency: `request` 1 cycle after `valid`. A read's outcome comes with its last byte,
///   and a write's 1 cycle after its last byte has come round.
/// - Reset: no session.
#[derive(LogicBlock, Contract, Default)]
pub struct Sender {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub request: Signal<Out, Bit>,
    pub grant: Signal<In, Bit>,
    pub expired: Signal<In, Bit>,
    /// This station accepts an interrupt, and so finishes its sender's session.
    pub accepts: Signal<In, Bit>,
    pub finish: Signal<Out, Bit>,
    pub position: Signal<In, Bits<6>>,
    pub opcode: Signal<In, Opcode>,
    pub mine: Signal<In, Bit>,
    /// The first cycle of the grant.
    pub start: Signal<Out, Bit>,
    /// From the cycle after `start` to that of the outcome.
    pub owns: Signal<Out, Bit>,
    pub outcome: Signal<Out, Outcome>,
    asking: Reg<Bit>,
    open: Reg<Bit>,
    /// What the passing message would mean to an owner. Decoding it takes a cycle of its own.
    succeeds: Reg<Bit>,
    fails: Reg<Bit>,
    retries: Reg<Bit>,
    finishing: Reg<Bit>,
    ended: Reg<Outcome>,
    /// An interrupt that nobody claimed is about to end.
    stray: Signal<Local, Bit>,
    concludes: Signal<Local, Bit>,
    an_offer_holds_until_its_outcome: Assume,
    an_outcome_ends_a_session: Assert,
    concludes_only_its_own_session: Assert,
}

impl Logic for Sender {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(
            self, asking, open, succeeds, fails, retries, finishing, ended
        );
        self.request.next = self.asking.q.val();
        self.start.next = self.asking.q.val() && self.grant.val();
        self.owns.next = self.open.q.val();
        self.finish.next = self.finishing.q.val();
        self.outcome.next = self.ended.q.val();

        self.asking.d.next = self.valid.val() && !self.open.q.val() && !self.grant.val();
        self.open.d.next = self.start.val()
            || (self.open.q.val() && !self.ended.q.val().settled && !self.ended.q.val().refused);

        self.stray.next = self.position.val().get_bit(4)
            && !self.mine.val()
            && (self.opcode.val() == Opcode::Interrupt || self.opcode.val() == Opcode::Repeat);
        self.succeeds.d.next = (self.position.val().get_bit(1)
            && self.opcode.val() == Opcode::Data)
            || (self.position.val().get_bit(4) && self.opcode.val() == Opcode::Write);
        self.fails.d.next = self.stray.val()
            || (self.position.val().get_bit(0) && self.opcode.val() == Opcode::Error);
        self.retries.d.next = self.position.val().get_bit(0) && self.opcode.val() == Opcode::Retry;

        self.concludes.next = self.open.q.val()
            && (self.succeeds.q.val() || self.fails.q.val() || self.retries.q.val());
        self.finishing.d.next = self.concludes.val() || self.accepts.val();
        self.ended.d.next.settled = self.open.q.val()
            && (self.succeeds.q.val()
                || self.fails.q.val()
                || self.expired.val()
                || (!self.grant.val() && !self.ended.q.val().settled));
        self.ended.d.next.failed = self.open.q.val() && (self.fails.q.val() || self.expired.val());
        self.ended.d.next.refused = self.open.q.val() && self.retries.q.val();

        self.an_offer_holds_until_its_outcome.holds.next =
            self.valid.val() || !(self.asking.q.val() || self.open.q.val());
        self.an_outcome_ends_a_session.holds.next =
            self.open.q.val() || !(self.ended.q.val().settled || self.ended.q.val().refused);
        self.concludes_only_its_own_session.holds.next = self.grant.val() || !self.concludes.val();
    }
}
