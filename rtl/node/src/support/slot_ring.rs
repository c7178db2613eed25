use uncore_cells::prelude::*;

use crate::level::Level;
use crate::memory_map::OVERFLOW_SLOTS;
use crate::{ADDRESS_BITS, Address, MemoryMap};

const SLOT_BITS: usize = 12;

/// Keeps track of the message queue's slots: a ring in the PE's memory, in order of arrival.
///
/// At most `messages` slots hold messages, and 16 more hold error messages.
///
/// - Latency: 1 cycle, and 2 to `count`, `fits_a_letter` and `oldest_is_note`.
/// - Reset: empty.
/// - Assumes: `add` only for what fits, and `release` only with `any`.
#[derive(LogicBlock, Contract, Default)]
pub struct SlotRing {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub fits_a_letter: Signal<Out, Bit>,
    pub fits_a_note: Signal<Out, Bit>,
    /// The address of the slot that `add` fills.
    pub free: Signal<Out, Address>,
    pub add: Signal<In, Bit>,
    pub is_note: Signal<In, Bit>,
    pub any: Signal<Out, Bit>,
    pub count: Signal<Out, Bits<13>>,
    pub oldest: Signal<Out, Address>,
    pub oldest_is_note: Signal<Out, Bit>,
    pub release: Signal<In, Bit>,
    letters: Level<SLOT_BITS>,
    notes: Level<5>,
    kinds: Memory<Bit, SLOT_BITS>,
    first: Reg<Bits<SLOT_BITS>>,
    last: Reg<Bits<SLOT_BITS>>,
    has_room: DataReg<Bit>,
    total: DataReg<Bits<13>>,
    base: Signal<Local, Address>,
    frees_a_note: Signal<Local, Bit>,
    never_holds_too_many: Assert,
    _messages: usize,
    _highest_slot: u64,
    _base: usize,
}

impl SlotRing {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            kinds: Memory::new(clog2(map.slots())),
            _messages: map.messages(),
            _highest_slot: map.slots().next_power_of_two() as u64 - 1,
            _base: map.free_words(),
            ..Self::default()
        }
    }
}

impl Logic for SlotRing {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, has_room, total);
        child_setup!(self, letters, notes);
        reg_setup!(self, first, last);
        self.has_room.d.next = self.letters.count.val().index() != self._messages;
        self.fits_a_letter.next = self.has_room.q.val();
        self.fits_a_note.next = self.notes.count.val().index() != OVERFLOW_SLOTS;
        self.any.next = self.letters.any.val() || self.notes.any.val();
        self.total.d.next = bit_cast::<13, SLOT_BITS>(self.letters.count.val())
            + bit_cast::<13, 5>(self.notes.count.val());
        self.count.next = self.total.q.val();

        // The counts stay sound whatever the memory of kinds says.
        self.frees_a_note.next =
            self.notes.any.val() && (self.kinds.read_data.val() || !self.letters.any.val());
        self.oldest_is_note.next = self.frees_a_note.val();
        self.letters.up.next = self.add.val() && !self.is_note.val();
        self.notes.up.next = self.add.val() && self.is_note.val();
        self.letters.down.next = self.release.val() && !self.frees_a_note.val();
        self.notes.down.next = self.release.val() && self.frees_a_note.val();
        self.letters.clear.next = false;
        self.notes.clear.next = false;
        if self.add.val() {
            self.last.d.next = (self.last.q.val() + 1) & self._highest_slot;
        }
        if self.release.val() {
            self.first.d.next = (self.first.q.val() + 1) & self._highest_slot;
        }

        self.kinds.clock.next = self.clock.val();
        self.kinds.write_enable.next = self.add.val();
        self.kinds.write_address.next = self.last.q.val();
        self.kinds.write_data.next = self.is_note.val();
        self.kinds.read_enable.next = true;
        self.kinds.read_address.next = self.first.q.val();
        self.base.next = self._base.to_bits();
        self.free.next =
            self.base.val() | (bit_cast::<ADDRESS_BITS, SLOT_BITS>(self.last.q.val()) << 3);
        self.oldest.next =
            self.base.val() | (bit_cast::<ADDRESS_BITS, SLOT_BITS>(self.first.q.val()) << 3);

        self.never_holds_too_many.holds.next = self.letters.count.val().index() <= self._messages
            && self.notes.count.val().index() <= OVERFLOW_SLOTS;
    }
}
