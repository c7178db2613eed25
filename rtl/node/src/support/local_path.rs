use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use super::read_ahead::ReadAheadStage;
use crate::stepper::Stepper;
use crate::{Action, Cargo, Fetched, Head, Kind, MemoryOp, Reader, Reply, Snoop, Ticket};

/// Carries out the processor's requests to its own memory, one at a time, and replies as the
/// network would. Reads are served from the read-ahead stage when it holds their block.
///
/// With `ahead`, a request fetches the block after its own into the stage, and has no reply.
///
/// - Latency: 4 cycles to a reply from the stage, and 3 to an access to memory.
/// - Reset: idle, with the stage empty.
/// - Assumes: `memory.ready` rises only for an access on offer.
#[derive(LogicBlock, Contract, Default)]
pub struct LocalPath {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub requests: StreamIn<Head>,
    pub ahead: Signal<In, Bit>,
    pub words: StreamIn<Cargo>,
    /// It cannot be stalled.
    pub replies: Signal<Out, Bit>,
    pub reply: Signal<Out, Reply>,
    /// A reply is owed.
    pub owes: Signal<Out, Bit>,
    pub fenced: Signal<In, Bit>,
    pub memory: StreamOut<MemoryOp>,
    pub fetched: Signal<In, Fetched>,
    pub snoop: Signal<In, Snoop>,
    stepper: Stepper,
    stage: ReadAheadStage,
    busy: Reg<Bit>,
    /// A request's first cycle, in which the stage is asked, and its second.
    comparing: Reg<Bit>,
    deciding: Reg<Bit>,
    for_stage: DataReg<Bit>,
    from_stage: DataReg<Bit>,
    kind: DataReg<Kind>,
    ticket: DataReg<Ticket>,
    writes: DataReg<Bit>,
    /// The step has a word to store: it is a write's, or a swap's first.
    stores: DataReg<Bit>,
    /// The words still to come after the next. A write counts as one.
    left: DataReg<Bits<2>>,
    offers: Reg<Bit>,
    /// The step is served from the stage.
    skips: Reg<Bit>,
    /// A step was done in the last cycle, and needs nothing from memory for its reply.
    stepped: Reg<Bit>,
    stages: Reg<Bit>,
    has_steps: Signal<Local, Bit>,
    returns: Signal<Local, Bit>,
    /// The words that memory has taken reads for and not yet given.
    reads_out: Reg<Bits<3>>,
    memory_takes_only_what_is_offered: Assume,
    memory_gives_only_what_was_read: Assume,
    only_a_write_or_a_swap_has_words: Assume,
    works_only_for_a_request: Assert,
    read_hits_the_stage: Cover,
}

impl Logic for LocalPath {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(
            self, for_stage, from_stage, kind, writes, stores, left, ticket
        );
        child_setup!(self, stepper, stage);
        reg_setup!(self, busy, comparing, deciding);
        reg_setup!(self, offers, skips, stepped, stages);
        self.requests.ready.next = !self.busy.q.val();
        self.comparing.d.next = self.requests.valid.val() && !self.busy.q.val();
        self.deciding.d.next = self.comparing.q.val();
        self.stepper.heads.valid.next = self.comparing.d.val();
        self.stepper.heads.data.next = self.requests.data.val();
        self.stepper.heads.data.next.wraps = true;
        if self.ahead.val() {
            self.stepper.heads.data.next.address =
                ((self.requests.data.val().address >> 2) + 1) << 2;
        }

        self.returns.next = self.stepped.q.val() || self.fetched.val().processor;
        if !self.busy.q.val() {
            self.busy.d.next = self.requests.valid.val();
            self.for_stage.d.next = self.ahead.val();
            self.kind.d.next = self.requests.data.val().kind;
            self.ticket.d.next = self.requests.data.val().ticket;
            self.left.d.next = self.requests.data.val().extra;
            self.writes.d.next = self.requests.data.val().kind == Kind::Write;
            self.stores.d.next = self.requests.data.val().words.any();
            if self.writes.d.val() {
                self.left.d.next = 0.into();
            }
        } else {
            if self.returns.val() {
                self.left.d.next = self.left.q.val() - 1;
                self.busy.d.next = self.left.q.val().any();
            }
            if self.memory.ready.val() {
                self.stores.d.next = self.writes.q.val();
            }
        }

        self.stage.address.next = self.stepper.steps.data.val().address;
        self.stage.snoop.next = self.snoop.val();
        if self.comparing.q.val() {
            self.from_stage.d.next = self.stage.holds.val() && !self.stores.q.val();
        }
        self.stages.d.next =
            self.deciding.q.val() && self.for_stage.q.val() && !self.from_stage.q.val();
        self.stage.begin.next = self.stages.q.val();
        self.stage.fill.next = self.fetched.val().processor && self.for_stage.q.val();
        self.stage.fill_word.next = self.fetched.val().word;
        self.stage.release.next = self.fenced.val()
            || (self.fetched.val().processor
                && (self.fetched.val().failed || !self.for_stage.q.val()));

        self.has_steps.next = !self.stepper.heads.ready.val() && !self.comparing.q.val();
        self.skips.d.next = self.has_steps.val() && self.from_stage.q.val() && !self.skips.q.val();
        self.offers.d.next = self.has_steps.val()
            && !self.from_stage.q.val()
            && !self.memory.ready.val()
            && (self.offers.q.val() || !self.stores.q.val() || self.words.valid.val());
        self.memory.valid.next = self.offers.q.val();
        self.memory.data.next.reader = Reader::Processor;
        self.memory.data.next.address = self.stepper.steps.data.val().address;
        self.memory.data.next.action = Action::Read;
        self.memory.data.next.word = 0.into();
        if self.stores.q.val() {
            self.memory.data.next.action = Action::Swap;
            self.memory.data.next.word = self.words.data.val().word;
        }
        if self.writes.q.val() {
            self.memory.data.next.action = Action::Write;
        }
        self.words.ready.next = self.memory.ready.val() && self.stores.q.val();
        self.stepper.steps.ready.next = self.memory.ready.val() || self.skips.q.val();
        self.stepped.d.next = self.skips.q.val()
            || (self.memory.ready.val() && self.writes.q.val() && self.stepper.last.val());

        self.replies.next = self.returns.val() && !self.for_stage.q.val();
        self.reply.next.kind = self.kind.q.val();
        self.reply.next.ticket = self.ticket.q.val();
        self.reply.next.last = !self.left.q.val().any();
        self.reply.next.failed = !self.stepped.q.val() && self.fetched.val().failed;
        self.reply.next.word = self.fetched.val().word;
        if self.stepped.q.val() {
            self.reply.next.word = self.stage.word.val();
        }
        self.owes.next = self.busy.q.val() && !self.for_stage.q.val();

        reg_setup!(self, reads_out);
        self.reads_out.d.next = self.reads_out.q.val()
            + (self.memory.ready.val() && !self.writes.q.val())
            - bits::<3>(0).replace_bit(0, self.fetched.val().processor);
        self.memory_takes_only_what_is_offered.holds.next =
            self.offers.q.val() || !self.memory.ready.val();
        self.memory_gives_only_what_was_read.holds.next =
            self.reads_out.q.val().any() || !self.fetched.val().processor;
        self.only_a_write_or_a_swap_has_words.holds.next = !self.requests.valid.val()
            || self.requests.data.val().words.any()
                == (self.requests.data.val().kind == Kind::Write
                    || self.requests.data.val().kind == Kind::Swap);
        self.works_only_for_a_request.holds.next =
            self.busy.q.val() || (self.stepper.heads.ready.val() && !self.returns.val());
        self.read_hits_the_stage.holds.next = self.replies.val() && self.from_stage.q.val();
    }
}
