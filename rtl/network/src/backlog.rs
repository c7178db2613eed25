use uncore_cells::prelude::*;
use uncore_prim::OrderRules;

use crate::flit::MARKED_WORD;
use crate::{Geometry, STOP_DELAY};

/// A word and a header's two marks, which fill five LUT RAMs.
pub const STORED: usize = MARKED_WORD + 1;
/// The addresses are Johnson counters, which need no logic but an inverter.
const INDEX: usize = 4;
const DEPTH: usize = 2 * INDEX;
/// `stop` rises when this place fills, which leaves room for the flits already under way.
const BRIM: usize = DEPTH - STOP_DELAY - 1;

/// The flits of one lane that have arrived and wait: eight in LUT RAM, and the oldest in the
/// register after it.
///
/// It differs from a `Fifo` in that it cannot refuse a flit, and warns with `stop` instead.
///
/// - Latency: 2 cycles.
/// - Reset: empty.
/// - Assumes: nothing is pushed 3 cycles after `stop` was high.
#[derive(LogicBlock, Contract, Default)]
pub struct Backlog {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub push: Signal<In, Bit>,
    pub word: Signal<In, Bits<STORED>>,
    pub stop: Signal<Out, Bit>,
    pub empty: Signal<Out, Bit>,
    /// `oldest` is a flit.
    pub offers: Signal<Out, Bit>,
    pub oldest: Signal<Out, Bits<STORED>>,
    pub take: Signal<In, Bit>,
    words: Memory<Bits<STORED>, INDEX>,
    write_at: Reg<Bits<INDEX>>,
    read_at: Reg<Bits<INDEX>>,
    /// A one for each flit in the memory, so that no flag needs a comparison.
    filled: Reg<Bits<DEPTH>>,
    fetched: Reg<Bit>,
    /// Its opposite. So the register's wide enable gets a LUT of its own, and delays no flag.
    vacant: Reg<Bit>,
    /// The register is free for the next flit, if there is one.
    fetches: Signal<Local, Bit>,
    count: Signal<Local, Bits<DEPTH>>,
    /// They follow one bit of the data. All bits take the same way.
    order_rules: Vec<OrderRules<Bit>>,
    never_overflows: Assert,
    addresses_meet_when_empty_or_full: Assert,
    fills_up: Cover,
}

impl Backlog {
    pub fn new(geometry: Geometry) -> Self {
        Self {
            order_rules: geometry.if_ruled(|| OrderRules::new(DEPTH + 1)),
            vacant: Reg::new(true),
            ..Self::default()
        }
    }
}

impl Logic for Backlog {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, write_at, read_at, filled, fetched, vacant);
        self.stop.next = self.filled.q.val().get_bit(BRIM);
        self.empty.next = !self.filled.q.val().get_bit(0) && !self.fetched.q.val();
        self.offers.next = self.fetched.q.val();
        self.oldest.next = self.words.read_data.val();

        self.fetches.next = self.take.val() || !self.fetched.q.val();
        self.words.clock.next = self.clock.val();
        self.words.write_enable.next = self.push.val();
        self.words.write_address.next = self.write_at.q.val();
        self.words.write_data.next = self.word.val();
        self.words.read_enable.next = self.take.val() || self.vacant.q.val();
        self.words.read_address.next = self.read_at.q.val();
        if self.push.val() {
            self.write_at.d.next = (self.write_at.q.val() << 1)
                .replace_bit(0, !self.write_at.q.val().get_bit(INDEX - 1));
        }
        if self.fetches.val() && self.filled.q.val().get_bit(0) {
            self.read_at.d.next = (self.read_at.q.val() << 1)
                .replace_bit(0, !self.read_at.q.val().get_bit(INDEX - 1));
        }
        self.count.next = self.filled.q.val();
        if self.push.val() != self.fetches.val() {
            self.count.next = self.filled.q.val() >> 1;
            if self.push.val() {
                self.count.next = self.filled.q.val() << 1;
            }
        }
        self.filled.d.next = self
            .count
            .val()
            .replace_bit(0, self.count.val().get_bit(0) || self.push.val());
        self.fetched.d.next =
            self.filled.q.val().get_bit(0) || (self.fetched.q.val() && !self.take.val());
        self.vacant.d.next = self.words.read_enable.val() && !self.filled.q.val().get_bit(0);

        for i in 0..self.order_rules.len() {
            child_setup!(self, order_rules[i]);
            self.order_rules[i].pushes.next = self.push.val();
            self.order_rules[i].pushed.next = self.word.val().get_bit(0);
            self.order_rules[i].pops.next = self.offers.val() && self.take.val();
            self.order_rules[i].popped.next = self.oldest.val().get_bit(0);
        }
        self.never_overflows.holds.next = !(self.push.val() && self.filled.q.val().all());
        self.addresses_meet_when_empty_or_full.holds.next = (self.write_at.q.val()
            == self.read_at.q.val())
            == (self.filled.q.val().all() || !self.filled.q.val().any());
        self.fills_up.holds.next = self.filled.q.val().all();
    }
}
