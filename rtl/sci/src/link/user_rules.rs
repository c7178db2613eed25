use uncore_cells::prelude::*;

use super::{HEADER_SYMBOLS, LinkShape};

/// The symbols before the last in a packet without data.
const SHORTEST: u64 = HEADER_SYMBOLS as u64 - 1;

/// What a link assumes of the packets that its user gives it.
#[derive(LogicBlock, Contract, Default)]
pub struct UserRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub flag: Signal<In, Bit>,
    /// There is room for the kind of packet that the user names.
    pub room: Signal<In, Bit>,
    given: Reg<Bits<8>>,
    a_packet_begins_only_with_room: Assume,
    a_packet_has_a_header_and_fits_a_slot: Assume,
    _most: u64,
}

impl UserRules {
    pub fn new(shape: LinkShape) -> Self {
        Self {
            _most: SHORTEST + shape.largest as u64 / 2,
            ..Self::default()
        }
    }
}

impl Logic for UserRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, given);
        self.a_packet_has_a_header_and_fits_a_slot.holds.next = true;
        if self.valid.val() && self.flag.val() {
            self.given.d.next = self.given.q.val() + 1;
            self.a_packet_has_a_header_and_fits_a_slot.holds.next = self.given.q.val() < self._most;
        } else if self.valid.val() {
            self.given.d.next = 0.into();
            self.a_packet_has_a_header_and_fits_a_slot.holds.next = self.given.q.val() >= SHORTEST;
        }
        self.a_packet_begins_only_with_room.holds.next =
            !self.valid.val() || self.given.q.val().any() || self.room.val();
    }
}
