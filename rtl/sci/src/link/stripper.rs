use uncore_cells::prelude::*;

use super::symbol::{HOPS, Stage, Symbol};
use crate::NODE;

/// Sorts what arrives into packets for this node, packets to pass on, and idle symbols.
///
/// Every node takes whatever bears its number, damaged or not. So the packets that nobody takes
/// are those for no node of the ring, and node 1, the scrubber, removes them.
///
/// The symbol after a packet counts as idle whatever its flag. So no damage can make the pump,
/// which adds an idle to each packet, send more than it receives.
///
/// - Latency: 2 cycles.
/// - Reset: between packets.
#[derive(LogicBlock, Contract, Default)]
pub struct Stripper {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Bits<NODE>>,
    pub arriving: Signal<In, Symbol>,
    pub taken: Signal<Out, Stage>,
    pub passing: Signal<Out, Stage>,
    /// The count in the latest idle symbol.
    pub hops: Signal<Out, Bits<NODE>>,
    symbol: Reg<Symbol>,
    mine: DataReg<Bit>,
    foreign: DataReg<Bit>,
    absent: DataReg<Bit>,
    scrubs: DataReg<Bit>,
    earlier: Reg<Symbol>,
    opens: DataReg<Bit>,
    takes: Reg<Bit>,
    passes: Reg<Bit>,
    count: Reg<Bits<NODE>>,
    target: Signal<Local, Bits<NODE>>,
    stray: Signal<Local, Bit>,
    for_me: Signal<Local, Bit>,
    no_symbol_is_both_taken_and_passed: Assert,
    a_stray_packet_is_scrubbed: Cover,
    _nodes: usize,
}

impl Stripper {
    pub fn new(nodes: usize) -> Self {
        Self {
            _nodes: nodes,
            ..Self::default()
        }
    }
}

impl Logic for Stripper {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, symbol, earlier);
        data_setup!(self, mine, foreign, absent, scrubs);
        reg_setup!(self, takes, passes, count);
        data_setup!(self, opens);
        self.target.next = self.arriving.val().data.get_bits::<NODE>(0);
        self.symbol.d.next = self.arriving.val();
        if self.earlier.q.val().flag && !self.symbol.q.val().flag {
            self.symbol.d.next.flag = false;
        }
        self.mine.d.next = self.target.val() == self.id.val();
        self.foreign.d.next = self.arriving.val().data.get_bits::<10>(NODE).any();
        self.absent.d.next = true;
        for i in 1..(self._nodes + 1) {
            if self.target.val().index() == i {
                self.absent.d.next = false;
            }
        }
        self.scrubs.d.next = self.id.val() == 1;

        self.earlier.d.next = self.symbol.q.val();
        self.stray.next = self.scrubs.q.val() && (self.foreign.q.val() || self.absent.q.val());
        self.for_me.next = self.mine.q.val() && !self.foreign.q.val();
        self.opens.d.next = !self.earlier.q.val().flag;
        if !self.earlier.q.val().flag {
            self.takes.d.next = self.symbol.q.val().flag && self.for_me.val();
            self.passes.d.next =
                self.symbol.q.val().flag && !self.for_me.val() && !self.stray.val();
            if !self.symbol.q.val().flag {
                self.count.d.next = bit_cast::<NODE, 16>(self.symbol.q.val().data >> HOPS);
            }
        }
        self.taken.next.data = self.earlier.q.val().data;
        self.taken.next.flag = self.earlier.q.val().flag;
        self.taken.next.first = self.takes.q.val() && self.opens.q.val();
        self.taken.next.valid = self.takes.q.val();
        self.passing.next.data = self.earlier.q.val().data;
        self.passing.next.flag = self.earlier.q.val().flag;
        self.passing.next.first = self.passes.q.val() && self.opens.q.val();
        self.passing.next.valid = self.passes.q.val();
        self.hops.next = self.count.q.val();

        self.no_symbol_is_both_taken_and_passed.holds.next =
            !(self.takes.q.val() && self.passes.q.val());
        self.a_stray_packet_is_scrubbed.holds.next =
            !self.earlier.q.val().flag && self.symbol.q.val().flag && self.stray.val();
    }
}
