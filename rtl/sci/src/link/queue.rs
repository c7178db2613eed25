use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_prim::{Fifo, StreamOut};

use super::Symbol;

/// A FIFO of symbols behind a source that cannot wait.
///
/// - Latency: 3 cycles.
/// - Reset: empty.
/// - Assumes: it is never full when a symbol comes.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Queue {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub symbol: Signal<In, Symbol>,
    pub pop: StreamOut<Symbol>,
    #[default(Fifo::new(1))]
    fifo: Fifo<Symbol>,
    never_overflows: Assume,
}

impl Queue {
    pub fn new(depth: usize) -> Self {
        Self {
            fifo: Fifo::new(depth),
            ..Self::default()
        }
    }
}

impl Logic for Queue {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, fifo);
        self.fifo.push.valid.next = self.valid.val();
        self.fifo.push.data.next = self.symbol.val();
        StreamOut::<Symbol>::link(&mut self.pop, &mut self.fifo.pop);

        self.never_overflows.holds.next = !self.valid.val() || self.fifo.push.ready.val();
    }
}
