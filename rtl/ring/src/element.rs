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
    held: Reg<Symbol>,
    emptied: Reg<Bit>,
    removal_leaves_the_idle_symbol: Assert,
    removes_a_header: Cover,
}

impl Logic for Element {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, held, emptied);
        self.symbol.next = self.held.q.val();
        self.held.d.next = self.previous.val();
        if self.insert.val() {
            self.held.d.next = self.own.val();
        }
        if self.flush.val() || (self.remove.val() && !self.insert.val()) {
            self.held.d.next.header = false;
            self.held.d.next.byte = 0.into();
        }

        self.emptied.d.next = self.remove.val() && !self.insert.val();
        self.removal_leaves_the_idle_symbol.holds.next =
            !self.emptied.q.val() || !(self.symbol.val().header || self.symbol.val().byte.any());
        self.removes_a_header.holds.next = self.remove.val() && self.previous.val().header;
    }
}
