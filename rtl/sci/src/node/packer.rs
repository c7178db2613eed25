use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, Word};

use super::header::Header;
use crate::NODE;
use crate::link::{HEADER_SYMBOLS, SIZE, Symbol};
use crate::protocol::Event;

const CODE: usize = Event::BITS;
const SIZE_SHIFT: u64 = SIZE as u64;

/// Puts a packet together from a header and the words that it fetches, high half first.
///
/// - Latency: the first symbol comes 2 cycles after `start`, and `done` beside the last.
/// - Reset: idle.
/// - Assumes: `header` holds until `done`, and every fetch is answered after one fixed delay
///   of at least 3 cycles.
#[derive(LogicBlock, Contract, Default)]
pub struct Packer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Bits<NODE>>,
    pub start: Signal<In, Bit>,
    pub header: Signal<In, Header>,
    pub fetch: Signal<Out, Bit>,
    pub word_valid: Signal<In, Bit>,
    pub word: Signal<In, Word>,
    pub valid: Signal<Out, Bit>,
    pub symbol: Signal<Out, Symbol>,
    pub done: Signal<Out, Bit>,
    /// The header's next symbol, one-hot.
    position: Reg<Bits<HEADER_SYMBOLS>>,
    to_fetch: Reg<Bits<7>>,
    to_send: Reg<Bits<7>>,
    fetching: Reg<Bit>,
    /// Words are still to come, and the one in hand is the last.
    expects: DataReg<Bit>,
    last_word: DataReg<Bit>,
    low_is_next: Reg<Bit>,
    low_half: DataReg<Bits<16>>,
    sending: Reg<Bit>,
    outgoing: DataReg<Symbol>,
    code: Signal<Local, Bits<CODE>>,
    takes: Signal<Local, Bit>,
    words: Signal<Local, Bits<7>>,
    data: Signal<Local, Bits<16>>,
    a_packet_is_sent: Cover,
}

impl Logic for Packer {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, position, to_fetch, to_send, fetching);
        data_setup!(self, expects, last_word);
        reg_setup!(self, low_is_next, sending);
        data_setup!(self, low_half, outgoing);
        self.a_packet_is_sent.holds.next = self.start.val();
        self.position.d.next = (self.position.q.val() << 1).replace_bit(0, self.start.val());
        match self.header.val().size.index() {
            0 => self.words.next = 0.into(),
            1 => self.words.next = 4.into(),
            2 => self.words.next = 16.into(),
            _ => self.words.next = 64.into(),
        }
        self.fetching.d.next = self.to_fetch.q.val().any() && !self.fetching.q.val();
        self.fetch.next = self.fetching.q.val();
        if self.position.q.val().get_bit(2) {
            self.to_fetch.d.next = self.words.val();
            self.to_send.d.next = self.words.val();
        } else if self.fetching.q.val() {
            self.to_fetch.d.next = self.to_fetch.q.val() - 1;
        }
        // Words come every other cycle at most, so these two may lag a cycle behind the count.
        self.expects.d.next = self.to_send.q.val().any();
        self.last_word.d.next = self.to_send.q.val() == 1;
        self.takes.next = self.word_valid.val() && self.expects.q.val();
        self.low_is_next.d.next = self.takes.val();
        if self.takes.val() {
            self.to_send.d.next = self.to_send.q.val() - 1;
            self.low_half.d.next = self.word.val().get_bits::<16>(0);
        }

        self.code.next = self.header.val().event.into();
        self.data.next = 0.into();
        if self.position.q.val().get_bit(0) {
            self.data.next = bit_cast::<16, NODE>(self.header.val().peer);
        }
        if self.position.q.val().get_bit(1) {
            self.data.next = self.data.val()
                | bit_cast::<16, CODE>(self.code.val())
                | (bit_cast::<16, 2>(self.header.val().size) << SIZE_SHIFT);
        }
        if self.position.q.val().get_bit(2) {
            self.data.next = self.data.val() | bit_cast::<16, NODE>(self.id.val());
        }
        if self.position.q.val().get_bit(3) {
            self.data.next = self.data.val() | bit_cast::<16, NODE>(self.header.val().argument);
        }
        if self.position.q.val().get_bit(4) {
            self.data.next =
                self.data.val() | bit_cast::<16, ADDRESS>(self.header.val().address >> 30);
        }
        if self.position.q.val().get_bit(5) {
            self.data.next =
                self.data.val() | bit_cast::<16, ADDRESS>(self.header.val().address >> 14);
        }
        if self.position.q.val().get_bit(6) {
            self.data.next =
                self.data.val() | bit_cast::<16, ADDRESS>(self.header.val().address << 2);
        }
        if self.low_is_next.q.val() {
            self.data.next = self.data.val() | self.low_half.q.val();
        }
        if self.takes.val() {
            self.data.next = self.data.val() | self.word.val().get_bits::<16>(16);
        }
        self.outgoing.d.next.data = self.data.val();
        self.outgoing.d.next.flag = !(self.low_is_next.q.val() && self.last_word.q.val())
            && (self.expects.q.val() || !self.position.q.val().get_bit(6));
        self.sending.d.next =
            self.position.q.val().any() || self.low_is_next.q.val() || self.takes.val();
        self.valid.next = self.sending.q.val();
        self.symbol.next = self.outgoing.q.val();
        self.done.next = self.sending.q.val() && !self.outgoing.q.val().flag;
    }
}
