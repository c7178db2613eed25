use uncore_cells::prelude::*;

/// Follows the sequence bit of one slot of one node at a time, for the rules of "exactly once".
///
/// It turns to the slot of any packet that has `follow`. That is one of the user's bits, so a
/// proof covers every slot from every moment.
#[derive(LogicBlock, Contract, Default)]
pub struct Watcher {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub place: Signal<In, Bits<10>>,
    pub sequence: Signal<In, Bit>,
    pub follow: Signal<In, Bit>,
    /// The packet goes into a queue.
    pub queued: Signal<In, Bit>,
    /// The packet is of the watched slot, and is no repeat of the latest one queued.
    pub is_new: Signal<Out, Bit>,
    watched: Reg<Bits<10>>,
    latest: Reg<Bit>,
    concerned: Signal<Local, Bit>,
    queued_packets_alternate_their_sequence_bit: Assert,
}

impl Logic for Watcher {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, watched, latest);
        self.concerned.next = self.place.val() == self.watched.q.val();
        self.is_new.next = self.concerned.val() && self.sequence.val() != self.latest.q.val();
        if self.queued.val() && (self.follow.val() || self.concerned.val()) {
            self.watched.d.next = self.place.val();
            self.latest.d.next = self.sequence.val();
        }
        self.queued_packets_alternate_their_sequence_bit.holds.next =
            !self.queued.val() || !self.concerned.val() || self.is_new.val();
    }
}
