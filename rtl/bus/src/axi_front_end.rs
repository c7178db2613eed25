use uncore_cells::prelude::*;
use uncore_prim::StreamOutRules;

use crate::axi::{ADDRESS, AxiLite, Channel};

const SLVERR: u64 = 2;

/// Turns AXI4-Lite into one call at a time. Reads and writes that compete take turns. A write of
/// less than a word fails without a call. No output follows an input of the bus.
///
/// `write`, `address` and `data` stand from the cycle before `start` until the next call.
///
/// - Latency: `start` comes 3 cycles after an offer, and the response 1 cycle after `done`.
/// - Reset: idle. It takes nothing until `open` is high.
/// - Assumes: one `done` for each `start`, and then `result` holds until the next.
#[derive(LogicBlock, Contract, Default)]
pub struct AxiFrontEnd<const D: usize, const S: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub axi: AxiLite<D, S>,
    pub open: Signal<In, Bit>,
    pub start: Signal<Out, Bit>,
    pub write: Signal<Out, Bit>,
    pub address: Signal<Out, Bits<ADDRESS>>,
    /// That of the latest write.
    pub data: Signal<Out, Bits<D>>,
    /// The callee is between `start` and `done`.
    pub working: Signal<In, Bit>,
    pub done: Signal<In, Bit>,
    pub failed: Signal<In, Bit>,
    pub result: Signal<In, Bits<D>>,
    /// The manager has kept its offers.
    pub lawful: Signal<Out, Bit>,
    awake: Reg<Bit>,
    busy: Reg<Bit>,
    writing: Reg<Bit>,
    taking_write: Reg<Bit>,
    taking_read: Reg<Bit>,
    taken: Reg<Bit>,
    starting: Reg<Bit>,
    write_ends: Reg<Bit>,
    read_ends: Reg<Bit>,
    error: Reg<Bit>,
    place: Reg<Bits<ADDRESS>>,
    word: Reg<Bits<D>>,
    write_offered: Signal<Local, Bit>,
    chooses: Signal<Local, Bit>,
    chooses_write: Signal<Local, Bit>,
    response: Signal<Local, Bits<2>>,
    leaves: Signal<Local, Bit>,
    write_address: Channel<ADDRESS>,
    write_data: Channel<72>,
    read_address: Channel<ADDRESS>,
    response_rules: StreamOutRules<Bits<72>>,
    competed: Reg<Bit>,
    takes_only_what_is_offered: Assert,
    responds_in_kind: Assert,
    no_transfer_is_lost: Assert,
    loser_goes_next: Assert,
    read_and_write_compete: Cover,
}

impl<const D: usize, const S: usize> Logic for AxiFrontEnd<D, S> {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, awake, busy, writing, taking_write, taking_read, taken);
        reg_setup!(self, starting, write_ends, read_ends, error, place, word);
        self.awake.d.next = self.open.val();
        self.write_offered.next = self.axi.awvalid.val() && self.axi.wvalid.val();
        self.chooses.next = self.awake.q.val()
            && !self.busy.q.val()
            && (self.write_offered.val() || self.axi.arvalid.val());
        self.chooses_write.next =
            self.write_offered.val() && !(self.axi.arvalid.val() && self.writing.q.val());
        self.taking_write.d.next = self.chooses.val() && self.chooses_write.val();
        self.taking_read.d.next = self.chooses.val() && !self.chooses_write.val();
        self.leaves.next = (self.write_ends.q.val() && self.axi.bready.val())
            || (self.read_ends.q.val() && self.axi.rready.val());
        self.busy.d.next = self.chooses.val() || (self.busy.q.val() && !self.leaves.val());

        if self.taking_write.q.val() {
            self.writing.d.next = true;
            self.place.d.next = self.axi.awaddr.val();
            self.word.d.next = self.axi.wdata.val();
            self.error.d.next = !self.axi.wstrb.val().all();
        } else if self.taking_read.q.val() {
            self.writing.d.next = false;
            self.place.d.next = self.axi.araddr.val();
            self.error.d.next = false;
        } else if self.done.val() {
            self.error.d.next = self.failed.val();
        }
        self.taken.d.next = self.taking_write.q.val() || self.taking_read.q.val();
        self.starting.d.next = self.taken.q.val() && !self.error.q.val();
        self.write_ends.d.next = (self.taken.q.val() && self.error.q.val())
            || (self.done.val() && self.writing.q.val())
            || (self.write_ends.q.val() && !self.axi.bready.val());
        self.read_ends.d.next = (self.done.val() && !self.writing.q.val())
            || (self.read_ends.q.val() && !self.axi.rready.val());

        self.start.next = self.starting.q.val();
        self.write.next = self.writing.q.val();
        self.address.next = self.place.q.val();
        self.data.next = self.word.q.val();
        self.response.next = 0.into();
        if self.error.q.val() {
            self.response.next = SLVERR.into();
        }
        self.axi.awready.next = self.taking_write.q.val();
        self.axi.wready.next = self.taking_write.q.val();
        self.axi.arready.next = self.taking_read.q.val();
        self.axi.bvalid.next = self.write_ends.q.val();
        self.axi.bresp.next = self.response.val();
        self.axi.rvalid.next = self.read_ends.q.val();
        self.axi.rresp.next = self.response.val();
        self.axi.rdata.next = self.result.val();

        child_setup!(self, write_address, write_data, read_address);
        self.write_address.valid.next = self.axi.awvalid.val();
        self.write_address.ready.next = self.taking_write.q.val();
        self.write_address.payload.next = self.axi.awaddr.val();
        self.write_data.valid.next = self.axi.wvalid.val();
        self.write_data.ready.next = self.taking_write.q.val();
        self.write_data.payload.next = (bit_cast::<72, D>(self.axi.wdata.val()) << 8)
            | bit_cast::<72, S>(self.axi.wstrb.val());
        self.read_address.valid.next = self.axi.arvalid.val();
        self.read_address.ready.next = self.taking_read.q.val();
        self.read_address.payload.next = self.axi.araddr.val();
        self.lawful.next = self.write_address.steady.val()
            && self.write_data.steady.val()
            && self.read_address.steady.val();

        child_setup!(self, response_rules);
        self.response_rules.valid.next = self.write_ends.q.val() || self.read_ends.q.val();
        self.response_rules.ready.next = self.leaves.val();
        self.response_rules.data.next =
            (bit_cast::<72, D>(self.result.val()) << 8) | bit_cast::<72, 2>(self.response.val());
        self.takes_only_what_is_offered.holds.next = (!self.taking_write.q.val()
            || self.write_offered.val())
            && (!self.taking_read.q.val() || self.axi.arvalid.val());
        self.responds_in_kind.holds.next = (!self.write_ends.q.val() || self.writing.q.val())
            && !(self.read_ends.q.val() && self.writing.q.val());
        self.no_transfer_is_lost.holds.next = self.busy.q.val()
            == (self.taking_write.q.val()
                || self.taking_read.q.val()
                || self.taken.q.val()
                || self.starting.q.val()
                || self.working.val()
                || self.write_ends.q.val()
                || self.read_ends.q.val());
        reg_setup!(self, competed);
        self.read_and_write_compete.holds.next =
            self.chooses.val() && self.write_offered.val() && self.axi.arvalid.val();
        if self.chooses.val() {
            self.competed.d.next = self.write_offered.val() && self.axi.arvalid.val();
        }
        self.loser_goes_next.holds.next = !(self.chooses.val() && self.competed.q.val())
            || self.chooses_write.val() != self.writing.q.val();
    }
}
