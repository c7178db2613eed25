mod assembler;
mod bypass_control;
mod counters;
mod head_decoder;
mod outbound;
mod receiver;
mod resolver;
mod sender;
mod server;

use uncore_cells::prelude::*;
use uncore_network::{Flit, REQUEST, RESPONSE, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut};
use uncore_t3d::Machine;

use crate::blank::Blank;
use crate::merge::Merge;
use crate::{
    BypassOrder, Cargo, Control, Fetched, Head, Identity, Letter, MemoryOp, Note, Order, Reply,
    Setting, Ticket, UNITS, Verdict,
};
use bypass_control::BypassControl;
use outbound::Outbound;
pub use receiver::Receiver;
pub use sender::Sender;
pub use server::Server;

/// A node's network interface. It sends the requests of PE 0, PE 1 and the block transfer
/// engine in turn, hands them their responses, and serves the requests of other nodes.
/// It also holds the fetch-and-increment registers and the bypass control.
///
/// Each request gets a verdict, in order. Its words are taken whether it leaves or not.
///
/// - Latency: 6 cycles from a request to its first flit, and 2 from a tail to a reply.
/// - Reset: it has no identity. `control.ready` rises when the routing table is empty.
/// - Assumes: replies and notes are taken without waiting for the network.
#[derive(LogicBlock, Contract, Default)]
pub struct NetworkInterface {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub control: StreamIn<Control>,
    pub identity: Signal<Out, Identity>,
    pub requests: [StreamIn<Head>; UNITS],
    pub words: [StreamIn<Cargo>; UNITS],
    pub verdicts: [Signal<Out, Verdict>; UNITS],
    pub replies: [StreamOut<Reply>; UNITS],
    pub memories: [StreamOut<MemoryOp>; 2],
    pub fetched: [Signal<In, Fetched>; 2],
    pub letters: [StreamOut<Letter>; 2],
    pub tickets: [Signal<In, Ticket>; 2],
    pub notes: [StreamOut<Note>; 2],
    /// From PE 0.
    pub setting: Signal<In, Setting>,
    pub bypass: Signal<Out, BypassOrder>,
    pub inject: [StreamOut<TaggedFlit>; 2],
    pub eject: [StreamIn<Flit>; 2],
    /// A packet ended here without reaching the unit that waits for it.
    pub destroyed: Signal<Out, Bit>,
    /// Some packet is being sent, received or served.
    pub moving: Signal<Out, Bit>,
    turns: Merge<Head>,
    outbound: Outbound,
    receivers: [Receiver; 2],
    server: Server,
    reports: Merge<Note>,
    bypass_control: BypassControl,
    silence: Blank<Verdict>,
    numbers: Reg<Identity>,
    verdict: Reg<Verdict>,
    /// The unit whose request the sender has.
    sending: Reg<Bits<2>>,
    reply: Signal<Local, Reply>,
    unit: Signal<Local, Bits<2>>,
}

impl NetworkInterface {
    pub fn new(machine: &Machine) -> Self {
        Self {
            turns: Merge::new(UNITS),
            outbound: Outbound::new(machine),
            receivers: [REQUEST, RESPONSE].map(Receiver::new),
            reports: Merge::new(2),
            ..Self::default()
        }
    }
}

impl Logic for NetworkInterface {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, turns, outbound, server, reports, bypass_control);
        reg_setup!(self, numbers, verdict, sending);
        self.control.ready.next = self.outbound.ready.val();
        self.outbound.obeys.next = self.control.valid.val() && self.outbound.ready.val();
        self.outbound.control.next = self.control.data.val();
        if self.control.valid.val() && self.control.data.val().order == Order::Identify {
            self.numbers.d.next = self.control.data.val().identity;
        }
        self.identity.next = self.numbers.q.val();
        self.outbound.identity.next = self.numbers.q.val();
        self.bypass_control.setting.next = self.setting.val();
        self.bypass.next = self.bypass_control.order.val();

        self.outbound.heads[0].valid.next = self.turns.merged.valid.val();
        self.outbound.heads[0].data.next = self.turns.merged.data.val();
        self.outbound.heads[0].data.next.source = self.numbers.q.val().node;
        self.turns.merged.ready.next = self.outbound.heads[0].ready.val();
        self.verdict.d.next.accepted = false;
        self.verdict.d.next.refused = false;
        if self.outbound.heads[0].ready.val() {
            self.sending.d.next = self.turns.merged.data.val().unit;
            self.verdict.d.next.accepted = !self.outbound.refused[0].val();
            self.verdict.d.next.refused = self.outbound.refused[0].val();
            self.verdict.d.next.ticket = self.turns.merged.data.val().ticket;
        }

        self.reply.next.kind = self.receivers[1].steps.data.val().kind;
        self.reply.next.ticket = self.receivers[1].steps.data.val().ticket;
        self.reply.next.failed = self.receivers[1].steps.data.val().failed;
        self.reply.next.last = self.receivers[1].last.val();
        self.reply.next.word = self.receivers[1].word.val();
        self.unit.next = self.receivers[1].steps.data.val().unit;
        self.receivers[1].admits.next = true;
        self.receivers[1].steps.ready.next = true;
        self.outbound.words[0].valid.next = false;
        self.outbound.words[0].data.next = self.words[0].data.val();
        for u in 0..UNITS {
            StreamIn::<Head>::link(&mut self.requests[u], &mut self.turns.inputs[u]);
            self.words[u].ready.next = false;
            self.verdicts[u].next = self.verdict.q.val();
            if self.sending.q.val().index() == u {
                self.outbound.words[0].valid.next = self.words[u].valid.val();
                self.outbound.words[0].data.next = self.words[u].data.val();
                self.words[u].ready.next = self.outbound.words[0].ready.val();
            } else {
                self.verdicts[u].next = self.silence.value.val();
            }
            self.replies[u].valid.next = false;
            self.replies[u].data.next = self.reply.val();
            if self.unit.val().index() == u {
                self.replies[u].valid.next = self.receivers[1].steps.valid.val();
                self.receivers[1].steps.ready.next = self.replies[u].ready.val();
            }
        }

        StreamOut::<Head>::join(&mut self.receivers[0].steps, &mut self.server.steps);
        self.server.index.next = self.receivers[0].index.val();
        self.receivers[0].admits.next = self.server.admits.val();
        self.server.begins.next = self.receivers[0].begins.val();
        self.server.head.next = self.receivers[0].head.val();
        self.server.stepping.next = self.receivers[0].stepping.val();
        self.outbound.released.next = self.server.released.val();
        self.server.word.next = self.receivers[0].word.val();
        StreamOut::<Head>::join(&mut self.server.responses, &mut self.outbound.heads[1]);
        StreamOut::<Cargo>::join(&mut self.server.words, &mut self.outbound.words[1]);
        for i in 0..2 {
            child_setup!(self, receivers[i]);
            self.receivers[i].identity.next = self.numbers.q.val();
            StreamOut::<TaggedFlit>::link(&mut self.inject[i], &mut self.outbound.flits[i]);
            StreamIn::<Flit>::link(&mut self.eject[i], &mut self.receivers[i].flits);
            StreamOut::<Note>::join(&mut self.receivers[i].notes, &mut self.reports.inputs[i]);
            StreamOut::<MemoryOp>::link(&mut self.memories[i], &mut self.server.memories[i]);
            StreamOut::<Letter>::link(&mut self.letters[i], &mut self.server.letters[i]);
            self.server.fetched[i].next = self.fetched[i].val();
            self.server.tickets[i].next = self.tickets[i].val();
            self.notes[i].valid.next = self.reports.merged.valid.val()
                && self.reports.merged.data.val().head.pe == (i == 1);
            self.notes[i].data.next = self.reports.merged.data.val();
        }
        self.reports.merged.ready.next = (self.notes[0].valid.val() && self.notes[0].ready.val())
            || (self.notes[1].valid.val() && self.notes[1].ready.val());

        self.destroyed.next = self.reports.merged.valid.val()
            || (self.outbound.heads[1].ready.val() && self.outbound.refused[1].val());
        self.moving.next = self.outbound.busy.val()
            || self.receivers[0].busy.val()
            || self.receivers[1].busy.val()
            || self.reports.merged.valid.val();
    }
}
