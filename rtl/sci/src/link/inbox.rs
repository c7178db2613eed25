use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use super::packet_ram::PacketRam;
use super::symbol::Stage;
use super::{LinkShape, Symbol};

/// A queue of whole packets. Each is written to the next slot as it arrives, and counts only if
/// it is then accepted.
///
/// - Latency: a packet begins to come out 6 cycles after `accept`.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct Inbox {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub body: Signal<In, Stage>,
    /// There was a free slot when the latest packet began.
    pub stored: Signal<Out, Bit>,
    pub accept: Signal<In, Bit>,
    pub pop: StreamOut<Symbol>,
    ram: PacketRam,
    arriving: Reg<Stage>,
    storing: DataReg<Bit>,
    /// As many ones as there are packets, from the lowest bit.
    level: Reg<Bits<4>>,
    write_slot: Reg<Bits<3>>,
    read_slot: Reg<Bits<3>>,
    starting: Reg<Bit>,
    serving: Reg<Bit>,
    frees: Signal<Local, Bit>,
    /// A packet has begun, and has not been accepted.
    open: Reg<Bit>,
    only_a_stored_packet_is_accepted: Assume,
    a_packet_is_accepted_once_and_after_its_end: Assume,
    never_takes_more_than_its_depth: Assert,
    _last: usize,
}

impl Inbox {
    pub fn new(shape: LinkShape) -> Self {
        Self {
            ram: PacketRam::new(shape.depth, shape.longest()),
            _last: shape.depth - 1,
            ..Self::default()
        }
    }
}

impl Logic for Inbox {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, ram);
        reg_setup!(
            self, arriving, level, write_slot, read_slot, starting, serving
        );
        data_setup!(self, storing);
        if self.body.val().first {
            self.storing.d.next = !self.level.q.val().get_bit(self._last);
        }
        self.stored.next = self.storing.q.val();
        self.arriving.d.next = self.body.val();
        self.ram.written.next = self.arriving.q.val();
        self.ram.written.next.valid = self.arriving.q.val().valid && self.storing.q.val();
        self.ram.write_slot.next = self.write_slot.q.val();

        self.starting.d.next =
            self.level.q.val().get_bit(0) && !self.starting.q.val() && !self.serving.q.val();
        self.frees.next = self.serving.q.val() && !self.ram.playing.val();
        self.serving.d.next = self.starting.q.val() || self.ram.playing.val();
        self.ram.play.next = self.starting.q.val();
        self.ram.play_slot.next = self.read_slot.q.val();
        StreamOut::<Symbol>::link(&mut self.pop, &mut self.ram.pop);

        if self.accept.val() && !self.frees.val() {
            self.level.d.next = (self.level.q.val() << 1) | 1;
        } else if self.frees.val() && !self.accept.val() {
            self.level.d.next = self.level.q.val() >> 1;
        }
        if self.accept.val() {
            self.write_slot.d.next = self.write_slot.q.val() + 1;
            if self.write_slot.q.val().index() == self._last {
                self.write_slot.d.next = 0.into();
            }
        }
        if self.frees.val() {
            self.read_slot.d.next = self.read_slot.q.val() + 1;
            if self.read_slot.q.val().index() == self._last {
                self.read_slot.d.next = 0.into();
            }
        }

        reg_setup!(self, open);
        self.open.d.next = self.body.val().first || (self.open.q.val() && !self.accept.val());
        self.a_packet_is_accepted_once_and_after_its_end.holds.next =
            !self.body.val().valid || self.body.val().first || self.open.q.val();
        if self.accept.val() {
            self.a_packet_is_accepted_once_and_after_its_end.holds.next = self.open.q.val()
                && !(self.body.val().first || self.body.val().valid || self.arriving.q.val().valid);
        }
        self.only_a_stored_packet_is_accepted.holds.next =
            !self.accept.val() || self.storing.q.val();
        self.never_takes_more_than_its_depth.holds.next =
            !self.accept.val() || !self.level.q.val().get_bit(self._last);
    }
}
