use uncore_cells::prelude::*;

use crate::{Flit, STOP_DELAY};

const INDEX: usize = 3;
const DEPTH: usize = 1 << INDEX;
/// `stop` rises when this place fills, which leaves room for the flits already under way.
const BRIM: usize = DEPTH - STOP_DELAY - 1;

/// The flits of one lane that have arrived and wait: up to nine, in LUT RAM.
///
/// It differs from a FIFO in that it cannot refuse a flit, and warns with `stop` instead, and
/// in that a flit which need not wait passes within the cycle.
///
/// - Latency: none while it is empty and `take` is high, else at least 2 cycles.
/// - Reset: empty.
/// - Assumes: nothing is pushed 3 cycles after `stop` was high.
#[derive(LogicBlock, Contract, Default)]
pub struct Backlog {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub push: Signal<In, Bit>,
    pub flit: Signal<In, Flit>,
    pub stop: Signal<Out, Bit>,
    /// `oldest` is a flit. If it is not taken, it may vanish for a cycle.
    pub offers: Signal<Out, Bit>,
    pub oldest: Signal<Out, Flit>,
    pub take: Signal<In, Bit>,
    flits: Memory<Flit, INDEX>,
    write_at: Reg<Bits<INDEX>>,
    read_at: Reg<Bits<INDEX>>,
    /// A one for each flit in the memory, so that no flag needs a comparison.
    filled: Reg<Bits<DEPTH>>,
    /// The memory's output holds a flit.
    fetched: Reg<Bit>,
    /// Either of the two is not zero.
    waiting: Reg<Bit>,
    stores: Signal<Local, Bit>,
    fetches: Signal<Local, Bit>,
    never_overflows: Assert,
    waiting_tells_the_truth: Assert,
    fills_up: Cover,
}

impl Logic for Backlog {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, write_at, read_at, filled, fetched, waiting);
        self.stop.next = self.filled.q.val().get_bit(BRIM);
        self.offers.next = self.fetched.q.val() || (self.push.val() && !self.waiting.q.val());
        self.oldest.next = self.flit.val();
        if self.waiting.q.val() {
            self.oldest.next = self.flits.read_data.val();
        }

        self.stores.next = self.push.val() && (self.waiting.q.val() || !self.take.val());
        self.fetches.next =
            self.filled.q.val().get_bit(0) && (self.take.val() || !self.fetched.q.val());
        self.flits.clock.next = self.clock.val();
        self.flits.write_enable.next = self.push.val();
        self.flits.write_address.next = self.write_at.q.val();
        self.flits.write_data.next = self.flit.val();
        self.flits.read_enable.next = self.fetches.val();
        self.flits.read_address.next = self.read_at.q.val();
        if self.stores.val() {
            self.write_at.d.next = self.write_at.q.val() + 1;
        }
        if self.fetches.val() {
            self.read_at.d.next = self.read_at.q.val() + 1;
        }
        if self.stores.val() && !self.fetches.val() {
            self.filled.d.next = (self.filled.q.val() << 1) | 1;
        } else if self.fetches.val() && !self.stores.val() {
            self.filled.d.next = self.filled.q.val() >> 1;
        }
        self.fetched.d.next =
            self.filled.q.val().get_bit(0) || (self.fetched.q.val() && !self.take.val());
        self.waiting.d.next = self.stores.val() || self.fetched.d.val();

        self.never_overflows.holds.next = !(self.push.val() && self.filled.q.val().all());
        self.waiting_tells_the_truth.holds.next =
            self.waiting.q.val() == (self.filled.q.val().any() || self.fetched.q.val());
        self.fills_up.holds.next = self.filled.q.val().all();
    }
}
