use uncore_cells::prelude::*;
use uncore_prim::{Fifo, StreamOut};

use super::Symbol;

/// A FIFO of `DEPTH` symbols behind a source that cannot wait.
///
/// - Latency: 3 cycles.
/// - Reset: empty.
/// - Assumes: it is never full when a symbol comes.
#[derive(LogicBlock, Contract)]
pub struct Queue<const DEPTH: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub symbol: Signal<In, Symbol>,
    pub pop: StreamOut<Symbol>,
    fifo: Fifo<Symbol>,
    never_overflows: Assume,
}

impl<const DEPTH: usize> Default for Queue<DEPTH> {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            valid: Signal::default(),
            symbol: Signal::default(),
            pop: StreamOut::default(),
            fifo: Fifo::new(DEPTH),
            never_overflows: Assume::default(),
        }
    }
}

impl<const DEPTH: usize> Logic for Queue<DEPTH> {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, fifo);
        self.fifo.push.valid.next = self.valid.val();
        self.fifo.push.data.next = self.symbol.val();
        StreamOut::<Symbol>::link(&mut self.pop, &mut self.fifo.pop);

        self.never_overflows.holds.next = !self.valid.val() || self.fifo.push.ready.val();
    }
}
