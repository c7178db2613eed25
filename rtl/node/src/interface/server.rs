use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use super::counters::Counters;
use crate::blank::Blank;
use crate::word_queue::WordQueue;
use crate::{Action, Cargo, Fetched, Head, Kind, Letter, MemoryOp, Reader, Ticket, Word};

/// Carries out the requests that reach a node, in order, and makes their responses.
///
/// A step goes to a PE's memory, to its message queue or to a counter. A request starts only
/// when there is room for its response's head, and a read only when there is room for its
/// word. A request that was poisoned on the way changes nothing, and its response fails.
///
/// - Latency: a response with words opens with the first step, while memory is being read.
///   Any other comes 1 cycle after the last step.
/// - Reset: idle.
/// - Assumes: `ready` from a memory or a queue rises only for a word on offer. Of a response,
///   only the node is read in the first cycle.
#[derive(LogicBlock, Contract, Default)]
pub struct Server {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub steps: StreamIn<Head>,
    pub index: Signal<In, Bits<2>>,
    pub last: Signal<In, Bit>,
    pub word: Signal<In, Word>,
    pub memories: [StreamOut<MemoryOp>; 2],
    pub fetched: [Signal<In, Fetched>; 2],
    pub letters: [StreamOut<Letter>; 2],
    /// What each message queue says to the message that it is taking.
    pub tickets: [Signal<In, Ticket>; 2],
    pub responses: StreamOut<Head>,
    pub words: StreamOut<Cargo>,
    counters: Counters,
    queue: WordQueue,
    blank: Blank<Head>,
    response: DataReg<Head>,
    responding: Reg<Bit>,
    /// The request in hand has had its response opened.
    opened: Reg<Bit>,
    opens: Signal<Local, Bit>,
    /// The step needs neither memory nor queue, and is done in this cycle.
    served_here: Reg<Bit>,
    /// The step is on offer to that PE's memory, or to its queue.
    to_memory: [Reg<Bit>; 2],
    to_queue: [Reg<Bit>; 2],
    step: Signal<Local, Head>,
    op: Signal<Local, MemoryOp>,
    letter: Signal<Local, Letter>,
    yields: Signal<Local, Bit>,
    may_start: Signal<Local, Bit>,
    stays_here: Signal<Local, Bit>,
    is_letter: Signal<Local, Bit>,
    poisoned_write_is_refused: Cover,
}

impl Logic for Server {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, counters, queue);
        reg_setup!(self, responding, opened, served_here);
        data_setup!(self, response);
        self.step.next = self.steps.data.val();
        self.yields.next = self.step.val().kind == Kind::Read
            || self.step.val().kind == Kind::Prefetch
            || self.step.val().kind == Kind::Swap
            || self.step.val().kind == Kind::Increment;
        self.is_letter.next = self.step.val().kind == Kind::Message;
        self.stays_here.next = self.step.val().kind == Kind::Increment
            || self.step.val().kind == Kind::SetCounter
            || (self.step.val().kind == Kind::Write && self.step.val().failed);
        // The last request's words may be coming from the other memory, and must be first.
        self.may_start.next = self.steps.valid.val()
            && (self.opened.q.val() || !self.responding.q.val())
            && (!self.yields.val()
                || (self.queue.has_room.val()
                    && (self.index.val().any() || !self.queue.awaits.val())));

        self.op.next.action = Action::Read;
        if self.step.val().kind == Kind::Write {
            self.op.next.action = Action::Write;
        } else if self.step.val().kind == Kind::Swap && !self.index.val().any() {
            self.op.next.action = Action::Swap;
        }
        self.op.next.reader = Reader::Network;
        self.op.next.address = self.step.val().address;
        self.op.next.word = self.word.val();
        self.letter.next.ticket = self.step.val().ticket;
        self.letter.next.index = self.index.val();
        self.letter.next.word = self.word.val();
        self.served_here.d.next =
            self.may_start.val() && self.stays_here.val() && !self.served_here.q.val();
        self.steps.ready.next = self.served_here.q.val();
        for i in 0..2 {
            reg_setup!(self, to_memory[i], to_queue[i]);
            self.memories[i].valid.next = self.to_memory[i].q.val();
            self.letters[i].valid.next = self.to_queue[i].q.val();
            self.to_memory[i].d.next = self.may_start.val()
                && !self.memories[i].ready.val()
                && self.step.val().pe == (i == 1)
                && !self.stays_here.val()
                && !self.is_letter.val();
            self.memories[i].data.next = self.op.val();
            self.to_queue[i].d.next = self.may_start.val()
                && !self.letters[i].ready.val()
                && self.step.val().pe == (i == 1)
                && self.is_letter.val();
            self.letters[i].data.next = self.letter.val();
            if self.memories[i].ready.val() || self.letters[i].ready.val() {
                self.steps.ready.next = true;
            }
        }

        self.counters.which.next = self.step.val().address.get_bit(0);
        self.counters.increment.next = self.served_here.q.val() && self.yields.val();
        self.counters.set.next =
            self.served_here.q.val() && self.step.val().kind == Kind::SetCounter;
        self.counters.new_value.next = self.word.val().get_bits::<32>(0);
        self.queue.reserve.next = self.steps.ready.val() && self.yields.val();
        self.queue.arrives.next = true;
        if self.fetched[0].val().reader == Reader::Network {
            self.queue.cargo.next.word = self.fetched[0].val().word;
            self.queue.cargo.next.poisoned = self.fetched[0].val().failed;
        } else if self.fetched[1].val().reader == Reader::Network {
            self.queue.cargo.next.word = self.fetched[1].val().word;
            self.queue.cargo.next.poisoned = self.fetched[1].val().failed;
        } else {
            self.queue.arrives.next = self.counters.increment.val();
            self.queue.cargo.next.word = bit_cast::<64, 32>(self.counters.value.val());
            self.queue.cargo.next.poisoned = false;
        }
        StreamOut::<Cargo>::link(&mut self.words, &mut self.queue.words);

        self.opens.next = self.steps.valid.val()
            && self.yields.val()
            && !self.opened.q.val()
            && !self.responding.q.val();
        self.responding.d.next =
            self.opens.val() || (self.responding.q.val() && !self.responses.ready.val());
        self.opened.d.next = self.opened.q.val() || self.opens.val();
        if self.steps.ready.val() && self.last.val() {
            self.opened.d.next = false;
            if !self.opened.q.val() {
                self.responding.d.next = true;
            }
        }
        self.responses.valid.next = self.responding.q.val() || self.opens.val();
        self.responses.data.next = self.response.q.val();
        self.responses.data.next.is_virtual = false;
        if !self.responding.q.val() {
            self.responses.data.next.node = self.step.val().source;
            self.response.d.next = self.blank.value.val();
            self.response.d.next.node = self.step.val().source;
            self.response.d.next.pe = self.step.val().unit.get_bit(0);
            self.response.d.next.unit = self.step.val().unit;
            self.response.d.next.kind = self.step.val().kind;
            self.response.d.next.ticket = self.step.val().ticket;
            self.response.d.next.failed = self.step.val().failed;
            if self.yields.val() {
                self.response.d.next.extra = self.step.val().extra;
                self.response.d.next.words = bit_cast::<3, 2>(self.step.val().extra) + 1;
            } else if self.is_letter.val() && self.step.val().pe {
                self.response.d.next.ticket = self.tickets[1].val();
            } else if self.is_letter.val() {
                self.response.d.next.ticket = self.tickets[0].val();
            }
        }

        self.poisoned_write_is_refused.holds.next =
            self.served_here.q.val() && self.step.val().failed;
    }
}
