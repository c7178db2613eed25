use uncore_cells::prelude::*;

use crate::message::{Message, Opcode, Symbol};

/// Squeezes a wide message into symbols, one a cycle.
///
/// - Latency: the header is on `symbol` in the cycle after `start`.
/// - Reset: not sending.
/// - Assumes: `start` is low while it sends, and `message` is steady from the cycle before.
#[derive(LogicBlock, Contract, Default)]
pub struct Compressor {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub message: Signal<In, Message>,
    pub sending: Signal<Out, Bit>,
    pub symbol: Signal<Out, Symbol>,
    first: Reg<Bit>,
    active: Reg<Bit>,
    /// These follow `message` until sending starts, which keeps `start` off their enables.
    bytes: DataReg<Bits<56>>,
    /// A one for each byte still to send.
    left: DataReg<Bits<7>>,
    starts_between_messages: Assume,
}

impl Logic for Compressor {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, first, active);
        data_setup!(self, bytes, left);
        self.sending.next = self.active.q.val();
        self.symbol.next.header = self.first.q.val();
        self.symbol.next.byte = self.bytes.q.val().get_bits::<8>(48);

        self.first.d.next = self.start.val();
        self.active.d.next = self.start.val() && self.left.q.val().get_bit(0);
        self.bytes.d.next = self.message.val().into();
        match self.message.val().opcode {
            Opcode::Silence => self.left.d.next = 0.into(),
            Opcode::Read => self.left.d.next = 0b111.into(),
            _ => self.left.d.next = 0b111_1111.into(),
        }
        if self.active.q.val() {
            self.active.d.next = self.left.q.val().get_bit(1);
            self.bytes.d.next = self.bytes.q.val() << 8;
            self.left.d.next = self.left.q.val() >> 1;
        }

        self.starts_between_messages.holds.next = !(self.start.val() && self.active.q.val());
    }
}
