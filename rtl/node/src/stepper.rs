use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use crate::{ADDRESS_BITS, Head};

/// Repeats a head once for each word that it accesses, with that word's address.
///
/// It rests for a cycle between steps, which gives a memory time to follow `index`.
///
/// - Latency: 1 cycle.
/// - Reset: empty. `index` is 0 whenever it is empty.
#[derive(LogicBlock, Contract, Default)]
pub struct Stepper {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub heads: StreamIn<Head>,
    pub steps: StreamOut<Head>,
    pub index: Signal<Out, Bits<2>>,
    pub last: Signal<Out, Bit>,
    head: DataReg<Head>,
    busy: Reg<Bit>,
    shown: Reg<Bit>,
    count: Reg<Bits<2>>,
    is_last: DataReg<Bit>,
    following: Signal<Local, Bits<ADDRESS_BITS>>,
    stays_within_the_access: Assert,
}

impl Logic for Stepper {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, busy, shown, count);
        data_setup!(self, head, is_last);
        self.heads.ready.next = !self.busy.q.val();
        self.steps.valid.next = self.shown.q.val();
        self.steps.data.next = self.head.q.val();
        self.index.next = self.count.q.val();
        self.last.next = self.is_last.q.val();

        self.following.next = self.head.q.val().address + 1;
        if self.head.q.val().wraps {
            self.following.next =
                ((self.head.q.val().address >> 2) << 2) | (self.following.val() & 3);
        }
        if !self.busy.q.val() {
            self.head.d.next = self.heads.data.val();
            self.is_last.d.next = !self.heads.data.val().extra.any();
            self.busy.d.next = self.heads.valid.val();
            self.shown.d.next = self.heads.valid.val();
        } else if !self.shown.q.val() {
            self.head.d.next.address = self.following.val();
            self.is_last.d.next = self.count.q.val() == self.head.q.val().extra;
            self.shown.d.next = true;
        } else if self.steps.ready.val() {
            self.shown.d.next = false;
            self.count.d.next = self.count.q.val() + 1;
            if self.is_last.q.val() {
                self.busy.d.next = false;
                self.count.d.next = 0.into();
            }
        }

        self.stays_within_the_access.holds.next =
            !self.shown.q.val() || self.count.q.val() <= self.head.q.val().extra;
    }
}
