use uncore_cells::prelude::*;
use uncore_prim::{StreamOut, several};

use super::packet_ram::PacketRam;
use super::sealer::Sealer;
use super::slot::Slot;
use super::stamper::Stamper;
use super::symbol::Receipt;
use super::user_rules::UserRules;
use super::{LinkShape, Symbol};

/// The node's own packets, from their first symbol until they are accepted.
///
/// Requests have the even slots and responses the odd ones, so neither can crowd the other out.
/// Slots that are due take turns.
///
/// - Latency: a packet is offered to the pump 11 cycles after its last symbol, and a cycle more
///   for each slot that the turn must pass.
/// - Reset: empty. There is no room until the sweep is over.
#[derive(LogicBlock, Contract, Default)]
pub struct Outbox {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub valid: Signal<In, Bit>,
    pub symbol: Signal<In, Symbol>,
    pub response: Signal<In, Bit>,
    pub room: Vec<Signal<Out, Bit>>,
    pub receipt: Signal<In, Receipt>,
    pub pop: StreamOut<Symbol>,
    stamper: Stamper,
    sealer: Sealer,
    ram: PacketRam,
    slots: Vec<Slot>,
    has_room: Vec<Reg<Bit>>,
    spare: Vec<DataReg<Bits<3>>>,
    filling: Reg<Bit>,
    filled_slot: DataReg<Bits<3>>,
    loads: Vec<Reg<Bit>>,
    turn: Reg<Bits<8>>,
    played_slot: DataReg<Bits<3>>,
    starting: Reg<Bit>,
    first: Signal<Local, Bit>,
    sealed: Signal<Local, Bit>,
    playing: Signal<Local, Bit>,
    due: Signal<Local, Bits<8>>,
    rules: UserRules,
    _slots: usize,
    _turn_mask: u64,
    _last_slot: u64,
}

impl Outbox {
    pub fn new(shape: LinkShape) -> Self {
        let slots = 2 * shape.depth;
        Self {
            room: several(2),
            stamper: Stamper::new(shape),
            ram: PacketRam::new(slots, shape.longest()),
            slots: (0..slots)
                .map(|_| Slot::new(shape.timeout_bits()))
                .collect(),
            has_room: several(2),
            spare: several(2),
            loads: several(slots),
            turn: Reg::new(bits(1)),
            rules: UserRules::new(shape),
            _slots: slots,
            _turn_mask: (1 << slots) - 1,
            _last_slot: slots as u64 - 1,
            ..Self::default()
        }
    }
}

impl Logic for Outbox {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, stamper, sealer, ram, rules);
        reg_setup!(self, filling, turn, starting);
        data_setup!(self, filled_slot, played_slot);
        self.ready.next = self.stamper.ready.val();
        self.first.next = self.valid.val() && !self.filling.q.val();
        self.stamper.valid.next = self.valid.val();
        self.stamper.first.next = self.first.val();
        self.stamper.symbol.next = self.symbol.val();
        self.stamper.slot.next = self.filled_slot.q.val();
        self.sealer.open.next = self.stamper.stamped.val();
        self.ram.written.next = self.sealer.sealed.val();
        self.ram.write_slot.next = self.filled_slot.q.val();
        self.sealed.next = self.sealer.sealed.val().valid && !self.sealer.sealed.val().flag;
        for class in 0..2 {
            reg_setup!(self, has_room[class]);
            data_setup!(self, spare[class]);
            self.room[class].next = self.has_room[class].q.val();
            self.has_room[class].d.next = false;
            if self.first.val() && self.response.val() == (class == 1) {
                self.filled_slot.d.next = self.spare[class].q.val();
                self.filling.d.next = true;
            }
        }

        self.playing.next = self.starting.q.val() || self.ram.playing.val();
        self.due.next = 0.into();
        for i in 0..self._slots {
            child_setup!(self, slots[i]);
            reg_setup!(self, loads[i]);
            self.loads[i].d.next = self.sealed.val() && self.filled_slot.q.val().index() == i;
            if self.loads[i].q.val() {
                self.filling.d.next = false;
            }
            self.slots[i].number.next = i.to_bits();
            self.slots[i].load.next = self.loads[i].q.val();
            self.slots[i].target.next = self.stamper.target.val();
            self.slots[i].sequence.next = self.stamper.sequence.val();
            self.slots[i].receipt.next = self.receipt.val();
            self.slots[i].turn.next = self.turn.q.val().get_bit(i) && !self.playing.val();
            self.slots[i].playing.next = self.playing.val();
            self.due.next = self.due.val().replace_bit(i, self.slots[i].due.val());
            if !self.slots[i].occupied.val() {
                self.spare[i % 2].d.next = i.to_bits();
                self.has_room[i % 2].d.next =
                    self.ready.val() && !self.filling.q.val() && !self.valid.val();
            }
            if self.turn.q.val().get_bit(i) && !self.playing.val() {
                self.played_slot.d.next = i.to_bits();
            }
        }
        self.starting.d.next = !self.playing.val() && (self.turn.q.val() & self.due.val()).any();
        if !self.playing.val() && self.due.val().any() {
            self.turn.d.next = ((self.turn.q.val() << 1) | (self.turn.q.val() >> self._last_slot))
                & self._turn_mask;
        }
        self.ram.play.next = self.starting.q.val();
        self.ram.play_slot.next = self.played_slot.q.val();
        StreamOut::<Symbol>::link(&mut self.pop, &mut self.ram.pop);

        self.rules.valid.next = self.valid.val();
        self.rules.flag.next = self.symbol.val().flag;
        self.rules.room.next = self.room[0].val();
        if self.response.val() {
            self.rules.room.next = self.room[1].val();
        }
    }
}
