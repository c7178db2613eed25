use uncore_cells::prelude::*;

use crate::message::{NODE_BITS, Opcode, Symbol};

/// Follows the messages that reach a ring element, and widens them again.
///
/// Times count from the cycle in which the header is on `previous`. Each pulse is a register,
/// so that what acts on it has a whole cycle.
///
/// - Latency: `opcode` from 1, `address` from 3, `data` from 7; all hold to the next message.
/// - Reset: no message.
#[derive(LogicBlock, Contract, Default)]
pub struct Listener {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// This element's ring address.
    pub node: Signal<In, Bits<NODE_BITS>>,
    pub previous: Signal<In, Symbol>,
    /// Bit k is high at time k + 1.
    pub position: Signal<Out, Bits<6>>,
    /// The opcode at 0, and `Silence` at other times.
    pub announced: Signal<Out, Opcode>,
    pub opcode: Signal<Out, Opcode>,
    pub address: Signal<Out, Bits<16>>,
    pub data: Signal<Out, Bits<32>>,
    /// The low bit of the header, where a retry names a batch.
    pub batch: Signal<Out, Bit>,
    /// From 0 to 6 of a message that this element must remove as its addressee.
    pub claims: Signal<Out, Bit>,
    /// The same from 1 to 6.
    pub mine: Signal<Out, Bit>,
    /// At 6 of a write.
    pub write: Signal<Out, Bit>,
    /// At 6 of an interrupt for this element.
    pub knock: Signal<Out, Bit>,
    /// For properties: nothing that it has heard is still to be acted on.
    pub is_done: Signal<Out, Bit>,
    progress: Reg<Bits<6>>,
    heard: Reg<Opcode>,
    high: Reg<Bits<8>>,
    low: Reg<Bits<8>>,
    word: Reg<Bits<32>>,
    odd: Reg<Bit>,
    claimed: Reg<Bit>,
    gathering: Reg<Bit>,
    writing: Reg<Bit>,
    knocking: Reg<Bit>,
    was_writing: Reg<Bit>,
    byte: Signal<Local, Bits<8>>,
    for_me: Signal<Local, Bit>,
    messages_never_overlap: Assert,
    is_busy_only_during_a_message: Assert,
}

impl Logic for Listener {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, progress, heard, high, low, word, odd);
        reg_setup!(self, claimed, gathering, writing, knocking);
        self.byte.next = self.previous.val().byte;
        self.for_me.next = self.previous.val().header
            && !self.byte.val().get_bit(7)
            && self.byte.val().get_bits::<NODE_BITS>(0) == self.node.val();
        self.position.next = self.progress.q.val();
        self.opcode.next = self.heard.q.val();
        self.address.next =
            (bit_cast::<16, 8>(self.high.q.val()) << 8) | bit_cast::<16, 8>(self.low.q.val());
        self.data.next = self.word.q.val();
        self.batch.next = self.odd.q.val();
        self.claims.next = self.for_me.val() || self.claimed.q.val();
        self.mine.next = self.claimed.q.val();
        self.write.next = self.writing.q.val();
        self.knock.next = self.knocking.q.val();

        self.progress.d.next =
            (self.progress.q.val() << 1).replace_bit(0, self.previous.val().header);
        self.announced.next = Opcode::Silence;
        if self.previous.val().header {
            self.odd.d.next = self.byte.val().get_bit(0);
            match self.byte.val().get_bits::<3>(NODE_BITS).index() {
                0 => self.announced.next = Opcode::Silence,
                1 => self.announced.next = Opcode::Read,
                2 => self.announced.next = Opcode::Interrupt,
                3 => self.announced.next = Opcode::Repeat,
                4 => self.announced.next = Opcode::Write,
                5 => self.announced.next = Opcode::Data,
                6 => self.announced.next = Opcode::Retry,
                _ => self.announced.next = Opcode::Error,
            }
            self.heard.d.next = self.announced.val();
        }
        if self.progress.q.val().get_bit(0) {
            self.high.d.next = self.byte.val();
        }
        if self.progress.q.val().get_bit(1) {
            self.low.d.next = self.byte.val();
            self.gathering.d.next = self.claimed.q.val() || self.heard.q.val() == Opcode::Write;
        }
        if self.gathering.q.val() {
            self.word.d.next = (self.word.q.val() << 8) | bit_cast::<32, 8>(self.byte.val());
        }
        self.claimed.d.next = self.claims.val();
        if self.progress.q.val().get_bit(5) {
            self.claimed.d.next = false;
            self.gathering.d.next = false;
        }
        self.writing.d.next =
            self.progress.q.val().get_bit(4) && self.heard.q.val() == Opcode::Write;
        self.knocking.d.next = self.progress.q.val().get_bit(4)
            && self.claimed.q.val()
            && self.heard.q.val() != Opcode::Read;

        reg_setup!(self, was_writing);
        self.was_writing.d.next = self.writing.q.val();
        self.is_done.next = !self.claimed.q.val()
            && !self.knocking.q.val()
            && !self.was_writing.q.val()
            && !self.progress.q.val().get_bits::<3>(0).any()
            && (!self.progress.q.val().any()
                || self.heard.q.val() == Opcode::Data
                || self.heard.q.val() == Opcode::Retry
                || self.heard.q.val() == Opcode::Error);
        self.messages_never_overlap.holds.next =
            !(self.previous.val().header && self.progress.q.val().any());
        self.is_busy_only_during_a_message.holds.next =
            self.progress.q.val().any() || !(self.claimed.q.val() || self.gathering.q.val());
    }
}
