use uncore_cells::prelude::*;

use crate::flit::MARKED_WORD;
use crate::queue_rules::{FOLLOWED, PLACES, QueueRules};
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
    rules: Vec<QueueRules>,
    address_rules: Vec<AddressRules>,
    never_overflows: Assert,
    fills_up: Cover,
}

impl Backlog {
    pub fn new(geometry: Geometry) -> Self {
        Self {
            rules: geometry.if_ruled(QueueRules::default),
            address_rules: geometry.if_ruled(AddressRules::default),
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

        for i in 0..self.rules.len() {
            child_setup!(self, rules[i]);
            self.rules[i].pushes.next = self.push.val();
            self.rules[i].pushed.next = self.word.val().get_bit(FOLLOWED);
            self.rules[i].offers.next = self.offers.val();
            self.rules[i].offered.next = self.oldest.val().get_bit(FOLLOWED);
            self.rules[i].take.next = self.take.val();
            self.rules[i].count.next = bit_cast::<PLACES, DEPTH>(self.filled.q.val());
            if self.fetched.q.val() {
                self.rules[i].count.next =
                    (bit_cast::<PLACES, DEPTH>(self.filled.q.val()) << 1) | 1;
            }
            child_setup!(self, address_rules[i]);
            self.address_rules[i].read_at.next = self.read_at.q.val();
            self.address_rules[i].write_at.next = self.write_at.q.val();
            self.address_rules[i].filled.next = self.filled.q.val();
        }
        self.never_overflows.holds.next = !(self.push.val() && self.filled.q.val().all());
        self.fills_up.holds.next = self.filled.q.val().all();
    }
}

/// Asserts that the write address is as far ahead of the read address as there are flits.
#[derive(LogicBlock, Contract, Default)]
struct AddressRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub read_at: Signal<In, Bits<INDEX>>,
    pub write_at: Signal<In, Bits<INDEX>>,
    pub filled: Signal<In, Bits<DEPTH>>,
    end: Signal<Local, Bits<INDEX>>,
    addresses_follow_the_count: Assert,
}

impl Logic for AddressRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.end.next = self.read_at.val();
        for place in 0..DEPTH {
            if self.filled.val().get_bit(place) {
                self.end.next =
                    (self.end.val() << 1).replace_bit(0, !self.end.val().get_bit(INDEX - 1));
            }
        }
        self.addresses_follow_the_count.holds.next = self.write_at.val() == self.end.val();
    }
}
