use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, Address, Intent, Miss};
use uncore_prim::{Arbiter, StreamIn, several};

use super::header::{Header, Transfer};
use crate::protocol::Event;
use crate::{BLOCK_BITS, NODE};

const RESPONSE: usize = 0;
const REQUEST: usize = 1;
const WANT: usize = 2;
const FRESH: usize = 3;
const PARKED: usize = 4;
const TRANSFER: usize = 5;
const INSPECTION: usize = 6;
const SOURCES: usize = 7;

/// Gives the controller one job at a time, in round-robin order, and keeps the node's requester:
/// the one miss that is out on the ring.
///
/// A job starts only if there is room for the packet that it may send, so no job waits for the
/// ring. A node has at most one coherent request and one block request out, so a response never
/// waits long for that room, and the queues cannot deadlock.
///
/// - Latency: `start` comes 4 cycles after a source is ready.
/// - Reset: idle, with nothing out.
#[derive(LogicBlock, Contract, Default)]
pub struct Dispatcher {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub responses: StreamIn<Header>,
    pub requests: StreamIn<Header>,
    pub fresh: StreamIn<Miss>,
    pub parked: StreamIn<Miss>,
    pub resume: Signal<Out, Bit>,
    pub none_parked: Signal<In, Bit>,
    pub transfers: StreamIn<Transfer>,
    pub inspections: StreamIn<Address>,
    pub request_room: Signal<In, Bit>,
    pub response_room: Signal<In, Bit>,
    pub start: Signal<Out, Bit>,
    pub job: Signal<Out, Header>,
    pub miss: Signal<Out, Miss>,
    pub may_ask: Signal<Out, Bit>,
    /// The job is another node's request, or this node's own block transfer.
    pub serves: Signal<Out, Bit>,
    pub transfers_block: Signal<Out, Bit>,
    pub finish: Signal<In, Bit>,
    pub sent: Signal<In, Bit>,
    pub granted: Signal<In, Bit>,
    pub transferred: Signal<Out, Bit>,
    /// No job, and no request out.
    pub quiet: Signal<Out, Bit>,
    arbiter: Arbiter,
    wishes: Vec<Reg<Bit>>,
    choice: Vec<DataReg<Bit>>,
    busy: Reg<Bit>,
    picking: Reg<Bit>,
    loading: Reg<Bit>,
    starting: Reg<Bit>,
    header: Reg<Header>,
    current: Reg<Miss>,
    allowed: DataReg<Bit>,
    want: Reg<Miss>,
    wanted: Reg<Bit>,
    outstanding: Reg<Bit>,
    transferring: Reg<Bit>,
    ends_block: DataReg<Bit>,
    block_ended: Reg<Bit>,
    free: Signal<Local, Bit>,
    is_miss: Signal<Local, Bit>,
    continues: Signal<Local, Bit>,
    /// The miss that took the requester has had no answer.
    owed: Reg<Bit>,
    the_requester_is_kept_until_its_miss_is_answered: Assert,
    a_response_answers_a_request: Assert,
    a_miss_is_served_while_another_is_out: Cover,
}

impl Dispatcher {
    pub fn new() -> Self {
        Self {
            arbiter: Arbiter::new(SOURCES),
            wishes: several(SOURCES),
            choice: several(SOURCES),
            ..Self::default()
        }
    }
}

impl Logic for Dispatcher {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, arbiter);
        reg_setup!(self, busy, picking, loading, starting, header, current);
        data_setup!(self, allowed);
        reg_setup!(self, want, wanted, outstanding);
        reg_setup!(self, transferring, block_ended);
        data_setup!(self, ends_block);
        for i in 0..SOURCES {
            reg_setup!(self, wishes[i]);
            data_setup!(self, choice[i]);
        }
        self.free.next = !self.wanted.q.val() && !self.outstanding.q.val();
        self.resume.next = self.free.val() && !self.busy.q.val();
        self.quiet.next = self.resume.val() && !self.transferring.q.val();
        self.wishes[RESPONSE].d.next = self.responses.valid.val() && self.request_room.val();
        self.wishes[REQUEST].d.next = self.requests.valid.val() && self.response_room.val();
        self.wishes[WANT].d.next =
            self.wanted.q.val() && !self.outstanding.q.val() && self.request_room.val();
        self.wishes[FRESH].d.next = self.fresh.valid.val();
        self.wishes[PARKED].d.next =
            self.parked.valid.val() && self.free.val() && self.request_room.val();
        self.wishes[TRANSFER].d.next =
            self.transfers.valid.val() && !self.transferring.q.val() && self.request_room.val();
        self.wishes[INSPECTION].d.next = self.inspections.valid.val();
        self.arbiter.accept.next = !self.busy.q.val();
        self.picking.d.next = false;
        for i in 0..SOURCES {
            self.arbiter.request[i].next = self.wishes[i].q.val();
            if self.busy.q.val() {
                // The job in hand may yet take what a source needs.
                self.wishes[i].d.next = false;
            } else {
                self.choice[i].d.next = self.arbiter.grant[i].val();
                if self.wishes[i].q.val() {
                    self.busy.d.next = true;
                    self.picking.d.next = true;
                }
            }
        }
        if self.picking.q.val() {
            self.current.d.next = self.want.q.val();
            if self.choice[FRESH].q.val() {
                self.current.d.next = self.fresh.data.val();
            } else if self.choice[PARKED].q.val() {
                self.current.d.next = self.parked.data.val();
            }
        }
        self.loading.d.next = self.picking.q.val();

        self.responses.ready.next = self.loading.q.val() && self.choice[RESPONSE].q.val();
        self.requests.ready.next = self.loading.q.val() && self.choice[REQUEST].q.val();
        self.fresh.ready.next = self.loading.q.val() && self.choice[FRESH].q.val();
        self.parked.ready.next = self.loading.q.val() && self.choice[PARKED].q.val();
        self.transfers.ready.next = self.loading.q.val() && self.choice[TRANSFER].q.val();
        self.inspections.ready.next = self.loading.q.val() && self.choice[INSPECTION].q.val();
        self.is_miss.next = self.choice[FRESH].q.val() || self.choice[PARKED].q.val();
        self.starting.d.next = self.loading.q.val();
        if self.loading.q.val() {
            self.allowed.d.next = !self.choice[FRESH].q.val()
                || (self.free.val() && self.none_parked.val() && self.request_room.val());
            if self.choice[RESPONSE].q.val() {
                self.header.d.next = self.responses.data.val();
            } else if self.choice[REQUEST].q.val() {
                self.header.d.next = self.requests.data.val();
            } else if self.choice[TRANSFER].q.val() {
                self.transferring.d.next = true;
                self.header.d.next.address =
                    bit_cast::<ADDRESS, BLOCK_BITS>(self.transfers.data.val().offset);
                self.header.d.next.peer = self.transfers.data.val().node;
                self.header.d.next.argument = bit_cast::<NODE, 2>(self.transfers.data.val().size);
                self.header.d.next.event = Event::BlockRead;
                if self.transfers.data.val().write {
                    self.header.d.next.event = Event::BlockWrite;
                }
            } else if self.choice[INSPECTION].q.val() {
                self.header.d.next.address = self.inspections.data.val();
                self.header.d.next.event = Event::Nothing;
            } else {
                self.header.d.next.address = self.current.q.val().address;
                match self.current.q.val().intent {
                    Intent::Read => self.header.d.next.event = Event::Read,
                    Intent::Write => self.header.d.next.event = Event::Write,
                    Intent::Evict => self.header.d.next.event = Event::Evict,
                }
            }
        }
        self.start.next = self.starting.q.val();
        self.job.next = self.header.q.val();
        self.miss.next = self.current.q.val();
        self.may_ask.next = self.allowed.q.val();
        self.serves.next = self.choice[REQUEST].q.val();
        self.transfers_block.next = self.choice[TRANSFER].q.val();

        self.ends_block.d.next = self.header.q.val().event == Event::BlockDone;
        self.continues.next = self.choice[WANT].q.val()
            || (self.choice[RESPONSE].q.val() && !self.ends_block.q.val());
        self.block_ended.d.next = self.finish.val() && self.ends_block.q.val();
        self.transferred.next = self.block_ended.q.val();
        if self.block_ended.q.val() {
            self.transferring.d.next = false;
        }
        if self.free.val() {
            self.want.d.next = self.current.q.val();
        }
        if self.finish.val() {
            self.busy.d.next = false;
            if self.continues.val() || (self.is_miss.val() && self.sent.val()) {
                self.wanted.d.next =
                    (self.wanted.q.val() || self.is_miss.val()) && !self.granted.val();
                self.outstanding.d.next = self.sent.val();
            }
        }

        reg_setup!(self, owed);
        if self.finish.val() && self.is_miss.val() && self.sent.val() {
            self.owed.d.next = true;
        } else if self.finish.val() && self.continues.val() && self.granted.val() {
            self.owed.d.next = false;
        }
        self.the_requester_is_kept_until_its_miss_is_answered
            .holds
            .next = !self.owed.q.val() || !self.free.val();
        self.a_response_answers_a_request.holds.next = !(self.finish.val()
            && self.choice[RESPONSE].q.val())
            || (self.continues.val() && self.outstanding.q.val())
            || (!self.continues.val() && self.transferring.q.val());
        self.a_miss_is_served_while_another_is_out.holds.next =
            self.finish.val() && self.is_miss.val() && self.granted.val() && !self.free.val();
    }
}
