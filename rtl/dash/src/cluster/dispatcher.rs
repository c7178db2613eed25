use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_coherence::{Address, Intent, Miss, OFFSET};
use uncore_prim::StreamIn;

use crate::header::{Header, Number};
use crate::protocol::Event;
use crate::{CLUSTER, LINE, LINE_BITS};

const REPLY: usize = 0;
const INSPECTION: usize = 1;
const RETRY: usize = 2;
const PARKED: usize = 3;
const REQUEST: usize = 4;
const FRESH: usize = 5;
const SOURCES: usize = 6;

/// Gives the controller one job at a time.
///
/// A reply comes first and needs no room, so the reply mesh always drains. Any other job starts
/// only if there is room for a parcel, so no job waits for a mesh to take something. Requests
/// and fresh misses alternate, and the other sources run dry unless those two are served.
///
/// - Latency: `start` follows a fresh miss by 1 cycle, and a bid by 2.
/// - Reset: idle.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Dispatcher {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Number>,
    pub reply_bids: Signal<In, Bit>,
    pub replies: StreamIn<Header>,
    pub request_bids: Signal<In, Bit>,
    pub requests: StreamIn<Header>,
    pub inspections: StreamIn<Address>,
    pub fresh: StreamIn<Miss>,
    pub parked: StreamIn<Miss>,
    pub resume: Signal<Out, Bit>,
    pub none_parked: Signal<In, Bit>,
    pub wanted: Signal<In, Header>,
    pub retries: Signal<In, Bit>,
    pub free: Signal<In, Bit>,
    pub room: Signal<In, Bit>,
    pub start: Signal<Out, Bit>,
    pub job: Signal<Out, Header>,
    /// The miss that the job may answer. Its address is the job's, and is not set here.
    pub miss: Signal<Out, Miss>,
    pub may_ask: Signal<Out, Bit>,
    pub finish: Signal<In, Bit>,
    /// One-hot. With no bids it rests on the fresh misses, whose latency matters most.
    #[default(Reg::new(bits(1 << FRESH)))]
    choice: Reg<Bits<SOURCES>>,
    taken: Reg<Bits<SOURCES>>,
    fresh_first: Reg<Bit>,
    #[default(Reg::new(true))]
    idle: Reg<Bit>,
    starting: Reg<Bit>,
    header: DataReg<Header>,
    current: DataReg<Miss>,
    /// The miss that has the cluster's request.
    holder: Reg<Miss>,
    allowed: DataReg<Bit>,
    bids: Signal<Local, Bits<SOURCES>>,
    offers: Signal<Local, Bits<SOURCES>>,
    picked: Signal<Local, Miss>,
    address: Signal<Local, Address>,
    chosen: Signal<Local, Header>,
    one_source_is_chosen: Assert,
    a_job_starts_with_what_it_takes: Assert,
}

impl Logic for Dispatcher {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, choice, taken, fresh_first, idle, starting, holder);
        data_setup!(self, header, current, allowed);
        self.resume.next = self.free.val() && self.idle.q.val();
        self.start.next = self.starting.q.val();
        self.job.next = self.header.q.val();
        self.miss.next = self.current.q.val();
        self.may_ask.next = self.allowed.q.val();
        self.replies.ready.next = self.taken.q.val().get_bit(REPLY);
        self.inspections.ready.next = self.taken.q.val().get_bit(INSPECTION);
        self.parked.ready.next = self.taken.q.val().get_bit(PARKED);
        self.requests.ready.next = self.taken.q.val().get_bit(REQUEST);
        self.fresh.ready.next = self.taken.q.val().get_bit(FRESH);

        self.offers.next = bits::<SOURCES>(0)
            .replace_bit(INSPECTION, self.inspections.valid.val())
            .replace_bit(RETRY, self.retries.val())
            .replace_bit(PARKED, self.parked.valid.val());
        self.bids.next = (self.offers.val())
            .replace_bit(REPLY, self.reply_bids.val())
            .replace_bit(
                REQUEST,
                self.request_bids.val() && !(self.fresh_first.q.val() && self.fresh.valid.val()),
            )
            .replace_bit(FRESH, true);
        self.choice.d.next = self.bids.val()
            & !((self.bids.val() << 1)
                | (self.bids.val() << 2)
                | (self.bids.val() << 3)
                | (self.bids.val() << 4)
                | (self.bids.val() << 5));
        if self.requests.ready.val() || self.fresh.ready.val() {
            self.fresh_first.d.next = self.requests.ready.val();
        }

        self.offers.next = (self.offers.val())
            .replace_bit(REQUEST, self.requests.valid.val())
            .replace_bit(FRESH, self.fresh.valid.val());
        if !self.room.val() {
            self.offers.next = 0.into();
        }
        self.offers.next = self
            .offers
            .val()
            .replace_bit(REPLY, self.replies.valid.val())
            & self.choice.q.val();
        self.taken.d.next = 0.into();
        if self.idle.q.val() {
            self.taken.d.next = self.offers.val();
        }
        self.starting.d.next = self.idle.q.val() && self.offers.val().any();
        self.idle.d.next = self.finish.val() || (self.idle.q.val() && !self.offers.val().any());

        self.picked.next = self.holder.q.val();
        self.address.next = self.inspections.data.val();
        if self.choice.q.val().get_bit(FRESH) {
            self.picked.next = self.fresh.data.val();
            self.address.next = self.fresh.data.val().address;
        } else if self.choice.q.val().get_bit(PARKED) {
            self.picked.next = self.parked.data.val();
            self.address.next = self.parked.data.val().address;
        }
        self.picked.next.address = 0.into();
        self.chosen.next.word = self.address.val().get_bits::<LINE_BITS>(0);
        self.chosen.next.line = self.address.val().get_bits::<LINE>(LINE_BITS);
        self.chosen.next.home = self.address.val().get_bits::<CLUSTER>(OFFSET);
        self.chosen.next.argument = self.id.val();
        self.chosen.next.repeated = false;
        match self.picked.val().intent {
            Intent::Read => self.chosen.next.event = Event::Read,
            Intent::Write => self.chosen.next.event = Event::Write,
            Intent::Evict => self.chosen.next.event = Event::Evict,
        }
        if self.choice.q.val().get_bit(REPLY) {
            self.chosen.next = self.replies.data.val();
        } else if self.choice.q.val().get_bit(REQUEST) {
            self.chosen.next = self.requests.data.val();
        } else if self.choice.q.val().get_bit(RETRY) {
            self.chosen.next = self.wanted.val();
        } else if self.choice.q.val().get_bit(INSPECTION) {
            self.chosen.next.event = Event::Nothing;
        }
        // The job follows the choice until one starts, which keeps `valid` off the enables.
        if self.idle.q.val() {
            self.header.d.next = self.chosen.val();
            self.current.d.next = self.picked.val();
            self.allowed.d.next = self.choice.q.val().get_bit(RETRY)
                || self.choice.q.val().get_bit(PARKED)
                || (self.choice.q.val().get_bit(FRESH)
                    && self.free.val()
                    && self.none_parked.val());
        }
        if self.starting.q.val() && self.allowed.q.val() {
            self.holder.d.next = self.current.q.val();
        }

        self.one_source_is_chosen.holds.next =
            self.choice.q.val().any() && !(self.choice.q.val() & (self.choice.q.val() - 1)).any();
        self.a_job_starts_with_what_it_takes.holds.next = self.starting.q.val()
            == self.taken.q.val().any()
            && !(self.starting.q.val() && self.idle.q.val());
    }
}
