use uncore_cells::prelude::*;

/// CRC-16 with x^16 + x^12 + x^5 + 1, from all ones, a symbol at a time and high bit first.
///
/// - Latency: 1 cycle. After a packet and its CRC, `value` is zero.
/// - Reset: all ones, as after `clear`, which overrides `valid`.
#[derive(LogicBlock, Contract, Default)]
pub struct Crc {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub clear: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub data: Signal<In, Bits<16>>,
    pub value: Signal<Out, Bits<16>>,
    /// Inverted, so that it starts from zero.
    remainder: Reg<Bits<16>>,
    sum: Signal<Local, Bits<16>>,
    quotient: Signal<Local, Bits<16>>,
}

impl Logic for Crc {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, remainder);
        self.value.next = !self.remainder.q.val();
        self.sum.next = !self.remainder.q.val() ^ self.data.val();
        // x^32 divided by the polynomial is x^16 + x^12 + x^8 + x^5 + x^4.
        self.quotient.next = self.sum.val()
            ^ (self.sum.val() >> 4)
            ^ (self.sum.val() >> 8)
            ^ (self.sum.val() >> 11)
            ^ (self.sum.val() >> 12);
        if self.clear.val() {
            self.remainder.d.next = 0.into();
        } else if self.valid.val() {
            self.remainder.d.next =
                !(self.quotient.val() ^ (self.quotient.val() << 5) ^ (self.quotient.val() << 12));
        }
    }
}
