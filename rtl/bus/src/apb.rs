//! APB4, without `pprot`.

use uncore_cells::prelude::*;

pub const ADDRESS: usize = 20;

/// A completer's end of the bus.
#[derive(LogicInterface, Default)]
pub struct Apb {
    pub psel: Signal<In, Bit>,
    pub penable: Signal<In, Bit>,
    pub pwrite: Signal<In, Bit>,
    pub paddr: Signal<In, Bits<ADDRESS>>,
    pub pwdata: Signal<In, Bits<32>>,
    pub pstrb: Signal<In, Bits<4>>,
    pub pready: Signal<Out, Bit>,
    pub prdata: Signal<Out, Bits<32>>,
    pub pslverr: Signal<Out, Bit>,
}

/// What a requester holds from a transfer's setup to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Transfer {
    pub write: Bit,
    pub address: Bits<ADDRESS>,
    pub data: Bits<32>,
    pub strobes: Bits<4>,
}

/// Assumes the requester's half of APB, and asserts the completer's.
#[derive(LogicBlock, Contract, Default)]
pub struct ApbRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub select: Signal<In, Bit>,
    pub enable: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    pub transfer: Signal<In, Transfer>,
    open: Reg<Bit>,
    set_up: DataReg<Transfer>,
    access_follows_one_cycle_of_setup: Assume,
    transfer_holds_until_it_ends: Assume,
    is_ready_only_in_an_access: Assert,
}

impl Logic for ApbRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, open);
        data_setup!(self, set_up);
        self.open.d.next = self.select.val() && !self.ready.val();
        self.set_up.d.next = self.transfer.val();
        self.access_follows_one_cycle_of_setup.holds.next =
            (self.select.val() && self.enable.val()) == self.open.q.val();
        // A read's data lines are free.
        self.transfer_holds_until_it_ends.holds.next = !self.open.q.val()
            || self.transfer.val() == self.set_up.q.val()
            || (!self.transfer.val().write
                && !self.set_up.q.val().write
                && self.transfer.val().address == self.set_up.q.val().address);
        self.is_ready_only_in_an_access.holds.next = !self.ready.val() || self.open.q.val();
    }
}
