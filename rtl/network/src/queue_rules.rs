use uncore_cells::prelude::*;

/// The most words of a queue, which a lane has.
pub const PLACES: usize = 9;
/// The bit to follow: one that steers nothing but a packet's Z channel.
pub const FOLLOWED: usize = 15;

/// Asserts that a queue loses, doubles and reorders nothing. It follows one bit of each word, as
/// all bits take the same way.
///
/// It keeps a queue of its own, without counters or addresses, which a prover matches to the
/// real one far sooner than it can follow a single word through.
#[derive(LogicBlock, Contract, Default)]
pub struct QueueRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pushes: Signal<In, Bit>,
    pub pushed: Signal<In, Bit>,
    pub offers: Signal<In, Bit>,
    pub offered: Signal<In, Bit>,
    pub take: Signal<In, Bit>,
    /// A one for each word that the queue says it has.
    pub count: Signal<In, Bits<PLACES>>,
    taken_places: Reg<Bits<PLACES>>,
    /// Oldest lowest.
    queue: Reg<Bits<PLACES>>,
    staying: Signal<Local, Bits<PLACES>>,
    kept: Signal<Local, Bits<PLACES>>,
    newest: Signal<Local, Bits<PLACES>>,
    every_word_is_counted: Assert,
    words_leave_in_order: Assert,
}

impl Logic for QueueRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, taken_places, queue);
        self.staying.next = self.taken_places.q.val();
        self.kept.next = self.queue.q.val();
        if self.offers.val() && self.take.val() {
            self.staying.next = self.staying.val() >> 1;
            self.kept.next = self.kept.val() >> 1;
        }
        self.newest.next = 0.into();
        if self.pushes.val() {
            self.newest.next = ((self.staying.val() << 1) | 1) & !self.staying.val();
        }
        self.taken_places.d.next = self.staying.val() | self.newest.val();
        self.queue.d.next = self.kept.val();
        if self.pushed.val() {
            self.queue.d.next = self.kept.val() | self.newest.val();
        }

        self.every_word_is_counted.holds.next = self.count.val() == self.taken_places.q.val();
        self.words_leave_in_order.holds.next =
            !self.offers.val() || self.offered.val() == self.queue.q.val().get_bit(0);
    }
}
