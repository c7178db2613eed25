use uncore_cells::prelude::*;
use uncore_network::Flit;
use uncore_prim::{StreamIn, several};

use super::head_decoder::HeadDecoder;
use crate::{HEAD_FLITS, Head, Word};

/// Puts a packet's flits together: its head in registers, and its words in one of two banks.
///
/// The place of the next flit copies the input in every cycle, which keeps `valid` off the
/// enables.
///
/// - Latency: 1 cycle from the tail to `head`, `spoiled` and `marked`, which hold until `frees`,
///   and 1 from `read_address` to `word`.
/// - Reset: empty.
/// - Assumes: one `frees` after each `ends`.
#[derive(LogicBlock, Contract, Default)]
pub struct Assembler {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub flits: StreamIn<Flit>,
    pub bank: Signal<In, Bit>,
    pub is_empty: Signal<Out, Bit>,
    /// The tail is taken.
    pub ends: Signal<Out, Bit>,
    pub frees: Signal<In, Bit>,
    pub head: Signal<Out, Head>,
    /// A parity or the length is wrong.
    pub spoiled: Signal<Out, Bit>,
    /// A flit beyond the last word says that memory could not correct one.
    pub marked: Signal<Out, Bit>,
    /// The bank, and below it the word.
    pub read_address: Signal<In, Bits<3>>,
    pub word: Signal<Out, Word>,
    decoder: HeadDecoder,
    open: Reg<Bit>,
    /// One-hot while it is open: the head's flits, and then the quarters of a word.
    places: Vec<Reg<Bit>>,
    parts: Vec<Reg<Bits<16>>>,
    quarters: [Memory<Bits<16>, 3>; 4],
    words: Reg<Bits<3>>,
    /// The parities of the last flit's halves.
    low_is_odd: Reg<Bit>,
    high_is_odd: Reg<Bit>,
    faulty: Reg<Bit>,
    has_mark: Reg<Bit>,
    takes: Signal<Local, Bit>,
    goes_on: Signal<Local, Bit>,
    part: Signal<Local, Bits<16>>,
    bits: Signal<Local, Word>,
    only_a_whole_packet_is_freed: Assume,
    _head_flits: usize,
}

impl Assembler {
    pub fn new(class: usize) -> Self {
        let flits = HEAD_FLITS[class];
        Self {
            open: Reg::new(true),
            places: (0..flits + 4).map(|place| Reg::new(place == 0)).collect(),
            parts: several(flits),
            _head_flits: flits,
            ..Self::default()
        }
    }
}

impl Logic for Assembler {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, open, words, low_is_odd, high_is_odd, faulty, has_mark);
        self.flits.ready.next = self.open.q.val();
        self.takes.next = self.flits.valid.val() && self.open.q.val();
        self.ends.next = self.takes.val() && self.flits.data.val().tail;
        self.goes_on.next = !self.flits.data.val().tail;
        self.open.d.next = self.frees.val() || (self.open.q.val() && !self.ends.val());
        for i in 0..self.places.len() {
            reg_setup!(self, places[i]);
        }
        if self.flits.valid.val() {
            for i in 1..self.places.len() {
                self.places[i].d.next = self.goes_on.val() && self.places[i - 1].q.val();
            }
            self.places[self._head_flits].d.next = self.goes_on.val()
                && (self.places[self._head_flits - 1].q.val()
                    || self.places[self._head_flits + 3].q.val());
        }
        self.places[0].d.next =
            self.frees.val() || (self.places[0].q.val() && !self.flits.valid.val());
        self.is_empty.next = self.places[0].q.val();

        self.bits.next = 0.into();
        for i in 0..self._head_flits {
            reg_setup!(self, parts[i]);
            if self.places[i].q.val() {
                self.parts[i].d.next = self.flits.data.val().data;
            }
            self.part.next = self.parts[self._head_flits - 1 - i].q.val();
            self.bits.next = (self.bits.val() << 16) | bit_cast::<64, 16>(self.part.val());
        }
        self.decoder.bits.next = self.bits.val();
        self.head.next = self.decoder.head.val();

        self.bits.next = 0.into();
        for i in 0..4 {
            self.quarters[i].clock.next = self.clock.val();
            self.quarters[i].write_enable.next =
                self.places[self._head_flits + i].q.val() && !self.words.q.val().get_bit(2);
            self.quarters[i].write_address.next =
                self.words.q.val().replace_bit(2, self.bank.val());
            self.quarters[i].write_data.next = self.flits.data.val().data;
            self.quarters[i].read_enable.next = true;
            self.quarters[i].read_address.next = self.read_address.val();
            self.part.next = self.quarters[3 - i].read_data.val();
            self.bits.next = (self.bits.val() << 16) | bit_cast::<64, 16>(self.part.val());
        }
        self.word.next = self.bits.val();

        self.low_is_odd.d.next = self.takes.val()
            && self.flits.data.val().data.get_bits::<8>(0).xor() != self.flits.data.val().parity;
        self.high_is_odd.d.next =
            self.takes.val() && self.flits.data.val().data.get_bits::<8>(8).xor();
        if self.takes.val() {
            self.has_mark.d.next = self.places[self._head_flits].q.val();
        }
        if self.flits.valid.val() && self.places[self._head_flits + 3].q.val() {
            self.words.d.next = self.words.q.val() + 1;
        }
        self.faulty.d.next = self.faulty.q.val()
            || self.low_is_odd.q.val() != self.high_is_odd.q.val()
            || (self.places[self._head_flits + 1].q.val() && self.words.q.val().get_bit(2))
            || (self.ends.val()
                && !self.places[self._head_flits - 1].q.val()
                && !self.places[self._head_flits].q.val()
                && !self.places[self._head_flits + 3].q.val());
        if self.frees.val() {
            self.words.d.next = 0.into();
            self.faulty.d.next = false;
        }
        self.spoiled.next = self.faulty.q.val()
            || self.low_is_odd.q.val() != self.high_is_odd.q.val()
            || self.words.q.val() != self.decoder.head.val().words;
        self.marked.next = self.has_mark.q.val();

        self.only_a_whole_packet_is_freed.holds.next = !(self.frees.val() && self.open.q.val());
    }
}
