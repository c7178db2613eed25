use uncore_cells::prelude::*;

use crate::header::{Number, Set};

/// The lowest bit of each group of four.
const LOWEST: u64 = 0x1111;

/// Counts a set's members.
///
/// - Latency: 2 cycles.
/// - Assumes: there are at most 15.
#[derive(LogicBlock, Contract, Default)]
pub struct Headcount {
    pub clock: Signal<In, Clock>,
    pub set: Signal<In, Set>,
    pub count: Signal<Out, Number>,
    low: DataReg<Number>,
    high: DataReg<Number>,
    total: DataReg<Number>,
    /// Whether each bit and the next have one member, or two.
    one: Signal<Local, Set>,
    two: Signal<Local, Set>,
    /// Each group of four, replaced by its count.
    groups: Signal<Local, Set>,
}

impl Logic for Headcount {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, low, high, total);
        self.one.next = self.set.val() ^ (self.set.val() >> 1);
        self.two.next = self.set.val() & (self.set.val() >> 1);
        self.groups.next = ((self.one.val() ^ (self.one.val() >> 2)) & LOWEST)
            | (((self.two.val()
                ^ (self.two.val() >> 2)
                ^ (self.one.val() & (self.one.val() >> 2)))
                & LOWEST)
                << 1)
            | ((self.two.val() & (self.two.val() >> 2) & LOWEST) << 2);
        self.low.d.next = self.groups.val().get_bits::<4>(0) + self.groups.val().get_bits::<4>(4);
        self.high.d.next = self.groups.val().get_bits::<4>(8) + self.groups.val().get_bits::<4>(12);
        self.total.d.next = self.low.q.val() + self.high.q.val();
        self.count.next = self.total.q.val();
    }
}
