use uncore_cells::prelude::*;

/// A struct of zeros, to start from when only some fields matter.
#[derive(LogicBlock, Contract)]
pub struct Blank<T: Synth> {
    pub value: Signal<Out, T>,
    zeros: Constant<T>,
}

impl<T: Synth> Default for Blank<T> {
    fn default() -> Self {
        Self {
            value: Signal::default(),
            zeros: Constant::new(T::default()),
        }
    }
}

impl<T: Synth> Logic for Blank<T> {
    #[hdl_gen]
    fn update(&mut self) {
        self.value.next = self.zeros.val();
    }
}
