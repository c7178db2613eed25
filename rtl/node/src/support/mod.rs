mod admission;
mod annex;
mod answerer;
mod barrier_access;
mod cache;
mod freshness;
mod front_end;
mod intake;
mod interpreter;
mod junction;
mod local_path;
mod memory_hub;
mod message_queue;
mod orders;
pub mod port;
mod prefetch_queue;
mod read_ahead;
mod sequencer;
mod sequencer_rules;
mod slot_ring;
mod status;
mod sweep;
mod write_buffer;
mod write_counter;

use uncore_cells::prelude::*;
use uncore_memory::{MemoryReply, MemoryRequest};
use uncore_prim::{StreamIn, StreamOut};

use crate::{
    ADDRESS_BITS, BarrierOrder, BarrierView, BltState, Cargo, Fetched, Head, Identity, Letter,
    MemoryMap, MemoryOp, Note, ProcessorPort, Recall, Reply, Setting, Ticket, Verdict,
};
use answerer::Answerer;
use cache::Cache;
use front_end::FrontEnd;
use intake::Asked;
use interpreter::Meaning;
use junction::{Junction, News};
pub use local_path::LocalPath;
pub use memory_hub::MemoryHub;
pub use message_queue::MessageQueue;
use orders::Orders;
pub use prefetch_queue::PrefetchQueue;
use sequencer::Phase;
pub use sequencer::Sequencer;
use status::Status;
use write_counter::WriteCounter;

/// A PE's support circuitry: all that lies between its processor, its memory, the network
/// interface, the block transfer engine and the barrier network.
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
    /// For the engine and the network interface.
    pub setting: Signal<Out, Setting>,
    pub blt_state: Signal<In, BltState>,
    pub barrier_orders: StreamOut<BarrierOrder>,
    pub barrier: Signal<In, BarrierView>,
    pub memory: StreamOut<MemoryRequest>,
    pub memory_replies: Signal<In, Bit>,
    pub memory_reply: Signal<In, MemoryReply>,
    /// The PE's own memory owes the processor a reply.
    pub moving: Signal<Out, Bit>,
    /// A posted write or a prefetch was outstanding in the last cycle.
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
    orders: Orders,
    answerer: Answerer,
    ready: Reg<Bit>,
    posted: Reg<Bit>,
    phase: Signal<Local, Phase>,
    asked: Signal<Local, Asked>,
    meaning: Signal<Local, Meaning>,
    news: Signal<Local, News>,
    reply: Signal<Local, Reply>,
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
        child_setup!(self, front, sequencer, junction, cache, writes, prefetches);
        child_setup!(self, messages, hub, status, orders, answerer);
        reg_setup!(self, ready, posted);
        self.phase.next = self.sequencer.phase.val();
        self.asked.next = self.front.asked.val();
        self.meaning.next = self.front.meaning.val();
        self.news.next = self.junction.news.val();
        self.reply.next = self.junction.reply.val();

        self.ready.d.next = self.sequencer.rests.val()
            && !self.phase.val().flush
            && self.front.is_free.val()
            && self.cache.ready.val()
            && !self.front.begins.val();
        self.processor.ready.next = self.ready.q.val();
        self.front.identity.next = self.identity.val();
        self.front.pe.next = self.pe.val();
        self.front.valid.next = self.processor.valid.val();
        self.front.ready.next = self.ready.q.val();
        self.front.access.next = self.processor.access.val();
        self.front.decodes.next = self.phase.val().decode;
        self.front.prefetches_full.next = self.prefetches.full.val();
        self.front.any_message.next = self.messages.any.val();
        self.front.oldest_message.next = self.messages.oldest.val();
        self.front.send.next = self.sequencer.sent.val();

        self.sequencer.begins.next = self.front.begins.val();
        self.sequencer.asked.next = self.asked.val();
        self.sequencer.probes.next = self.front.probes.val();
        self.sequencer.hurries.next = self.front.hurries.val();
        self.sequencer.meaning.next = self.meaning.val();
        self.sequencer.paused.next = self.recall.val().hold || self.writes.full.val();
        self.sequencer.give_up.next = self.recall.val().give_up;
        self.sequencer.taken.next = self.junction.taken.val();
        self.sequencer.news.next = self.news.val();
        self.sequencer.reply.next = self.reply.val();
        self.sequencer.hit.next = self.cache.hit.val();
        self.sequencer.cache_ready.next = self.cache.ready.val();
        self.sequencer.writes_outstanding.next = self.writes.outstanding.val();
        self.sequencer.write_lost.next = self.writes.lost.val();
        self.sequencer.any_prefetch.next = self.prefetches.any.val();
        self.sequencer.prefetch_arrived.next = self.prefetches.arrived.val();
        self.sequencer.prefetch_failed.next = self.prefetches.failed.val();
        self.sequencer.register_done.next = self.orders.done.val();
        self.sequencer.register_failed.next = self.orders.failed.val();

        self.junction.local.next = self.meaning.val().local;
        self.junction.offers.next = self.phase.val().offer;
        self.junction.ahead.next = self.phase.val().ahead;
        self.junction.fenced.next = self.phase.val().fence;
        self.junction.head.next = self.front.head.val();
        self.junction.head.next.unit = bits::<2>(0).replace_bit(0, self.pe.val());
        self.junction.head.next.ticket = self.sequencer.ticket.val();
        if self.asked.val().prefetches {
            self.junction.head.next.ticket = self.prefetches.ticket.val();
        }
        StreamOut::<Cargo>::join(&mut self.front.words, &mut self.junction.words);
        StreamOut::<Head>::link(&mut self.requests, &mut self.junction.remote_requests);
        StreamOut::<Cargo>::link(&mut self.words, &mut self.junction.remote_words);
        StreamIn::<Reply>::link(&mut self.replies, &mut self.junction.remote_replies);
        self.junction.remote_verdict.next = self.verdict.val();
        self.junction.fetched.next = self.hub.fetched.val();
        self.junction.snoop.next = self.hub.snoop.val();

        self.cache.flush.next =
            self.renamed.val() || (self.phase.val().decode && self.asked.val().flushes);
        self.cache.rests.next = self.sequencer.rests.val() && !self.ready.q.val();
        self.cache.look.next = self.ready.q.val();
        self.cache.look_address.next = self.processor.access.val().address.get_bits::<10>(0);
        self.cache.address.next = self.front.kept.val().address.get_bits::<ADDRESS_BITS>(0);
        self.cache.entry.next = self.front.entry.val();
        self.cache.own.next = self.meaning.val().local;
        self.cache.probe.next = self.phase.val().probe && !self.meaning.val().swaps;
        self.cache.claim.next = self.phase.val().judge && !self.cache.hit.val();
        self.cache.fill.next = self.news.val().awaited && self.meaning.val().fills;
        self.cache.fill_word.next = self.reply.val().word;
        if self.meaning.val().swaps && self.sequencer.awaits_first.val() {
            self.cache.fill_word.next = self.front.words.data.val().word;
        }
        self.cache.abandon.next = self.sequencer.abandons.val() && self.meaning.val().fills;
        self.cache.disown.next = self.sequencer.sent.val()
            && (self.meaning.val().stores || self.meaning.val().swaps)
            && !self.meaning.val().fills;
        self.cache.snoop.next = self.hub.snoop.val();

        self.writes.posted.next = self.news.val().accepted && self.meaning.val().stores;
        self.writes.acknowledged.next = self.news.val().acknowledged;
        self.writes.failed.next = self.reply.val().failed;
        self.writes.give_up.next = self.recall.val().give_up;
        self.writes.fenced.next = self.phase.val().fence && !self.writes.outstanding.val();
        self.prefetches.issue.next = self.news.val().accepted && self.asked.val().prefetches;
        self.prefetches.replies.next = self.news.val().prefetched;
        self.prefetches.reply.next = self.reply.val();
        self.prefetches.give_up.next = self.recall.val().give_up;
        self.prefetches.pop.next = self.phase.val().popped;
        self.moving.next = self.junction.owes.val();
        self.posted.d.next = self.writes.outstanding.val() || self.prefetches.outstanding.val();
        self.waiting.next = self.posted.q.val();

        StreamIn::<Letter>::link(&mut self.letters, &mut self.messages.letters);
        StreamIn::<Note>::link(&mut self.notes, &mut self.messages.notes);
        self.ticket.next = self.messages.ticket.val();
        self.messages.give_up.next = self.recall.val().give_up;
        self.messages.release.next = self.orders.release.val();
        StreamOut::<MemoryOp>::join(&mut self.junction.memory, &mut self.hub.clients[0]);
        StreamOut::<MemoryOp>::join(&mut self.messages.memory, &mut self.hub.clients[4]);
        for i in 0..3 {
            StreamIn::<MemoryOp>::link(&mut self.clients[i], &mut self.hub.clients[i + 1]);
        }
        self.fetched.next = self.hub.fetched.val();
        StreamOut::<MemoryRequest>::link(&mut self.memory, &mut self.hub.request);
        self.hub.reply_valid.next = self.memory_replies.val();
        self.hub.reply.next = self.memory_reply.val();

        self.status.writes.next = self.writes.count.val();
        self.status.prefetches.next = self.prefetches.count.val();
        self.status.messages.next = self.messages.count.val();
        self.status.barrier.next = self.barrier.val();
        self.status.identity.next = self.identity.val();
        self.status.pe.next = self.pe.val();
        self.status.events[0].next = self.hub.corrected.val();
        self.status.events[1].next = self.hub.fetched.val().failed;
        self.status.events[2].next = self.messages.returned.val();
        self.status.events[3].next = self.messages.dropped.val();
        self.status.raise.next = self.hub.fetched.val().failed
            || self.writes.loses.val()
            || self.messages.noted.val()
            || self.messages.dropped.val();
        self.status.get.next = self.phase.val().decode && self.asked.val().gets;
        self.status.register.next = self.front.kept.val().register;

        self.orders.pe.next = self.pe.val();
        self.orders.get.next = self.status.get.val();
        self.orders.set.next = self.phase.val().decode && self.asked.val().sets;
        self.orders.access.next = self.front.kept.val();
        self.orders.is_status.next = self.status.knows.val();
        self.orders.any_message.next = self.messages.any.val();
        self.orders.oldest_is_note.next = self.messages.oldest_is_note.val();
        self.orders.blt_state.next = self.blt_state.val();
        self.orders.barrier_refuses.next = self.barrier.val().refused.any();
        self.setting.next = self.orders.setting.val();
        StreamOut::<BarrierOrder>::link(&mut self.barrier_orders, &mut self.orders.barrier_orders);

        self.answerer.done.next = self.sequencer.done.val();
        self.answerer.failed.next = self.sequencer.failed.val();
        self.answerer.hit.next = self.cache.hit.val();
        self.answerer.cached.next = self.cache.word.val();
        self.answerer.will_pop.next =
            self.phase.val().pop && self.prefetches.arrived.val() && !self.prefetches.failed.val();
        self.answerer.prefetched.next = self.prefetches.word.val();
        self.answerer.will_get.next = self.orders.ends.val();
        self.answerer.status.next = self.status.value.val();
        self.answerer.replies.next = self.news.val().awaited
            && self.sequencer.awaits_first.val()
            && !self.asked.val().writes;
        self.answerer.reply.next = self.reply.val().word;
        self.processor.answer.next = self.answerer.answer.val();
        self.processor.interrupts.next.message = self.messages.any.val();
        self.processor.interrupts.next.error = self.status.error.val();
        self.processor.interrupts.next.barrier = self.barrier.val().interrupt;
        self.processor.interrupts.next.blt = self.blt_state.val() == BltState::Ready
            || self.blt_state.val() == BltState::Done
            || self.blt_state.val() == BltState::Failed;
    }
}
