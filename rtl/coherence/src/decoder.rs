use uncore_cells::prelude::*;

/// Every variant of an enum, in the order of their codes.
pub fn variants<T: Packed>() -> Vec<T> {
    let all = (0..1 << T::BITS).map(|code| T::unpack(&[code], 0));
    let mut all: Vec<T> = all.collect();
    // Unused codes unpack as the last variant.
    all.dedup();
    all
}

/// Turns a code from a packet or a table back into its enum. Unused codes give the first variant.
///
/// - Latency: none.
#[derive(LogicBlock, Contract)]
pub struct Decoder<T: Packed, const N: usize> {
    pub code: Signal<In, Bits<N>>,
    pub variant: Signal<Out, T>,
    choices: Vec<Constant<T>>,
}

impl<T: Packed, const N: usize> Default for Decoder<T, N> {
    fn default() -> Self {
        Self {
            code: Signal::default(),
            variant: Signal::default(),
            choices: variants().into_iter().map(Constant::new).collect(),
        }
    }
}

impl<T: Packed, const N: usize> Logic for Decoder<T, N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.variant.next = self.choices[0].val();
        for i in 1..self.choices.len() {
            if self.code.val().index() == i {
                self.variant.next = self.choices[i].val();
            }
        }
    }
}
