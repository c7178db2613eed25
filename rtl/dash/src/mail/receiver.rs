use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_coherence::{Decoder, Word};
use uncore_network::Flit;
use uncore_prim::{StreamIn, StreamOut};

use super::{ARGUMENT_AT, EVENT, EVENT_AT, HOME_AT, REPEATED_AT};
use crate::header::Header;
use crate::protocol::Event;
use crate::{CLUSTER, LINE, LINE_BITS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
enum Phase {
    Control,
    Low,
    High,
    FirstHalf,
    SecondHalf,
    /// Until the header, or a word, is taken.
    Waiting,
}

/// Turns a mesh's packets into a header and the words after it.
///
/// An answer names no line, and gets the address of `wanted`.
///
/// - Latency: 1 cycle from the last flit of a header or a word. `bids` rises with that flit.
/// - Reset: between packets.
/// - Assumes: `header.ready` is high only while a header is on offer.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Receiver {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub flits: StreamIn<Flit>,
    pub wanted: Signal<In, Header>,
    pub bids: Signal<Out, Bit>,
    pub header: StreamOut<Header>,
    pub words: StreamOut<Word>,
    /// The word on offer is its packet's last.
    pub last: Signal<Out, Bit>,
    decoder: Decoder<Event, EVENT>,
    phase: Reg<Phase>,
    #[default(Reg::new(true))]
    listening: Reg<Bit>,
    has_header: Reg<Bit>,
    has_word: Reg<Bit>,
    ended: DataReg<Bit>,
    held: DataReg<Header>,
    low_half: DataReg<Bits<16>>,
    high_half: DataReg<Bits<16>>,
    data: Signal<Local, Bits<16>>,
    ends_header: Signal<Local, Bit>,
    ends_word: Signal<Local, Bit>,
    taken: Signal<Local, Bit>,
    it_listens_or_offers_one_thing: Assert,
}

impl Logic for Receiver {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, phase, listening, has_header, has_word);
        data_setup!(self, ended, held, low_half, high_half);
        self.data.next = self.flits.data.val().data;
        self.flits.ready.next = self.listening.q.val();
        self.header.valid.next = self.has_header.q.val();
        self.header.data.next = self.held.q.val();
        self.words.valid.next = self.has_word.q.val();
        self.words.data.next = bit_cast::<32, 16>(self.low_half.q.val())
            | (bit_cast::<32, 16>(self.high_half.q.val()) << 16);
        self.last.next = self.ended.q.val();

        self.ends_header.next =
            self.listening.q.val() && self.flits.valid.val() && self.flits.data.val().parity;
        self.ends_word.next = self.phase.q.val() == Phase::SecondHalf && self.flits.valid.val();
        self.taken.next =
            self.header.ready.val() || (self.has_word.q.val() && self.words.ready.val());
        self.bids.next = self.has_header.q.val() || self.ends_header.val();
        self.has_header.d.next = self.bids.val() && !self.header.ready.val();
        self.has_word.d.next =
            self.ends_word.val() || (self.has_word.q.val() && !self.words.ready.val());
        self.listening.d.next = self.taken.val()
            || (self.listening.q.val() && !self.ends_header.val() && !self.ends_word.val());
        if self.listening.q.val() {
            self.ended.d.next = self.flits.data.val().tail;
        }

        // Each register follows the stream until its phase is over.
        self.decoder.code.next = self.data.val().get_bits::<EVENT>(EVENT_AT);
        match self.phase.q.val() {
            Phase::Control => {
                self.held.d.next = self.wanted.val();
                self.held.d.next.event = self.decoder.variant.val();
                self.held.d.next.argument = self.data.val().get_bits::<CLUSTER>(ARGUMENT_AT);
                self.held.d.next.repeated = self.data.val().get_bit(REPEATED_AT);
                if !self.flits.data.val().parity {
                    self.held.d.next.word = self.data.val().get_bits::<LINE_BITS>(0);
                    self.held.d.next.home = self.data.val().get_bits::<CLUSTER>(HOME_AT);
                }
                if self.ends_header.val() {
                    self.phase.d.next = Phase::Waiting;
                } else if self.flits.valid.val() {
                    self.phase.d.next = Phase::Low;
                }
            }
            Phase::Low => {
                self.held.d.next.line = bit_cast::<LINE, 16>(self.data.val());
                if self.flits.valid.val() {
                    self.phase.d.next = Phase::High;
                }
            }
            Phase::High => {
                self.held.d.next.line = (self.held.q.val().line & 0xFFFF)
                    | (bit_cast::<LINE, 16>(self.data.val()) << 16);
                if self.flits.valid.val() {
                    self.phase.d.next = Phase::Waiting;
                }
            }
            Phase::FirstHalf => {
                self.low_half.d.next = self.data.val();
                if self.flits.valid.val() {
                    self.phase.d.next = Phase::SecondHalf;
                }
            }
            Phase::SecondHalf => {
                self.high_half.d.next = self.data.val();
                if self.flits.valid.val() {
                    self.phase.d.next = Phase::Waiting;
                }
            }
            Phase::Waiting => {
                if self.taken.val() && self.ended.q.val() {
                    self.phase.d.next = Phase::Control;
                } else if self.taken.val() {
                    self.phase.d.next = Phase::FirstHalf;
                }
            }
        }

        self.it_listens_or_offers_one_thing.holds.next = self.listening.q.val()
            == (self.phase.q.val() != Phase::Waiting)
            && self.listening.q.val() == (self.has_header.q.val() == self.has_word.q.val());
    }
}
