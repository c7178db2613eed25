use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use super::admission::RETURNED;
use super::local_path::LocalPath;
use crate::{Cargo, Fetched, Head, Kind, MemoryOp, Reply, Snoop, Verdict};

/// What has become of the processor's requests, for one cycle.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct News {
    pub accepted: Bit,
    pub refused: Bit,
    /// The reply is to a posted write, or to a prefetch.
    pub acknowledged: Bit,
    pub prefetched: Bit,
    /// The reply is to the access in hand. It sends that message back, or is any other.
    pub returned: Bit,
    pub awaited: Bit,
}

/// Steers the processor's requests to its own memory or to the network, and joins the
/// verdicts and the replies from both. The memory's replies cannot wait, so they go first.
///
/// - Latency: none for requests, and 1 cycle to `news` and `reply`.
/// - Reset: idle.
/// - Assumes: `local` holds until the request's words have been taken.
#[derive(LogicBlock, Contract, Default)]
pub struct Junction {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub local: Signal<In, Bit>,
    pub offers: Signal<In, Bit>,
    /// Offers the block after the head's to the read-ahead stage.
    pub ahead: Signal<In, Bit>,
    pub head: Signal<In, Head>,
    pub taken: Signal<Out, Bit>,
    pub fenced: Signal<In, Bit>,
    pub words: StreamIn<Cargo>,
    pub news: Signal<Out, News>,
    pub reply: Signal<Out, Reply>,
    /// The PE's own memory owes a reply.
    pub owes: Signal<Out, Bit>,
    pub remote_requests: StreamOut<Head>,
    pub remote_words: StreamOut<Cargo>,
    pub remote_verdict: Signal<In, Verdict>,
    pub remote_replies: StreamIn<Reply>,
    pub memory: StreamOut<MemoryOp>,
    pub fetched: Signal<In, Fetched>,
    pub snoop: Signal<In, Snoop>,
    path: LocalPath,
    latest: Reg<News>,
    latest_reply: DataReg<Reply>,
    arrives: Signal<Local, Bit>,
    arrival: Signal<Local, Reply>,
    comes_back: Signal<Local, Bit>,
    remote_reply_waits_for_a_local_one: Cover,
}

impl Logic for Junction {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, path);
        reg_setup!(self, latest);
        data_setup!(self, latest_reply);
        self.path.requests.valid.next = self.ahead.val() || (self.offers.val() && self.local.val());
        self.path.requests.data.next = self.head.val();
        self.path.words.valid.next = self.words.valid.val();
        self.path.words.data.next = self.words.data.val();
        self.remote_requests.valid.next = self.offers.val() && !self.local.val();
        self.remote_requests.data.next = self.head.val();
        self.remote_words.valid.next = self.words.valid.val() && !self.local.val();
        self.remote_words.data.next = self.words.data.val();
        self.taken.next = self.remote_requests.ready.val()
            || (self.local.val() && self.path.requests.ready.val());
        self.words.ready.next = self.path.words.ready.val() || self.remote_words.ready.val();

        self.remote_replies.ready.next = !self.path.replies.val();
        self.arrives.next = self.path.replies.val() || self.remote_replies.valid.val();
        self.arrival.next = self.remote_replies.data.val();
        if self.path.replies.val() {
            self.arrival.next = self.path.reply.val();
        }
        self.comes_back.next = self.remote_replies.data.val().kind == Kind::Message
            && self.remote_replies.data.val().ticket.get_bit(RETURNED)
            && !self.path.replies.val();
        self.latest_reply.d.next = self.arrival.val();
        self.latest.d.next.accepted = self.remote_verdict.val().accepted
            || (self.offers.val() && self.local.val() && self.path.requests.ready.val());
        self.latest.d.next.refused = self.remote_verdict.val().refused;
        self.latest.d.next.acknowledged =
            self.arrives.val() && self.arrival.val().kind == Kind::Write;
        self.latest.d.next.prefetched =
            self.arrives.val() && self.arrival.val().kind == Kind::Prefetch;
        self.latest.d.next.returned = self.remote_replies.valid.val() && self.comes_back.val();
        self.latest.d.next.awaited = self.arrives.val()
            && !self.comes_back.val()
            && self.arrival.val().kind != Kind::Write
            && self.arrival.val().kind != Kind::Prefetch;
        self.news.next = self.latest.q.val();
        self.reply.next = self.latest_reply.q.val();

        self.owes.next = self.path.owes.val();
        self.path.ahead.next = self.ahead.val();
        self.path.fenced.next = self.fenced.val();
        self.path.fetched.next = self.fetched.val();
        self.path.snoop.next = self.snoop.val();
        StreamOut::<MemoryOp>::link(&mut self.memory, &mut self.path.memory);

        self.remote_reply_waits_for_a_local_one.holds.next =
            self.path.replies.val() && self.remote_replies.valid.val();
    }
}
