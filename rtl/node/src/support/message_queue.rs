use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use super::admission::{Admission, RETURNED};
use crate::level::Level;
use crate::memory_map::OVERFLOW_SLOTS;
use crate::packet::NOTE_BITS;
use crate::{ADDRESS_BITS, Action, Address, Letter, MemoryMap, MemoryOp, Note, Reader, Ticket};

const SLOT_BITS: usize = 12;

#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
enum Queueing {
    Idle,
    Deciding,
    Storing,
    Returning,
    Noting,
    Dropping,
}

/// The message queue: a ring of slots in the PE's memory, in order of arrival.
///
/// At most `messages` slots hold messages, and 16 more hold error messages. A message that
/// finds no place is sent back, and an error message that finds none is dropped.
///
/// - Latency: `any` rises the cycle after the last word has its place in memory's order.
/// - Reset: empty.
/// - Assumes: `release` only with `any`, and not in two cycles running. Messages are at least
///   a cycle apart.
#[derive(LogicBlock, Contract, Default)]
pub struct MessageQueue {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub letters: StreamIn<Letter>,
    /// What the sender is told, while its words are being taken.
    pub ticket: Signal<Out, Ticket>,
    pub notes: StreamIn<Note>,
    pub memory: StreamOut<MemoryOp>,
    pub give_up: Signal<In, Bit>,
    pub any: Signal<Out, Bit>,
    pub count: Signal<Out, Bits<13>>,
    pub oldest: Signal<Out, Address>,
    pub oldest_is_note: Signal<Out, Bit>,
    pub release: Signal<In, Bit>,
    /// Each of these three is high for a cycle.
    pub returned: Signal<Out, Bit>,
    pub noted: Signal<Out, Bit>,
    pub dropped: Signal<Out, Bit>,
    admission: Admission,
    letter_level: Level<SLOT_BITS>,
    note_level: Level<5>,
    is_note: Memory<Bit, SLOT_BITS>,
    state: Reg<Queueing>,
    first: Reg<Bits<SLOT_BITS>>,
    free: Reg<Bits<SLOT_BITS>>,
    has_room: Reg<Bit>,
    note_bits: Signal<Local, Bits<NOTE_BITS>>,
    base: Signal<Local, Address>,
    ends: Signal<Local, Bit>,
    never_holds_too_many: Assert,
    full_queue_returns_a_message: Cover,
    error_message_uses_an_overflow_slot: Cover,
    error_message_past_the_overflow_is_dropped: Cover,
    _messages: usize,
    _slots: usize,
    _base: usize,
}

impl MessageQueue {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            is_note: Memory::new(clog2(map.slots())),
            _messages: map.messages(),
            _slots: map.slots(),
            _base: map.free_words(),
            ..Self::default()
        }
    }
}

impl Logic for MessageQueue {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, admission, letter_level, note_level);
        reg_setup!(self, state, first, free, has_room);
        self.has_room.d.next = self.letter_level.count.val().index() != self._messages;
        self.admission.decide.next = false;
        self.admission.ticket.next = self.letters.data.val().ticket;
        self.admission.has_room.next = self.has_room.q.val();
        self.admission.give_up.next = self.give_up.val();
        self.ticket.next = self.admission.verdict.val();

        self.base.next = self._base.to_bits();
        self.note_bits.next = self.notes.data.val().into();
        self.memory.valid.next = false;
        self.memory.data.next.action = Action::Write;
        self.memory.data.next.reader = Reader::Nobody;
        self.memory.data.next.address =
            self.base.val() | (bit_cast::<ADDRESS_BITS, SLOT_BITS>(self.free.q.val()) << 3);
        self.memory.data.next.word = bit_cast::<64, NOTE_BITS>(self.note_bits.val());
        self.letters.ready.next = false;
        self.notes.ready.next = false;
        self.ends.next = self.letters.data.val().index.all();
        match self.state.q.val() {
            Queueing::Idle => {
                if self.notes.valid.val() && self.note_level.count.val().index() == OVERFLOW_SLOTS {
                    self.state.d.next = Queueing::Dropping;
                } else if self.notes.valid.val() {
                    self.state.d.next = Queueing::Noting;
                } else if self.letters.valid.val() {
                    self.admission.decide.next = true;
                    self.state.d.next = Queueing::Deciding;
                }
            }
            Queueing::Deciding => {
                self.state.d.next = Queueing::Storing;
                if self.admission.verdict.val().get_bit(RETURNED) {
                    self.state.d.next = Queueing::Returning;
                }
            }
            Queueing::Storing => {
                self.memory.valid.next = self.letters.valid.val();
                self.memory.data.next.address = self.memory.data.val().address
                    | bit_cast::<ADDRESS_BITS, 2>(self.letters.data.val().index);
                self.memory.data.next.word = self.letters.data.val().word;
                self.letters.ready.next = self.memory.ready.val();
            }
            Queueing::Returning => self.letters.ready.next = self.letters.valid.val(),
            Queueing::Noting => {
                self.memory.valid.next = true;
                self.notes.ready.next = self.memory.ready.val();
            }
            Queueing::Dropping => self.notes.ready.next = true,
        }
        if self.notes.ready.val() || (self.letters.ready.val() && self.ends.val()) {
            self.state.d.next = Queueing::Idle;
        }
        self.noted.next = self.state.q.val() == Queueing::Noting && self.memory.ready.val();
        self.dropped.next = self.state.q.val() == Queueing::Dropping;
        self.returned.next = self.state.q.val() == Queueing::Deciding
            && self.admission.verdict.val().get_bit(RETURNED);

        self.letter_level.up.next =
            self.state.q.val() == Queueing::Storing && self.memory.ready.val() && self.ends.val();
        self.note_level.up.next = self.noted.val();
        self.letter_level.down.next = self.release.val() && !self.is_note.read_data.val();
        self.note_level.down.next = self.release.val() && self.is_note.read_data.val();
        self.letter_level.clear.next = false;
        self.note_level.clear.next = false;
        self.any.next = self.letter_level.any.val() || self.note_level.any.val();
        self.count.next = bit_cast::<13, SLOT_BITS>(self.letter_level.count.val())
            + bit_cast::<13, 5>(self.note_level.count.val());
        if self.letter_level.up.val() || self.noted.val() {
            self.free.d.next = self.free.q.val() + 1;
            if self.free.q.val().index() == self._slots - 1 {
                self.free.d.next = 0.into();
            }
        }
        if self.release.val() {
            self.first.d.next = self.first.q.val() + 1;
            if self.first.q.val().index() == self._slots - 1 {
                self.first.d.next = 0.into();
            }
        }

        self.is_note.clock.next = self.clock.val();
        self.is_note.write_enable.next = self.memory.valid.val();
        self.is_note.write_address.next = self.free.q.val();
        self.is_note.write_data.next = self.state.q.val() == Queueing::Noting;
        self.is_note.read_enable.next = true;
        self.is_note.read_address.next = self.first.q.val();
        self.oldest_is_note.next = self.is_note.read_data.val();
        self.oldest.next =
            self.base.val() | (bit_cast::<ADDRESS_BITS, SLOT_BITS>(self.first.q.val()) << 3);

        self.never_holds_too_many.holds.next = self.letter_level.count.val().index()
            <= self._messages
            && self.note_level.count.val().index() <= OVERFLOW_SLOTS;
        self.full_queue_returns_a_message.holds.next =
            self.returned.val() && !self.has_room.q.val();
        self.error_message_uses_an_overflow_slot.holds.next =
            self.noted.val() && !self.has_room.q.val();
        self.error_message_past_the_overflow_is_dropped.holds.next = self.dropped.val();
    }
}
