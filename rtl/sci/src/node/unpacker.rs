use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, Decoder, Word};
use uncore_prim::{StreamIn, StreamOut};

use super::header::Header;
use crate::NODE;
use crate::link::{HEADER_SYMBOLS, SIZE, Symbol};
use crate::protocol::Event;

const CODE: usize = Event::BITS;

/// Takes a packet apart: offers its header, and then gives its words while `drain` is high.
///
/// - Latency: the header 1 cycle after its last symbol, and a word every other cycle.
/// - Reset: between packets.
#[derive(LogicBlock, Contract, Default)]
pub struct Unpacker {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub symbols: StreamIn<Symbol>,
    pub header: StreamOut<Header>,
    pub drain: Signal<In, Bit>,
    /// The header has been taken, and words are left.
    pub remains: Signal<Out, Bit>,
    pub word_valid: Signal<Out, Bit>,
    pub word: Signal<Out, Word>,
    event: Decoder<Event, CODE>,
    /// The header's next symbol, one-hot; zero past the header.
    position: DataReg<Bits<HEADER_SYMBOLS>>,
    heading: Reg<Bit>,
    fields: DataReg<Header>,
    offering: Reg<Bit>,
    in_body: Reg<Bit>,
    low_half: Reg<Bit>,
    complete: Reg<Bit>,
    assembled: Reg<Word>,
    data: Signal<Local, Bits<16>>,
    wide: Signal<Local, Bits<ADDRESS>>,
}

impl Logic for Unpacker {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, heading, offering, in_body);
        data_setup!(self, position, fields);
        reg_setup!(self, low_half, complete, assembled);
        self.data.next = self.symbols.data.val().data;
        self.wide.next = bit_cast::<ADDRESS, 16>(self.data.val());
        self.event.code.next = self.data.val().get_bits::<CODE>(0);
        self.symbols.ready.next = self.heading.q.val()
            || (self.in_body.q.val() && !self.offering.q.val() && self.drain.val());
        self.complete.d.next = false;
        if self.heading.q.val() {
            if self.symbols.valid.val() {
                self.position.d.next = self.position.q.val() << 1;
                if self.position.q.val().get_bit(1) {
                    self.fields.d.next.event = self.event.variant.val();
                    self.fields.d.next.size = self.data.val().get_bits::<2>(SIZE);
                }
                if self.position.q.val().get_bit(2) {
                    self.fields.d.next.peer = self.data.val().get_bits::<NODE>(0);
                }
                if self.position.q.val().get_bit(3) {
                    self.fields.d.next.argument = self.data.val().get_bits::<NODE>(0);
                }
                if self.position.q.val().get_bit(4) {
                    self.fields.d.next.address = self.wide.val() << 30;
                }
                if self.position.q.val().get_bit(5) {
                    self.fields.d.next.address =
                        self.fields.q.val().address | (self.wide.val() << 14);
                }
                if self.position.q.val().get_bit(6) {
                    self.fields.d.next.address =
                        self.fields.q.val().address | (self.wide.val() >> 2);
                    self.heading.d.next = false;
                    self.offering.d.next = true;
                    self.in_body.d.next = self.symbols.data.val().flag;
                }
            }
        } else if self.offering.q.val() {
            self.offering.d.next = !self.header.ready.val();
        } else if !self.in_body.q.val() {
            self.heading.d.next = true;
            self.position.d.next = 1.into();
        } else if self.symbols.valid.val() && self.drain.val() {
            self.assembled.d.next =
                (self.assembled.q.val() << 16) | bit_cast::<32, 16>(self.data.val());
            self.low_half.d.next = !self.low_half.q.val();
            self.complete.d.next = self.low_half.q.val();
            self.in_body.d.next = self.symbols.data.val().flag;
        }
        self.header.valid.next = self.offering.q.val();
        self.header.data.next = self.fields.q.val();
        self.remains.next =
            (self.in_body.q.val() && !self.offering.q.val()) || self.complete.q.val();
        self.word_valid.next = self.complete.q.val();
        self.word.next = self.assembled.q.val();
    }
}
