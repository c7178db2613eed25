use uncore_cells::prelude::*;

/// The receiver's half of "exactly once", for one slot of one sender at a time.
///
/// It turns to the slot of any accepted packet that has `follow`. That is one of the user's bits,
/// so a proof covers every slot from every moment.
#[derive(LogicBlock, Contract, Default)]
pub struct OnceRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub place: Signal<In, Bits<10>>,
    pub sequence: Signal<In, Bit>,
    pub follow: Signal<In, Bit>,
    /// The packet goes into a queue, and its echo says that it was accepted.
    pub queued: Signal<In, Bit>,
    pub acknowledged: Signal<In, Bit>,
    watched: Reg<Bits<10>>,
    latest: Reg<Bit>,
    repeats: Signal<Local, Bit>,
    concerned: Signal<Local, Bit>,
    a_repeat_is_never_queued: Assert,
    only_a_queued_packet_is_acknowledged: Assert,
    a_queued_packet_is_acknowledged: Assert,
}

impl Logic for OnceRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, watched, latest);
        self.concerned.next = self.place.val() == self.watched.q.val();
        self.repeats.next = self.sequence.val() == self.latest.q.val();
        if self.queued.val() && (self.follow.val() || self.concerned.val()) {
            self.watched.d.next = self.place.val();
            self.latest.d.next = self.sequence.val();
        }
        self.a_repeat_is_never_queued.holds.next =
            !(self.concerned.val() && self.queued.val() && self.repeats.val());
        self.only_a_queued_packet_is_acknowledged.holds.next = !self.concerned.val()
            || !self.acknowledged.val()
            || self.queued.val()
            || self.repeats.val();
        self.a_queued_packet_is_acknowledged.holds.next =
            !self.queued.val() || self.acknowledged.val();
    }
}
