//! A node's interface to the SCI ring.

mod admission;
mod batches;
mod checker;
mod crc;
mod echoer;
mod fairness;
mod header_rules;
mod inbox;
mod outbox;
mod packet_ram;
mod place;
mod pump;
mod queue;
mod sealer;
mod shape;
mod slot;
mod stamper;
mod station;
mod stripper;
mod symbol;
mod user_rules;
mod watcher;

use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

pub use self::admission::Admission;
use self::checker::Checker;
use self::fairness::Fairness;
pub use self::inbox::Inbox;
pub use self::outbox::Outbox;
pub use self::shape::LinkShape;
pub use self::station::Station;
pub use self::symbol::{
    BUSY, DATA_BYTES, ECHO, HEADER_SYMBOLS, HOPS, SEQUENCE, SIZE, SLOT, Symbol,
};
use crate::NODE;

/// A node's place on an SCI ring. It delivers every packet exactly once, in any order.
///
/// To send, wait for room and then give the header and the data, with the flag high on all but
/// the last symbol. Gaps are allowed. `send_response` is read beside the first symbol. The link
/// adds the CRC and the command's top 6 bits. Received packets come out in the same form.
///
/// - Latency: a symbol for another node passes in 4 cycles, unless the link is in use.
/// - Reset: all nodes together. `ready` rises after a cycle for each slot of each node, or up
///   to twice that.
/// - Assumes: a packet's target is on the ring, its source is `id`, and its length fits its size.
///   All links of a ring have the same shape, and nothing arrives before `ready`.
#[derive(LogicBlock, Contract, Default)]
pub struct Link {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub id: Signal<In, Bits<NODE>>,
    pub link_in: Signal<In, Symbol>,
    pub link_out: Signal<Out, Symbol>,
    pub request_room: Signal<Out, Bit>,
    pub response_room: Signal<Out, Bit>,
    pub send_valid: Signal<In, Bit>,
    pub send_response: Signal<In, Bit>,
    pub send: Signal<In, Symbol>,
    pub requests: StreamOut<Symbol>,
    pub responses: StreamOut<Symbol>,
    station: Station,
    checker: Checker,
    admission: Admission,
    inboxes: Vec<Inbox>,
    outbox: Outbox,
    fairness: Fairness,
    receipt: Reg<symbol::Receipt>,
}

impl Link {
    pub fn new(shape: LinkShape) -> Self {
        Self {
            station: Station::new(shape),
            admission: Admission::new(shape),
            inboxes: (0..2).map(|_| Inbox::new(shape)).collect(),
            outbox: Outbox::new(shape),
            fairness: Fairness::new(shape),
            ..Self::default()
        }
    }
}

impl Logic for Link {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, station, checker, admission, outbox, fairness);
        reg_setup!(self, receipt);
        self.ready.next = self.outbox.ready.val() && self.admission.ready.val();
        self.station.id.next = self.id.val();
        self.station.link_in.next = self.link_in.val();
        self.checker.taken.next = self.station.taken.val();

        self.admission.parsed.next = self.checker.parsed.val();
        self.admission.command.next = self.checker.command.val();
        self.admission.source.next = self.checker.source.val();
        self.admission.sound.next = self.checker.sound.val();
        for class in 0..2 {
            child_setup!(self, inboxes[class]);
            self.inboxes[class].body.next = self.checker.body.val();
            self.inboxes[class].accept.next = self.admission.accept[class].val();
            self.admission.stored[class].next = self.inboxes[class].stored.val();
        }
        StreamOut::<Symbol>::link(&mut self.requests, &mut self.inboxes[0].pop);
        StreamOut::<Symbol>::link(&mut self.responses, &mut self.inboxes[1].pop);
        self.station.answer.next = self.admission.answer.val();
        self.station.busy.next = self.admission.busy.val();
        self.station.command.next = self.checker.command.val();
        self.station.source.next = self.checker.source.val();

        self.receipt.d.next = self.checker.receipt.val();
        self.outbox.receipt.next = self.receipt.q.val();
        self.outbox.valid.next = self.send_valid.val();
        self.outbox.response.next = self.send_response.val();
        self.outbox.symbol.next = self.send.val();
        self.request_room.next = self.outbox.room[0].val();
        self.response_room.next = self.outbox.room[1].val();

        StreamOut::<Symbol>::join(&mut self.outbox.pop, &mut self.station.own);
        self.fairness.waiting.next = self.outbox.pop.valid.val() && !self.station.own.ready.val();
        self.fairness.hops.next = self.station.hops_in.val();
        self.station.may_send.next = self.fairness.may_send.val();
        self.station.hops_out.next = self.fairness.hops_out.val();
        self.link_out.next = self.station.link_out.val();
    }
}
