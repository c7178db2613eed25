mod admission;
mod annex;
mod cache;
mod front_end;
mod interpreter;
mod junction;
mod local_path;
mod memory_hub;
mod message_queue;
pub mod port;
mod prefetch_queue;
mod read_ahead;
mod sequencer;
mod status;
mod sweep;
mod write_buffer;
mod write_counter;

use uncore_cells::prelude::*;
use uncore_memory::{MemoryReply, MemoryRequest};
use uncore_prim::{StreamIn, StreamOut};

use crate::{
    ADDRESS_BITS, Access, Answer, BltSetting, BltState, Cargo, Fetched, Head, Identity, Kind,
    Letter, MemoryMap, MemoryOp, Note, Op, ProcessorPort, Recall, Register, Reply, Ticket, Verdict,
};
use cache::Cache;
use front_end::FrontEnd;
use junction::Junction;
use memory_hub::MemoryHub;
use message_queue::MessageQueue;
use prefetch_queue::PrefetchQueue;
use sequencer::{Phase, Sequencer};
use status::Status;
use write_counter::WriteCounter;

/// A PE's support circuitry: all that lies between its processor, its memory, the network
/// interface and the block transfer engine.
///
/// It does one access at a time. Writes and prefetches are posted. Replies, letters and notes
/// never wait for anything but memory.
///
/// - Latency: 4 cycles for a read that hits the cache, and 2 to a remote request.
/// - Reset: `processor.ready` rises when the annex and the cache have been cleared.
/// - Assumes: `requests.ready` and `words.ready` rise only for what is on offer.
#[derive(LogicBlock, Contract, Default)]
pub struct Support {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Which of the node's PEs this is.
    pub pe: Signal<In, Bit>,
    pub identity: Signal<In, Identity>,
    /// The identity is changing, so the cache's tags will name other PEs.
    pub renamed: Signal<In, Bit>,
    pub recall: Signal<In, Recall>,
    pub processor: ProcessorPort,
    pub requests: StreamOut<Head>,
    pub words: StreamOut<Cargo>,
    pub verdict: Signal<In, Verdict>,
    pub replies: StreamIn<Reply>,
    pub letters: StreamIn<Letter>,
    pub ticket: Signal<Out, Ticket>,
    pub notes: StreamIn<Note>,
    /// Accesses to memory by the network, the engine and the control port.
    pub clients: [StreamIn<MemoryOp>; 3],
    pub fetched: Signal<Out, Fetched>,
    pub blt_setting: Signal<Out, BltSetting>,
    pub blt_state: Signal<In, BltState>,
    pub memory: StreamOut<MemoryRequest>,
    pub memory_replies: Signal<In, Bit>,
    pub memory_reply: Signal<In, MemoryReply>,
    /// The PE's own memory owes the processor a reply.
    pub moving: Signal<Out, Bit>,
    /// A posted write or a prefetch is outstanding.
    pub waiting: Signal<Out, Bit>,
    front: FrontEnd,
    sequencer: Sequencer,
    junction: Junction,
    cache: Cache,
    writes: WriteCounter,
    prefetches: PrefetchQueue,
    messages: MessageQueue,
    hub: MemoryHub,
    status: Status,
    idle: Reg<Bit>,
    /// The last cycle's reply. Nobody is waiting on that of a write or a prefetch.
    replied: Reg<Bit>,
    last_reply: DataReg<Reply>,
    answer: Reg<Answer>,
    register_failed: DataReg<Bit>,
    releases: Reg<Bit>,
    phase: Signal<Local, Phase>,
    access: Signal<Local, Access>,
    reply: Signal<Local, Reply>,
    takes: Signal<Local, Bit>,
    gets: Signal<Local, Bit>,
    accepted: Signal<Local, Bit>,
}

impl Support {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            front: FrontEnd::new(map),
            messages: MessageQueue::new(map),
            ..Self::default()
        }
    }
}

impl Logic for Support {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, front, sequencer, junction, cache, writes);
        child_setup!(self, prefetches, messages, hub, status);
        reg_setup!(self, idle, replied, answer, releases);
        data_setup!(self, last_reply, register_failed);
        self.phase.next = self.sequencer.phase.val();
        self.access.next = self.front.kept.val();
        self.reply.next = self.junction.reply.val();
        self.accepted.next = self.junction.verdict.val().accepted;
        self.gets.next = self.phase.val() == Phase::Decode && self.access.val().op == Op::Get;

        self.idle.d.next = self.phase.val() == Phase::Idle
            && self.front.ready.val()
            && self.cache.ready.val()
            && !self.front.begins.val();
        self.processor.ready.next = self.idle.q.val();
        self.takes.next = self.processor.valid.val() && self.processor.ready.val();
        self.front.identity.next = self.identity.val();
        self.front.pe.next = self.pe.val();
        self.front.takes.next = self.takes.val();
        self.front.access.next = self.processor.access.val();
        self.front.oldest_message.next = self.messages.oldest.val();
        self.front.send.next =
            self.phase.val() == Phase::Offer && self.junction.requests.ready.val();

        self.sequencer.begins.next = self.front.begins.val();
        self.sequencer.access.next = self.access.val();
        self.sequencer.meaning.next = self.front.meaning.val();
        self.sequencer.own.next = self.front.own.val();
        self.sequencer.paused.next = self.recall.val().hold || self.writes.full.val();
        self.sequencer.give_up.next = self.recall.val().give_up;
        self.sequencer.taken.next = self.junction.requests.ready.val();
        self.sequencer.verdict.next = self.junction.verdict.val();
        self.sequencer.replies.next = self.junction.replies.val()
            && self.reply.val().kind != Kind::Write
            && self.reply.val().kind != Kind::Prefetch;
        self.sequencer.reply.next = self.reply.val();
        self.sequencer.hit.next = self.cache.hit.val();
        self.sequencer.claimed.next = self.cache.claimed.val();
        self.sequencer.cache_ready.next = self.cache.ready.val();
        self.sequencer.writes_outstanding.next = self.writes.outstanding.val();
        self.sequencer.write_lost.next = self.writes.lost.val();
        self.sequencer.prefetches_full.next = self.prefetches.full.val();
        self.sequencer.any_prefetch.next = self.prefetches.any.val();
        self.sequencer.prefetch_arrived.next = self.prefetches.arrived.val();
        self.sequencer.prefetch_failed.next = self.prefetches.failed.val();
        self.sequencer.any_message.next = self.messages.any.val();
        self.sequencer.register_failed.next = self.register_failed.q.val();

        self.junction.local.next = self.sequencer.local.val();
        self.junction.ahead.next = self.phase.val() == Phase::Ahead;
        self.junction.fenced.next = self.phase.val() == Phase::Fence;
        self.junction.requests.valid.next =
            self.phase.val() == Phase::Offer || self.phase.val() == Phase::Ahead;
        self.junction.requests.data.next = self.front.head.val();
        self.junction.requests.data.next.unit = bits::<2>(0).replace_bit(0, self.pe.val());
        self.junction.requests.data.next.ticket = self.sequencer.ticket.val();
        if self.access.val().op == Op::Prefetch {
            self.junction.requests.data.next.ticket = self.prefetches.ticket.val();
        }
        StreamOut::<Cargo>::join(&mut self.front.words, &mut self.junction.words);
        StreamOut::<Head>::link(&mut self.requests, &mut self.junction.remote_requests);
        StreamOut::<Cargo>::link(&mut self.words, &mut self.junction.remote_words);
        StreamIn::<Reply>::link(&mut self.replies, &mut self.junction.remote_replies);
        self.junction.remote_verdict.next = self.verdict.val();
        self.junction.fetched.next = self.hub.fetched.val();
        self.junction.snoop.next = self.hub.snoop.val();

        self.cache.flush.next = self.renamed.val()
            || (self.phase.val() == Phase::Decode && self.access.val().op == Op::Flush);
        self.cache.look.next = self.takes.val();
        self.cache.look_address.next = self.processor.access.val().address.get_bits::<10>(0);
        self.cache.address.next = self.access.val().address.get_bits::<ADDRESS_BITS>(0);
        self.cache.entry.next = self.front.entry.val();
        self.cache.own.next = self.sequencer.local.val();
        self.cache.claim.next = self.phase.val() == Phase::Claim;
        self.cache.fill.next = self.sequencer.replies.val() && self.front.meaning.val().fills;
        self.cache.fill_word.next = self.reply.val().word;
        if self.front.meaning.val().swaps && !self.sequencer.answered.val() {
            self.cache.fill_word.next = self.front.words.data.val().word;
        }
        self.cache.abandon.next = self.sequencer.abandons.val() && self.front.meaning.val().fills;
        self.cache.disown.next = self.accepted.val()
            && self.front.meaning.val().for_memory
            && self.front.head.val().words.any()
            && !self.front.meaning.val().fills;
        self.cache.snoop.next = self.hub.snoop.val();

        self.replied.d.next = self.junction.replies.val();
        self.last_reply.d.next = self.reply.val();
        self.writes.posted.next = self.accepted.val() && self.front.head.val().kind == Kind::Write;
        self.writes.acknowledged.next =
            self.replied.q.val() && self.last_reply.q.val().kind == Kind::Write;
        self.writes.failed.next = self.last_reply.q.val().failed;
        self.writes.give_up.next = self.recall.val().give_up;
        self.writes.fenced.next =
            self.phase.val() == Phase::Fence && !self.writes.outstanding.val();
        self.prefetches.issue.next = self.accepted.val() && self.access.val().op == Op::Prefetch;
        self.prefetches.replies.next =
            self.replied.q.val() && self.last_reply.q.val().kind == Kind::Prefetch;
        self.prefetches.reply.next = self.last_reply.q.val();
        self.prefetches.give_up.next = self.recall.val().give_up;
        self.prefetches.pop.next = self.phase.val() == Phase::Pop && self.prefetches.arrived.val();
        self.moving.next = self.junction.owes.val();
        self.waiting.next = self.writes.outstanding.val() || self.prefetches.outstanding.val();

        StreamIn::<Letter>::link(&mut self.letters, &mut self.messages.letters);
        StreamIn::<Note>::link(&mut self.notes, &mut self.messages.notes);
        self.ticket.next = self.messages.ticket.val();
        self.messages.give_up.next = self.recall.val().give_up;
        self.messages.release.next = self.releases.q.val();
        StreamOut::<MemoryOp>::join(&mut self.junction.memory, &mut self.hub.clients[0]);
        StreamOut::<MemoryOp>::join(&mut self.messages.memory, &mut self.hub.clients[1]);
        for i in 0..3 {
            StreamIn::<MemoryOp>::link(&mut self.clients[i], &mut self.hub.clients[i + 2]);
        }
        self.fetched.next = self.hub.fetched.val();
        StreamOut::<MemoryRequest>::link(&mut self.memory, &mut self.hub.request);
        self.hub.reply_valid.next = self.memory_replies.val();
        self.hub.reply.next = self.memory_reply.val();

        self.status.writes.next = self.writes.count.val();
        self.status.prefetches.next = self.prefetches.count.val();
        self.status.messages.next = self.messages.count.val();
        self.status.events[0].next = self.hub.corrected.val();
        self.status.events[1].next = self.hub.fetched.val().failed;
        self.status.events[2].next = self.messages.returned.val();
        self.status.events[3].next = self.messages.dropped.val();
        self.status.raise.next = self.hub.fetched.val().failed
            || self.writes.loses.val()
            || self.messages.noted.val()
            || self.messages.dropped.val();
        self.status.get.next = self.gets.val();
        self.status.register.next = self.access.val().register;
        self.blt_setting.next.valid = self.phase.val() == Phase::Decode
            && ((self.access.val().op == Op::Set)
                != (self.access.val().register == Register::BltResult))
            && (self.access.val().op == Op::Set || self.access.val().op == Op::Get);
        self.blt_setting.next.register = self.access.val().register;
        self.blt_setting.next.value = self.access.val().word.get_bits::<32>(0);
        self.releases.d.next = false;
        self.register_failed.d.next = false;
        if self.gets.val() && self.access.val().register == Register::Release {
            self.releases.d.next = self.messages.any.val();
            self.register_failed.d.next =
                !self.messages.any.val() || self.messages.oldest_is_note.val();
        } else if self.gets.val() && self.access.val().register == Register::BltResult {
            self.register_failed.d.next = self.blt_state.val() != BltState::Done;
        }

        self.answer.d.next.done = self.sequencer.done.val();
        self.answer.d.next.failed = self.sequencer.done.val() && self.sequencer.failed.val();
        if self.phase.val() == Phase::Judge && self.cache.hit.val() {
            self.answer.d.next.word = self.cache.word.val();
        } else if self.prefetches.pop.val() && !self.prefetches.failed.val() {
            self.answer.d.next.word = self.prefetches.word.val();
        } else if self.phase.val() == Phase::Register && self.access.val().op == Op::Get {
            self.answer.d.next.word = bit_cast::<64, 32>(self.status.value.val());
        } else if self.sequencer.replies.val() && self.access.val().op != Op::Write {
            self.answer.d.next.word = self.reply.val().word;
        }
        self.processor.answer.next = self.answer.q.val();
        self.processor.interrupts.next.message = self.messages.any.val();
        self.processor.interrupts.next.error = self.status.error.val();
        self.processor.interrupts.next.blt = self.blt_state.val() == BltState::Ready
            || self.blt_state.val() == BltState::Done
            || self.blt_state.val() == BltState::Failed;
    }
}
