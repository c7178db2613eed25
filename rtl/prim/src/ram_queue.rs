use uncore_cells::prelude::*;

use crate::{StreamIn, StreamOut};

/// Bits of an address or a count.
pub const INDEX: usize = 16;

/// A queue in block RAM, which holds `words` and one more in the RAM's output register.
///
/// - Latency: 2 cycles.
/// - Reset: empty.
#[derive(LogicBlock, Contract)]
pub struct RamQueue<T: Synth> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub push: StreamIn<T>,
    pub pop: StreamOut<T>,
    memory: Memory<T, INDEX>,
    write_address: Reg<Bits<INDEX>>,
    read_address: Reg<Bits<INDEX>>,
    /// Where the last word that fits is written.
    last_address: Reg<Bits<INDEX>>,
    /// `read_address + 1`, kept so that no adder precedes the comparison.
    following_address: Reg<Bits<INDEX>>,
    address_mask: Constant<Bits<INDEX>>,
    has_room: Reg<Bit>,
    has_words: Reg<Bit>,
    fetched: Reg<Bit>,
    writes: Signal<Local, Bit>,
    reads: Signal<Local, Bit>,
    /// The words in the RAM, modulo its size.
    stored: Signal<Local, Bits<INDEX>>,
    addresses_move_together: Assert,
    flags_follow_the_addresses: Assert,
    _words: u64,
}

impl<T: Synth> RamQueue<T> {
    pub fn new(words: usize) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            push: StreamIn::default(),
            pop: StreamOut::default(),
            memory: Memory::new(clog2(words)),
            write_address: Reg::default(),
            read_address: Reg::default(),
            last_address: Reg::new((words - 1).to_bits()),
            following_address: Reg::new(bits(1)),
            address_mask: Constant::new((words.next_power_of_two() - 1).to_bits()),
            has_room: Reg::new(true),
            has_words: Reg::default(),
            fetched: Reg::default(),
            writes: Signal::default(),
            reads: Signal::default(),
            stored: Signal::default(),
            addresses_move_together: Assert::default(),
            flags_follow_the_addresses: Assert::default(),
            _words: words as u64,
        }
    }
}

impl<T: Synth> Logic for RamQueue<T> {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, write_address, read_address, last_address);
        reg_setup!(self, following_address, has_room, has_words, fetched);
        self.push.ready.next = self.has_room.q.val();
        self.pop.valid.next = self.fetched.q.val();
        self.pop.data.next = self.memory.read_data.val();
        self.writes.next = self.push.valid.val() && self.has_room.q.val();
        self.reads.next = self.has_words.q.val() && (self.pop.ready.val() || !self.fetched.q.val());

        self.memory.clock.next = self.clock.val();
        self.memory.write_enable.next = self.writes.val();
        self.memory.write_address.next = self.write_address.q.val();
        self.memory.write_data.next = self.push.data.val();
        self.memory.read_enable.next = self.reads.val();
        self.memory.read_address.next = self.read_address.q.val();
        self.fetched.d.next =
            self.has_words.q.val() || (self.fetched.q.val() && !self.pop.ready.val());

        if self.writes.val() {
            self.write_address.d.next = (self.write_address.q.val() + 1) & self.address_mask.val();
        }
        if self.reads.val() {
            self.read_address.d.next = self.following_address.q.val();
            self.following_address.d.next =
                (self.following_address.q.val() + 1) & self.address_mask.val();
            self.last_address.d.next = (self.last_address.q.val() + 1) & self.address_mask.val();
        }
        if self.writes.val() && !self.reads.val() {
            self.has_words.d.next = true;
            self.has_room.d.next = self.write_address.q.val() != self.last_address.q.val();
        } else if self.reads.val() && !self.writes.val() {
            self.has_room.d.next = true;
            self.has_words.d.next = self.write_address.q.val() != self.following_address.q.val();
        }

        self.stored.next =
            (self.write_address.q.val() - self.read_address.q.val()) & self.address_mask.val();
        self.addresses_move_together.holds.next = self.following_address.q.val()
            == (self.read_address.q.val() + 1) & self.address_mask.val()
            && self.last_address.q.val()
                == (self.read_address.q.val() + self._words - 1) & self.address_mask.val();
        if self.has_room.q.val() {
            self.flags_follow_the_addresses.holds.next = self.stored.val() < self._words
                && self.has_words.q.val() == self.stored.val().any();
        } else {
            self.flags_follow_the_addresses.holds.next = self.has_words.q.val()
                && self.stored.val() == self.address_mask.val() & self._words;
        }
    }
}
