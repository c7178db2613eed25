use uncore_cells::prelude::*;

/// The CRC-32 polynomial, without its highest term.
const POLYNOMIAL: u64 = 0x04C1_1DB7;

/// A running hash of words: a multiple-input signature register on the CRC-32 polynomial.
///
/// One wrong word changes the value for good, as long as the later words are right.
///
/// - Latency: `value` includes `data` after the edge at which `valid` is high.
/// - Reset: all ones, so that words of zero count too.
#[derive(LogicBlock, Contract)]
pub struct Signature {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub data: Signal<In, Bits<32>>,
    pub value: Signal<Out, Bits<32>>,
    hash: Reg<Bits<32>>,
    shifted: Signal<Local, Bits<32>>,
    shift_loses_nothing: Assert,
}

impl Default for Signature {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            valid: Signal::default(),
            data: Signal::default(),
            value: Signal::default(),
            hash: Reg::new(Bits::mask()),
            shifted: Signal::default(),
            shift_loses_nothing: Assert::default(),
        }
    }
}

impl Logic for Signature {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, hash);
        self.value.next = self.hash.q.val();
        self.shifted.next = self.hash.q.val() << 1;
        if self.hash.q.val().get_bit(31) {
            self.shifted.next = self.shifted.val() ^ POLYNOMIAL;
        }
        if self.valid.val() {
            self.hash.d.next = self.shifted.val() ^ self.data.val();
        }

        // The shift is linear, so it is one-to-one if only zero goes to zero.
        self.shift_loses_nothing.holds.next = self.shifted.val().any() == self.hash.q.val().any();
    }
}
