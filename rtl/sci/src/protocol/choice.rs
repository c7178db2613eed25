use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_coherence::variants;

/// Turns a word with a bit for each variant of an enum into the variant whose bit is set.
///
/// - Latency: 1 cycle from `one_hot`, and none from `otherwise`.
/// - Assumes: at most one bit is set.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Choice<T: Packed, const N: usize> {
    pub clock: Signal<In, Clock>,
    pub one_hot: Signal<In, Bits<N>>,
    /// The variant if no bit is set.
    pub otherwise: Signal<In, T>,
    pub variant: Signal<Out, T>,
    pub made: Signal<Out, Bit>,
    held: DataReg<Bits<N>>,
    #[default(variants().into_iter().map(Constant::new).collect())]
    choices: Vec<Constant<T>>,
}

impl<T: Packed, const N: usize> Logic for Choice<T, N> {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, held);
        self.held.d.next = self.one_hot.val();
        self.made.next = self.held.q.val().any();
        self.variant.next = self.otherwise.val();
        for i in 0..self.choices.len() {
            if self.held.q.val().get_bit(i) {
                self.variant.next = self.choices[i].val();
            }
        }
    }
}
