use uncore_cells::prelude::*;

use super::symbol::Receipt;
use crate::NODE;

/// Keeps one sent packet until an echo accepts it. A busy echo, or none, makes it due again.
///
/// - Latency: a receipt takes effect after 2 cycles.
/// - Reset: free.
#[derive(LogicBlock, Contract, Default)]
pub struct Slot {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub number: Signal<In, Bits<3>>,
    pub load: Signal<In, Bit>,
    pub target: Signal<In, Bits<NODE>>,
    pub sequence: Signal<In, Bit>,
    pub receipt: Signal<In, Receipt>,
    /// The packet is sent now if it is due.
    pub turn: Signal<In, Bit>,
    /// Some slot's packet is being sent, or waits for the link.
    pub playing: Signal<In, Bit>,
    pub due: Signal<Out, Bit>,
    pub occupied: Signal<Out, Bit>,
    addressee: DataReg<Bits<NODE>>,
    expected: DataReg<Bit>,
    pending: Reg<Bit>,
    owed: Reg<Bit>,
    /// The slot must outlast its own sending, even if an earlier copy is accepted meanwhile.
    in_use: Reg<Bit>,
    accepted: DataReg<Bit>,
    refused: Reg<Bit>,
    ticks: DataReg<Bit>,
    timer: DataReg<Bits<13>>,
    answers: Signal<Local, Bit>,
    only_a_free_slot_is_loaded: Assume,
    only_a_pending_packet_is_due: Assert,
    a_busy_echo_brings_a_retry: Cover,
    a_lost_packet_is_sent_again: Cover,
    _timeout_bit: usize,
}

impl Slot {
    pub fn new(timeout_bits: usize) -> Self {
        Self {
            _timeout_bit: timeout_bits,
            ..Self::default()
        }
    }
}

impl Logic for Slot {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, pending, owed, in_use);
        data_setup!(self, addressee, expected);
        reg_setup!(self, refused);
        data_setup!(self, accepted, ticks, timer);
        self.due.next = self.owed.q.val();
        self.occupied.next = self.pending.q.val() || self.in_use.q.val();
        self.answers.next = self.receipt.val().valid
            && self.pending.q.val()
            && self.receipt.val().slot == self.number.val()
            && self.receipt.val().source == self.addressee.q.val()
            && self.receipt.val().sequence == self.expected.q.val();
        self.accepted.d.next = self.answers.val() && !self.receipt.val().busy;
        self.refused.d.next = self.answers.val() && self.receipt.val().busy;

        self.ticks.d.next = self.pending.q.val() && !self.playing.val();
        if self.owed.q.val() {
            self.timer.d.next = 0.into();
        } else if self.ticks.q.val() {
            self.timer.d.next = self.timer.q.val() + 1;
        }
        self.in_use.d.next =
            (self.turn.val() && self.owed.q.val()) || (self.in_use.q.val() && self.playing.val());
        self.pending.d.next = self.load.val() || (self.pending.q.val() && !self.accepted.q.val());
        self.owed.d.next = self.load.val()
            || (self.pending.q.val()
                && !self.accepted.q.val()
                && !(self.turn.val() && self.owed.q.val())
                && (self.owed.q.val()
                    || self.refused.q.val()
                    || self.timer.q.val().get_bit(self._timeout_bit)));
        if self.load.val() {
            self.addressee.d.next = self.target.val();
            self.expected.d.next = self.sequence.val();
        }

        self.only_a_free_slot_is_loaded.holds.next = !(self.load.val() && self.occupied.val());
        self.only_a_pending_packet_is_due.holds.next = !self.owed.q.val() || self.pending.q.val();
        self.a_busy_echo_brings_a_retry.holds.next = self.refused.q.val();
        self.a_lost_packet_is_sent_again.holds.next =
            self.pending.q.val() && self.timer.q.val().get_bit(self._timeout_bit);
    }
}
