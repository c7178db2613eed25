use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use super::annex::Annex;
use super::intake::{Asked, Intake};
use super::interpreter::{Interpreter, Meaning};
use super::write_buffer::WriteBuffer;
use crate::{
    ADDRESS_BITS, ANNEX_BITS, Access, Address, AnnexEntry, Cargo, Head, Identity, MemoryMap,
};

/// Takes the processor's accesses. It does those that have no answer, and shows any other
/// with its annex entry, its meaning and its request's head.
///
/// - Latency: 1 cycle, and 2 to `meaning` and `head`.
/// - Reset: `is_free` rises when the annex has been cleared.
#[derive(LogicBlock, Contract, Default)]
pub struct FrontEnd {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub identity: Signal<In, Identity>,
    pub pe: Signal<In, Bit>,
    /// The last request's words have all left the write buffer.
    pub is_free: Signal<Out, Bit>,
    pub valid: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    pub begins: Signal<Out, Bit>,
    /// `begins`, a cycle later.
    pub decodes: Signal<In, Bit>,
    pub prefetches_full: Signal<In, Bit>,
    pub any_message: Signal<In, Bit>,
    pub oldest_message: Signal<In, Address>,
    pub kept: Signal<Out, Access>,
    pub asked: Signal<Out, Asked>,
    pub entry: Signal<Out, AnnexEntry>,
    pub probes: Signal<Out, Bit>,
    pub hurries: Signal<Out, Bit>,
    pub meaning: Signal<Out, Meaning>,
    pub head: Signal<Out, Head>,
    /// The request has been taken, and its words are wanted.
    pub send: Signal<In, Bit>,
    pub words: StreamOut<Cargo>,
    intake: Intake,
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
            intake: Intake::new(map),
            ..Self::default()
        }
    }
}

impl Logic for FrontEnd {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, intake, annex, interpreter, buffer);
        self.is_free.next = self.annex.is_clear.val() && !self.buffer.sending.val();
        self.intake.valid.next = self.valid.val();
        self.intake.ready.next = self.ready.val();
        self.intake.access.next = self.access.val();
        self.begins.next = self.intake.begins.val();
        self.kept.next = self.intake.kept.val();
        self.asked.next = self.intake.asked.val();

        self.annex.identity.next = self.identity.val();
        self.annex.pe.next = self.pe.val();
        self.annex.valid.next = self.valid.val();
        self.annex.ready.next = self.ready.val();
        self.annex.access.next = self.access.val();
        self.entry.next = self.annex.entry.val();

        self.interpreter.decodes.next = self.decodes.val();
        self.interpreter.asked.next = self.intake.asked.val();
        self.interpreter.address.next = self.intake.kept.val().address.get_bits::<ADDRESS_BITS>(0);
        self.interpreter.entry.next = self.annex.entry.val();
        self.interpreter.own.next = self.annex.own.val();
        self.interpreter.buffered.next = self.buffer.buffered.val();
        self.interpreter.prefetches_full.next = self.prefetches_full.val();
        self.interpreter.any_message.next = self.any_message.val();
        self.interpreter.oldest_message.next = self.oldest_message.val();
        self.probes.next = self.interpreter.probes.val();
        self.hurries.next = self.interpreter.hurries.val();
        self.meaning.next = self.interpreter.meaning.val();
        self.head.next = self.interpreter.head.val();

        self.buffer.adds.next = self.intake.buffers.val();
        self.buffer.closes.next = self.intake.asked.val().writes;
        self.buffer.sets_swap.next = self.intake.sets_swap.val();
        self.buffer.word.next = self.intake.kept.val().word;
        self.buffer.start.next = self.send.val();
        self.buffer.count.next = self.interpreter.head.val().words;
        self.buffer.swaps.next = self.interpreter.meaning.val().swaps;
        StreamOut::<Cargo>::link(&mut self.words, &mut self.buffer.words);

        reg_setup!(self, written_through, written);
        if self.send.val() && self.meaning.val().stores {
            self.written_through.d.next = self.kept.val().annex;
            self.written.d.next = self.head.val();
        }
        self.two_entries_name_one_word.holds.next = self.send.val()
            && self.written.q.val().words.any()
            && self.kept.val().annex != self.written_through.q.val()
            && self.head.val().node == self.written.q.val().node
            && self.head.val().pe == self.written.q.val().pe
            && self.head.val().address == self.written.q.val().address;
    }
}
