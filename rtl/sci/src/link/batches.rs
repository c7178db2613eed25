use uncore_cells::prelude::*;

/// Serves refused packets in batches, so that newer ones cannot keep an old one out for ever.
///
/// A refused packet gets the letter of the next batch. While any wait, only the current batch is
/// let in, and the next begins when that is empty.
///
/// - Latency: `admits` follows its inputs by 1 cycle, and an outcome by 4.
/// - Reset: nobody waits.
/// - Assumes: every refused packet is sent again.
#[derive(LogicBlock, Contract, Default)]
pub struct Batches {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub room: Signal<In, Bit>,
    /// The packet in hand was refused before, and was given `letter`.
    pub waiting: Signal<In, Bit>,
    pub letter: Signal<In, Bit>,
    pub admits: Signal<Out, Bit>,
    pub next_letter: Signal<Out, Bit>,
    /// The outcomes that count: a waiting packet is let in, or a new one is refused.
    pub served: Signal<In, Bit>,
    pub enlisted: Signal<In, Bit>,
    serving: Reg<Bit>,
    current: Reg<Bits<8>>,
    later: Reg<Bits<8>>,
    any_current: Reg<Bit>,
    any_later: Reg<Bit>,
    allowed: DataReg<Bit>,
    only_a_waiting_packet_is_served: Assume,
    a_packet_is_refused_for_an_older_one: Cover,
}

impl Logic for Batches {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, serving, current, later, any_current, any_later);
        data_setup!(self, allowed);
        self.allowed.d.next = self.room.val() && !self.any_current.q.val();
        if self.waiting.val() {
            self.allowed.d.next = self.room.val() && self.letter.val() == self.serving.q.val();
        }
        self.admits.next = self.allowed.q.val();
        self.next_letter.next = !self.serving.q.val();

        self.any_current.d.next = self.current.q.val().any();
        self.any_later.d.next = self.later.q.val().any();
        if self.served.val() {
            self.current.d.next = self.current.q.val() - 1;
        }
        if self.enlisted.val() {
            self.later.d.next = self.later.q.val() + 1;
        }
        if self.any_later.q.val() && !self.any_current.q.val() {
            self.serving.d.next = !self.serving.q.val();
            self.current.d.next = self.later.q.val();
            self.later.d.next = 0.into();
            self.any_current.d.next = true;
            self.any_later.d.next = false;
        }

        self.only_a_waiting_packet_is_served.holds.next =
            !self.served.val() || self.current.q.val().any();
        self.a_packet_is_refused_for_an_older_one.holds.next =
            self.enlisted.val() && self.room.val();
    }
}
