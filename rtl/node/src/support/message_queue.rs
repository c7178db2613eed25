use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use super::admission::{Admission, RETURNED};
use super::slot_ring::SlotRing;
use crate::packet::NOTE_BITS;
use crate::{ADDRESS_BITS, Action, Address, Letter, MemoryMap, MemoryOp, Note, Reader, Ticket};

#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
enum Queueing {
    Idle,
    Deciding,
    Decided,
    Storing,
    Returning,
    Noting,
    Dropping,
}

/// The message queue: puts messages and error messages into slots of the PE's memory.
///
/// A message that finds no place is sent back, and an error message that finds none is dropped.
/// Each `ready` is a register, and rises only for what is on offer.
///
/// - Latency: `any` rises 2 cycles after the last word has its place in memory's order.
/// - Reset: empty.
/// - Assumes: `release` only with `any`.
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
    ring: SlotRing,
    state: Reg<Queueing>,
    /// The state is about an error message.
    has_note: Reg<Bit>,
    offers: Reg<Bit>,
    takes_letter: Reg<Bit>,
    takes_note: Reg<Bit>,
    adds: Reg<Bit>,
    /// What is being taken is the last of its message.
    finishes: Reg<Bit>,
    note_bits: Signal<Local, Bits<NOTE_BITS>>,
    stores: Signal<Local, Bit>,
    ends: Signal<Local, Bit>,
    memory_takes_only_what_is_offered: Assume,
    only_a_filled_slot_is_released: Assume,
    senders_are_at_most_2048: Assume,
    returned_message_is_not_stored: Assert,
    full_queue_returns_a_message: Cover,
    error_message_uses_an_overflow_slot: Cover,
    error_message_past_the_overflow_is_dropped: Cover,
}

impl MessageQueue {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            ring: SlotRing::new(map),
            ..Self::default()
        }
    }
}

impl Logic for MessageQueue {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, admission, ring);
        reg_setup!(self, state, has_note, offers, takes_letter, takes_note);
        reg_setup!(self, adds, finishes);
        self.admission.decide.next = self.state.q.val() == Queueing::Deciding;
        self.admission.ticket.next = self.letters.data.val().ticket;
        self.admission.has_room.next = self.ring.fits_a_letter.val();
        self.admission.give_up.next = self.give_up.val();
        self.ticket.next = self.admission.verdict.val();

        self.ends.next = self.letters.data.val().index.all();
        self.returned.next = false;
        match self.state.q.val() {
            Queueing::Idle => {
                self.has_note.d.next = self.notes.valid.val();
                if self.notes.valid.val() && self.ring.fits_a_note.val() {
                    self.state.d.next = Queueing::Noting;
                } else if self.notes.valid.val() {
                    self.state.d.next = Queueing::Dropping;
                } else if self.letters.valid.val() {
                    self.state.d.next = Queueing::Deciding;
                }
            }
            Queueing::Deciding => self.state.d.next = Queueing::Decided,
            Queueing::Decided => {
                self.state.d.next = Queueing::Storing;
                if self.admission.verdict.val().get_bit(RETURNED) {
                    self.returned.next = true;
                    self.state.d.next = Queueing::Returning;
                }
            }
            _ => {
                if self.finishes.q.val() {
                    self.state.d.next = Queueing::Idle;
                }
            }
        }

        self.stores.next = (self.state.q.val() == Queueing::Noting && !self.takes_note.q.val())
            || (self.state.q.val() == Queueing::Storing
                && self.letters.valid.val()
                && !self.takes_letter.q.val());
        self.offers.d.next = self.stores.val() && !self.memory.ready.val();
        self.takes_letter.d.next = (self.memory.ready.val() && !self.has_note.q.val())
            || (self.state.q.val() == Queueing::Returning
                && self.letters.valid.val()
                && !self.takes_letter.q.val());
        self.dropped.next = self.state.q.val() == Queueing::Dropping && !self.takes_note.q.val();
        self.takes_note.d.next =
            (self.memory.ready.val() && self.has_note.q.val()) || self.dropped.val();
        self.adds.d.next = self.memory.ready.val() && (self.has_note.q.val() || self.ends.val());
        self.finishes.d.next =
            self.takes_note.d.val() || (self.takes_letter.d.val() && self.ends.val());
        self.letters.ready.next = self.takes_letter.q.val();
        self.notes.ready.next = self.takes_note.q.val();
        self.noted.next = self.adds.q.val() && self.has_note.q.val();

        self.note_bits.next = self.notes.data.val().into();
        self.memory.valid.next = self.offers.q.val();
        self.memory.data.next.action = Action::Write;
        self.memory.data.next.reader = Reader::Nobody;
        self.memory.data.next.address = self.ring.free.val();
        self.memory.data.next.word = bit_cast::<64, NOTE_BITS>(self.note_bits.val());
        if !self.has_note.q.val() {
            self.memory.data.next.address =
                self.ring.free.val() | bit_cast::<ADDRESS_BITS, 2>(self.letters.data.val().index);
            self.memory.data.next.word = self.letters.data.val().word;
        }

        self.ring.add.next = self.adds.q.val();
        self.ring.is_note.next = self.has_note.q.val();
        self.ring.release.next = self.release.val();
        self.any.next = self.ring.any.val();
        self.count.next = self.ring.count.val();
        self.oldest.next = self.ring.oldest.val();
        self.oldest_is_note.next = self.ring.oldest_is_note.val();

        self.memory_takes_only_what_is_offered.holds.next =
            self.offers.q.val() || !self.memory.ready.val();
        self.only_a_filled_slot_is_released.holds.next = self.any.val() || !self.release.val();
        self.senders_are_at_most_2048.holds.next = !self.admission.crowded.val();
        self.returned_message_is_not_stored.holds.next =
            !self.offers.q.val() || self.has_note.q.val() || !self.ticket.val().any();
        self.full_queue_returns_a_message.holds.next =
            self.returned.val() && !self.ring.fits_a_letter.val();
        self.error_message_uses_an_overflow_slot.holds.next =
            self.noted.val() && !self.ring.fits_a_letter.val();
        self.error_message_past_the_overflow_is_dropped.holds.next = self.dropped.val();
    }
}
