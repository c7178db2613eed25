use uncore_cells::prelude::*;

use super::crc::Crc;
use super::symbol::Stage;

/// Appends its CRC to each packet.
///
/// - Latency: 1 cycle.
/// - Reset: between packets.
/// - Assumes: a free cycle after each packet.
#[derive(LogicBlock, Contract, Default)]
pub struct Sealer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub open: Signal<In, Stage>,
    pub sealed: Signal<Out, Stage>,
    crc: Crc,
    closing: Reg<Bit>,
    held: Reg<Stage>,
    a_free_cycle_follows_each_packet: Assume,
}

impl Logic for Sealer {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, crc);
        reg_setup!(self, closing, held);
        self.crc.valid.next = self.open.val().valid;
        self.crc.data.next = self.open.val().data;
        self.crc.clear.next = self.closing.q.val();
        self.closing.d.next = self.open.val().valid && !self.open.val().flag;
        self.held.d.next = self.open.val();
        self.held.d.next.flag = self.open.val().valid;
        if self.closing.q.val() {
            self.held.d.next.data = self.crc.value.val();
            self.held.d.next.valid = true;
        }
        self.sealed.next = self.held.q.val();

        self.a_free_cycle_follows_each_packet.holds.next =
            !(self.closing.q.val() && self.open.val().valid);
    }
}
