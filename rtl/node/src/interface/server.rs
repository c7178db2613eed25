use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use super::counters::Counters;
use crate::blank::Blank;
use crate::word_queue::WordQueue;
use crate::{Action, Cargo, Fetched, Head, Kind, Letter, MemoryOp, Reader, Ticket, Word};

/// What each step of a request does.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct Plan {
    /// It gives a word for the response.
    yields: Bit,
    to_memory: Bit,
    to_queue: Bit,
    increments: Bit,
    sets: Bit,
}

/// Carries out the requests that reach a node, in order, and makes their responses.
///
/// A step goes to a PE's memory, to its message queue or to a counter. A request begins only
/// when the last one's response has gone, and a read only when there is room for its word. A
/// write that was poisoned on the way changes nothing, and its response fails.
///
/// - Latency: a response is on offer 1 cycle after `begins`, so that its route is found
///   meanwhile. One with words is `released` at once, and any other after the last step.
/// - Reset: idle.
/// - Assumes: `ready` from a memory or a queue rises only for a word on offer.
#[derive(LogicBlock, Contract, Default)]
pub struct Server {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub admits: Signal<Out, Bit>,
    pub begins: Signal<In, Bit>,
    pub head: Signal<In, Head>,
    pub stepping: Signal<In, Bit>,
    pub steps: StreamIn<Head>,
    pub index: Signal<In, Bits<2>>,
    pub word: Signal<In, Word>,
    pub memories: [StreamOut<MemoryOp>; 2],
    pub fetched: [Signal<In, Fetched>; 2],
    pub letters: [StreamOut<Letter>; 2],
    /// What each message queue says to the message that it is taking.
    pub tickets: [Signal<In, Ticket>; 2],
    pub responses: StreamOut<Head>,
    pub released: Signal<Out, Bit>,
    pub words: StreamOut<Cargo>,
    counters: Counters,
    queue: WordQueue,
    blank: Blank<Head>,
    response: DataReg<Head>,
    responding: Reg<Bit>,
    plan: DataReg<Plan>,
    action: DataReg<Action>,
    started: Reg<Bit>,
    reserves: Reg<Bit>,
    /// The step is on offer to that PE's memory, or to its queue.
    to_memory: [Reg<Bit>; 2],
    to_queue: [Reg<Bit>; 2],
    increments: Reg<Bit>,
    sets: Reg<Bit>,
    /// The step is done in this cycle, and not by memory.
    served: Reg<Bit>,
    /// The words that memories have taken reads for and not yet given.
    reads_out: Reg<Bits<3>>,
    /// No step of the request has been done.
    is_first: Reg<Bit>,
    has_begun: Reg<Bit>,
    kind: Signal<Local, Kind>,
    step: Signal<Local, Head>,
    op: Signal<Local, MemoryOp>,
    letter: Signal<Local, Letter>,
    starts: Signal<Local, Bit>,
    only_what_is_offered_is_taken: Assume,
    memory_gives_only_what_was_read: Assume,
    step_stays_until_it_is_done: Assume,
    steps_count_from_zero: Assume,
    counter_never_meets_a_word_from_memory: Assert,
    poisoned_write_is_refused: Cover,
}

impl Logic for Server {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, counters, queue);
        reg_setup!(self, responding, started, reserves, increments, sets);
        reg_setup!(self, served, reads_out, is_first);
        data_setup!(self, response, plan, action);
        self.admits.next = !self.responding.q.val() && !self.stepping.val();
        self.responding.d.next =
            self.begins.val() || (self.responding.q.val() && !self.responses.ready.val());
        self.responses.valid.next = self.responding.q.val();
        self.responses.data.next = self.response.q.val();
        self.released.next = self.plan.q.val().yields || !self.stepping.val();
        self.kind.next = self.head.val().kind;
        if self.admits.val() {
            self.plan.d.next.yields = self.kind.val() == Kind::Read
                || self.kind.val() == Kind::Prefetch
                || self.kind.val() == Kind::Swap
                || self.kind.val() == Kind::Increment;
            self.plan.d.next.to_memory = self.kind.val() == Kind::Read
                || self.kind.val() == Kind::Prefetch
                || self.kind.val() == Kind::Swap
                || (self.kind.val() == Kind::Write && !self.head.val().failed);
            self.plan.d.next.to_queue = self.kind.val() == Kind::Message;
            self.plan.d.next.increments = self.kind.val() == Kind::Increment;
            self.plan.d.next.sets = self.kind.val() == Kind::SetCounter;
            self.response.d.next = self.blank.value.val();
            self.response.d.next.node = self.head.val().source;
            self.response.d.next.pe = self.head.val().unit.get_bit(0);
            self.response.d.next.unit = self.head.val().unit;
            self.response.d.next.kind = self.kind.val();
            self.response.d.next.ticket = self.head.val().ticket;
            self.response.d.next.failed = self.head.val().failed;
            if self.plan.d.val().yields {
                self.response.d.next.extra = self.head.val().extra;
                self.response.d.next.words = bit_cast::<3, 2>(self.head.val().extra) + 1;
            }
        }

        // The last request's words may be coming from the other memory, and must be first.
        self.step.next = self.steps.data.val();
        self.starts.next = self.steps.valid.val()
            && !self.started.q.val()
            && (!self.plan.q.val().yields
                || (self.queue.has_room.val()
                    && (self.index.val().any() || !self.queue.awaits.val())));
        self.steps.ready.next =
            self.served.q.val() || self.memories[0].ready.val() || self.memories[1].ready.val();
        self.started.d.next =
            self.starts.val() || (self.started.q.val() && !self.steps.ready.val());
        self.reserves.d.next = self.starts.val() && self.plan.q.val().yields;
        self.increments.d.next = self.starts.val() && self.plan.q.val().increments;
        self.sets.d.next = self.starts.val() && self.plan.q.val().sets;
        self.served.d.next = self.letters[0].ready.val()
            || self.letters[1].ready.val()
            || (self.starts.val() && !self.plan.q.val().to_memory && !self.plan.q.val().to_queue);

        self.action.d.next = Action::Read;
        if !self.plan.q.val().yields {
            self.action.d.next = Action::Write;
        } else if self.step.val().kind == Kind::Swap && !self.index.val().any() {
            self.action.d.next = Action::Swap;
        }
        self.op.next.action = self.action.q.val();
        self.op.next.reader = Reader::Network;
        self.op.next.address = self.step.val().address;
        self.op.next.word = self.word.val();
        self.letter.next.ticket = self.step.val().ticket;
        self.letter.next.index = self.index.val();
        self.letter.next.word = self.word.val();
        for i in 0..2 {
            reg_setup!(self, to_memory[i], to_queue[i]);
            self.to_memory[i].d.next = self.to_memory[i].q.val() && !self.memories[i].ready.val();
            self.to_queue[i].d.next = self.to_queue[i].q.val() && !self.letters[i].ready.val();
            if self.starts.val() && self.step.val().pe == (i == 1) {
                self.to_memory[i].d.next = self.plan.q.val().to_memory;
                self.to_queue[i].d.next = self.plan.q.val().to_queue;
            }
            self.memories[i].valid.next = self.to_memory[i].q.val();
            self.memories[i].data.next = self.op.val();
            self.letters[i].valid.next = self.to_queue[i].q.val();
            self.letters[i].data.next = self.letter.val();
            if self.to_queue[i].q.val() {
                self.response.d.next.ticket = self.tickets[i].val();
            }
        }

        self.counters.which.next = self.step.val().address.get_bit(0);
        self.counters.increment.next = self.increments.q.val();
        self.counters.set.next = self.sets.q.val();
        self.counters.new_value.next = self.word.val().get_bits::<32>(0);
        self.queue.reserve.next = self.reserves.q.val();
        self.queue.arrives.next = self.increments.q.val()
            || self.fetched[0].val().network
            || self.fetched[1].val().network;
        self.queue.cargo.next.word = self.fetched[1].val().word;
        self.queue.cargo.next.poisoned = self.fetched[1].val().failed;
        if self.increments.q.val() {
            self.queue.cargo.next.word = bit_cast::<64, 32>(self.counters.value.val());
            self.queue.cargo.next.poisoned = false;
        } else if self.fetched[0].val().network {
            self.queue.cargo.next.word = self.fetched[0].val().word;
            self.queue.cargo.next.poisoned = self.fetched[0].val().failed;
        }
        StreamOut::<Cargo>::link(&mut self.words, &mut self.queue.words);

        self.reads_out.d.next = self.reads_out.q.val()
            + (self.plan.q.val().yields && self.steps.ready.val() && !self.served.q.val())
            - bits::<3>(0).replace_bit(
                0,
                self.fetched[0].val().network || self.fetched[1].val().network,
            );
        self.only_what_is_offered_is_taken.holds.next = true;
        for i in 0..2 {
            if (self.memories[i].ready.val() && !self.to_memory[i].q.val())
                || (self.letters[i].ready.val() && !self.to_queue[i].q.val())
            {
                self.only_what_is_offered_is_taken.holds.next = false;
            }
        }
        self.memory_gives_only_what_was_read.holds.next = self.reads_out.q.val().any()
            || !(self.fetched[0].val().network || self.fetched[1].val().network);
        self.step_stays_until_it_is_done.holds.next = (self.steps.valid.val()
            || !self.started.q.val())
            && (self.stepping.val() || !self.steps.valid.val())
            && (self.admits.val() || !self.begins.val())
            && (self.has_begun.q.val() || !self.stepping.val());
        reg_setup!(self, has_begun);
        self.has_begun.d.next = self.has_begun.q.val() || self.begins.val();
        if self.admits.val() {
            self.is_first.d.next = true;
        } else if self.steps.ready.val() {
            self.is_first.d.next = false;
        }
        self.steps_count_from_zero.holds.next =
            !(self.steps.valid.val() && self.is_first.q.val() && self.index.val().any());
        self.counter_never_meets_a_word_from_memory.holds.next =
            !(self.increments.q.val() && self.reads_out.q.val().any());
        self.poisoned_write_is_refused.holds.next = self.served.q.val() && self.step.val().failed;
    }
}
