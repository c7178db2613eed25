use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use super::local_path::LocalPath;
use crate::{Cargo, Fetched, Head, MemoryOp, Reply, Snoop, Verdict};

/// Steers the processor's requests to its own memory or to the network, and joins the
/// verdicts and the replies from both. The memory's replies cannot wait, so they go first.
///
/// - Latency: none. The PE's own memory accepts a request 1 cycle after taking it.
/// - Reset: idle.
/// - Assumes: `local` holds until the request's words have been taken.
#[derive(LogicBlock, Contract, Default)]
pub struct Junction {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub local: Signal<In, Bit>,
    pub ahead: Signal<In, Bit>,
    pub fenced: Signal<In, Bit>,
    pub requests: StreamIn<Head>,
    pub words: StreamIn<Cargo>,
    pub verdict: Signal<Out, Verdict>,
    pub replies: Signal<Out, Bit>,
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
    accepted: Reg<Bit>,
    remote_reply_waits_for_a_local_one: Cover,
}

impl Logic for Junction {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, path);
        reg_setup!(self, accepted);
        self.path.requests.valid.next = self.requests.valid.val() && self.local.val();
        self.path.requests.data.next = self.requests.data.val();
        self.path.words.valid.next = self.words.valid.val() && self.local.val();
        self.path.words.data.next = self.words.data.val();
        self.remote_requests.valid.next = self.requests.valid.val() && !self.local.val();
        self.remote_requests.data.next = self.requests.data.val();
        self.remote_words.valid.next = self.words.valid.val() && !self.local.val();
        self.remote_words.data.next = self.words.data.val();
        self.requests.ready.next = self.remote_requests.ready.val();
        if self.local.val() {
            self.requests.ready.next = self.path.requests.ready.val();
        }
        self.words.ready.next = self.path.words.ready.val() || self.remote_words.ready.val();

        self.accepted.d.next =
            self.path.requests.valid.val() && self.path.requests.ready.val() && !self.ahead.val();
        self.verdict.next = self.remote_verdict.val();
        self.verdict.next.accepted = self.remote_verdict.val().accepted || self.accepted.q.val();
        self.remote_replies.ready.next = !self.path.replies.val();
        self.replies.next = self.path.replies.val() || self.remote_replies.valid.val();
        self.reply.next = self.remote_replies.data.val();
        if self.path.replies.val() {
            self.reply.next = self.path.reply.val();
        }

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
