use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use super::annex::Annex;
use super::interpreter::{Interpreter, Meaning};
use super::write_buffer::WriteBuffer;
use crate::{ANNEX_BITS, Access, Address, AnnexEntry, Cargo, Head, Identity, Kind, MemoryMap, Op};

/// Takes the processor's accesses. It does those that have no answer, and shows any other
/// with its annex entry, its meaning and its request's head.
///
/// - Latency: 1 cycle.
/// - Reset: `ready` rises when the annex has been cleared.
#[derive(LogicBlock, Contract, Default)]
pub struct FrontEnd {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub identity: Signal<In, Identity>,
    pub pe: Signal<In, Bit>,
    /// The last request's words have all left the write buffer.
    pub ready: Signal<Out, Bit>,
    pub takes: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    pub begins: Signal<Out, Bit>,
    pub oldest_message: Signal<In, Address>,
    pub kept: Signal<Out, Access>,
    pub entry: Signal<Out, AnnexEntry>,
    pub own: Signal<Out, Bit>,
    pub meaning: Signal<Out, Meaning>,
    pub head: Signal<Out, Head>,
    /// The request has been taken, and its words are wanted.
    pub send: Signal<In, Bit>,
    pub words: StreamOut<Cargo>,
    annex: Annex,
    interpreter: Interpreter,
    buffer: WriteBuffer,
    /// The annex entry and the head of the last write.
    written_through: Reg<Bits<ANNEX_BITS>>,
    written: Reg<Head>,
    two_entries_name_one_word: Cover,
}

impl FrontEnd {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            interpreter: Interpreter::new(map),
            ..Self::default()
        }
    }
}

impl Logic for FrontEnd {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, annex, interpreter, buffer);
        self.ready.next = self.annex.ready.val() && !self.buffer.sending.val();
        self.begins.next = self.takes.val()
            && self.access.val().op != Op::SetAnnex
            && self.access.val().op != Op::SetSwap
            && self.access.val().op != Op::Buffer;
        self.annex.identity.next = self.identity.val();
        self.annex.pe.next = self.pe.val();
        self.annex.takes.next = self.takes.val();
        self.annex.access.next = self.access.val();
        self.entry.next = self.annex.entry.val();
        self.own.next = self.annex.own.val();

        self.interpreter.takes.next = self.takes.val();
        self.interpreter.access.next = self.access.val();
        self.interpreter.entry.next = self.annex.entry.val();
        self.interpreter.buffered.next = self.buffer.buffered.val();
        self.interpreter.oldest_message.next = self.oldest_message.val();
        self.kept.next = self.interpreter.kept.val();
        self.meaning.next = self.interpreter.meaning.val();
        self.head.next = self.interpreter.head.val();

        self.buffer.takes.next = self.takes.val();
        self.buffer.access.next = self.access.val();
        self.buffer.start.next = self.send.val();
        self.buffer.count.next = self.interpreter.head.val().words;
        self.buffer.swaps.next = self.interpreter.meaning.val().swaps;
        StreamOut::<Cargo>::link(&mut self.words, &mut self.buffer.words);

        reg_setup!(self, written_through, written);
        if self.send.val() && self.head.val().kind == Kind::Write {
            self.written_through.d.next = self.kept.val().annex;
            self.written.d.next = self.head.val();
        }
        self.two_entries_name_one_word.holds.next = self.send.val()
            && self.written.q.val().kind == Kind::Write
            && self.kept.val().annex != self.written_through.q.val()
            && self.head.val().node == self.written.q.val().node
            && self.head.val().pe == self.written.q.val().pe
            && self.head.val().address == self.written.q.val().address;
    }
}
