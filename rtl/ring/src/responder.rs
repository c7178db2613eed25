use uncore_cells::prelude::*;

use crate::message::{Header, Opcode, Symbol};
use crate::seat::Verdict;

/// Sends an addressee's answer: the reply to a read, a retry or an error.
///
/// With `read` it replies with `word` if `found`, and with an error otherwise.
///
/// - Latency: the header is on `symbol` in the cycle after `read` or the verdict.
/// - Reset: not sending.
/// - Assumes: `word` is zero in the 4 cycles before and after `read`.
#[derive(LogicBlock, Contract, Default)]
pub struct Responder {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub verdict: Signal<In, Verdict>,
    pub read: Signal<In, Bit>,
    pub found: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    pub sending: Signal<Out, Bit>,
    pub symbol: Signal<Out, Symbol>,
    /// It will be sending in the next cycle.
    pub starts: Signal<Out, Bit>,
    next_symbol: Reg<Symbol>,
    bytes: Reg<Bits<32>>,
    /// A one for each byte still to send.
    left: Reg<Bits<5>>,
    header: Signal<Local, Header>,
    starts_between_answers: Assume,
}

impl Logic for Responder {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, next_symbol, bytes, left);
        self.sending.next = self.left.q.val().get_bit(0);
        self.symbol.next = self.next_symbol.q.val();
        self.starts.next =
            self.read.val() || self.verdict.val().refuse || self.verdict.val().reject;

        self.bytes.d.next = (self.bytes.q.val() << 8) | self.word.val();
        self.left.d.next = self.left.q.val() >> 1;
        self.next_symbol.d.next.header = self.starts.val();
        self.next_symbol.d.next.byte = self.bytes.q.val().get_bits::<8>(24);
        self.header.next.destination = 0.into();
        self.header.next.opcode = Opcode::Error;
        if self.found.val() {
            self.header.next.opcode = Opcode::Data;
        }
        if self.verdict.val().refuse {
            self.header.next.opcode = Opcode::Retry;
            if self.verdict.val().batch {
                self.header.next.destination = 1.into();
            }
        }
        if self.starts.val() {
            self.left.d.next = 1.into();
            self.next_symbol.d.next.byte = self.header.val().into();
        }
        if self.read.val() && self.found.val() {
            self.left.d.next = 0b1_1111.into();
        }

        self.starts_between_answers.holds.next = !(self.starts.val() && self.left.q.val().any());
    }
}
