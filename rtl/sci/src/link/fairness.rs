use uncore_cells::prelude::*;

use super::LinkShape;
use crate::NODE;

/// A node that has waited 2^5 cycles asks the others to hold back, unless it is held back itself.
/// On a ring of short packets it waits less.
const IMPATIENT: usize = 5;

/// Shares the ring: a node that cannot get a packet in stops all others until it has.
///
/// A hungry node puts the number of other nodes in its idle symbols, and each of those passes on
/// one less. A stopped node turns hungry only after a wait so long that all such nodes together
/// fill at most half of a link. So every packet gets its gap.
///
/// - Latency: 2 cycles from `hops` to `hops_out`.
/// - Reset: not hungry, and not stopped.
#[derive(LogicBlock, Contract, Default)]
pub struct Fairness {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub waiting: Signal<In, Bit>,
    pub hops: Signal<In, Bits<NODE>>,
    pub hops_out: Signal<Out, Bits<NODE>>,
    pub may_send: Signal<Out, Bit>,
    waits: Reg<Bit>,
    age: DataReg<Bits<16>>,
    impatient: DataReg<Bit>,
    hungry: Reg<Bit>,
    stopped: Reg<Bit>,
    fewer: DataReg<Bits<NODE>>,
    told: Reg<Bits<NODE>>,
    allowed: DataReg<Bit>,
    a_hungry_node_stops_the_others: Cover,
    _others: u64,
    _impatient_bit: usize,
    _overdue_bit: usize,
}

impl Fairness {
    pub fn new(shape: LinkShape) -> Self {
        Self {
            _others: shape.nodes as u64 - 1,
            _impatient_bit: clog2(shape.longest()).min(IMPATIENT),
            _overdue_bit: clog2(2 * (shape.longest() + 1) * shape.nodes),
            ..Self::default()
        }
    }
}

impl Logic for Fairness {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, waits, hungry, stopped, told);
        data_setup!(self, age, impatient, fewer, allowed);
        self.waits.d.next = self.waiting.val();
        self.age.d.next = 0.into();
        if self.waits.q.val() {
            self.age.d.next = self.age.q.val() + 1;
        }
        self.impatient.d.next = self.waits.q.val()
            && (self.impatient.q.val() || self.age.q.val().get_bit(self._impatient_bit));
        self.hungry.d.next = self.waits.q.val()
            && (self.hungry.q.val()
                || (self.impatient.q.val() && !self.stopped.q.val())
                || self.age.q.val().get_bit(self._overdue_bit));

        self.stopped.d.next = self.hops.val().any();
        self.fewer.d.next = self.hops.val() - 1;
        self.told.d.next = 0.into();
        if self.hungry.q.val() {
            self.told.d.next = self._others.into();
        } else if self.stopped.q.val() {
            self.told.d.next = self.fewer.q.val();
        }
        self.allowed.d.next = self.hungry.q.val() || !self.stopped.q.val();
        self.hops_out.next = self.told.q.val();
        self.may_send.next = self.allowed.q.val();

        self.a_hungry_node_stops_the_others.holds.next = self.hungry.q.val();
    }
}
