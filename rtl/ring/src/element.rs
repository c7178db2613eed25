use uncore_cells::prelude::*;

use crate::message::Symbol;

/// One stage of the ring: holds a symbol for a cycle and passes it on.
///
/// With `insert` high it takes the subscriber's symbol. Otherwise it takes its
/// predecessor's, or the idle symbol if `remove` is high. `flush` overrides them all.
///
/// - Latency: 1 cycle; it never stalls.
/// - Reset: holds the idle symbol.
#[derive(LogicBlock, Contract, Default)]
pub struct Element {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub previous: Signal<In, Symbol>,
    pub own: Signal<In, Symbol>,
    pub insert: Signal<In, Bit>,
    pub remove: Signal<In, Bit>,
    pub flush: Signal<In, Bit>,
    pub symbol: Signal<Out, Symbol>,
    held: DataReg<Symbol>,
    /// Removal clears this one bit and not all nine, since an address comparison precedes it.
    carries: Reg<Bit>,
    emptied: Reg<Bit>,
    removal_leaves_the_idle_symbol: Assert,
    removes_a_header: Cover,
}

impl Logic for Element {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, held);
        reg_setup!(self, carries, emptied);
        self.held.d.next = self.previous.val();
        if self.insert.val() {
            self.held.d.next = self.own.val();
        }
        self.carries.d.next = !self.flush.val() && (self.insert.val() || !self.remove.val());
        self.symbol.next = self.held.q.val();
        if !self.carries.q.val() {
            self.symbol.next.header = false;
            self.symbol.next.byte = 0.into();
        }

        self.emptied.d.next = self.remove.val() && !self.insert.val();
        self.removal_leaves_the_idle_symbol.holds.next =
            !self.emptied.q.val() || !(self.symbol.val().header || self.symbol.val().byte.any());
        self.removes_a_header.holds.next = self.remove.val() && self.previous.val().header;
    }
}
