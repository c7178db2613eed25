use uncore_cells::prelude::*;
use uncore_coherence::Decoder;

/// Turns a word with a bit for each variant of an enum into the variant whose bit is set.
///
/// - Latency: 1 cycle from `one_hot`, and none from `otherwise`.
/// - Assumes: at most one bit is set.
#[derive(LogicBlock, Contract, Default)]
pub struct Choice<T: Packed, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub one_hot: Signal<In, Bits<N>>,
    /// The variant if no bit is set.
    pub otherwise: Signal<In, T>,
    pub variant: Signal<Out, T>,
    pub made: Signal<Out, Bit>,
    held: DataReg<Bits<N>>,
    decoder: Decoder<T, 5>,
    code: Signal<Local, Bits<5>>,
}

impl<T: Packed, const N: usize> Logic for Choice<T, N> {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, held);
        self.held.d.next = self.one_hot.val();
        self.made.next = self.held.q.val().any();
        self.code.next = 0.into();
        for i in 0..N {
            if self.held.q.val().get_bit(i) {
                self.code.next = self.code.val() | i.to_bits::<5>();
            }
        }
        self.decoder.code.next = self.code.val();
        self.variant.next = self.otherwise.val();
        if self.made.val() {
            self.variant.next = self.decoder.variant.val();
        }
    }
}
