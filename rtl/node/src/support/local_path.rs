use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};

use super::read_ahead::ReadAheadStage;
use crate::stepper::Stepper;
use crate::{Action, Cargo, Fetched, Head, Kind, MemoryOp, Reader, Reply, Snoop};

/// Carries out the processor's requests to its own memory, one at a time, and replies as the
/// network would. Reads are served from the read-ahead stage when it holds their block.
///
/// With `ahead`, a request fetches the block after its own into the stage, and has no reply.
///
/// - Latency: 4 cycles to a reply from the stage, and 6 more than the memory's otherwise.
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
    /// The first cycle of a request, in which the stage is asked.
    deciding: Reg<Bit>,
    busy: Reg<Bit>,
    for_stage: DataReg<Bit>,
    from_stage: DataReg<Bit>,
    /// The replies still to give after the next.
    left: DataReg<Bits<2>>,
    /// A step was done in the last cycle, and needs nothing from memory for its reply.
    stepped: Reg<Bit>,
    stages: Reg<Bit>,
    replying: Reg<Bit>,
    response: DataReg<Reply>,
    step: Signal<Local, Head>,
    offers: Signal<Local, Bit>,
    stores: Signal<Local, Bit>,
    returns: Signal<Local, Bit>,
    read_hits_the_stage: Cover,
}

impl Logic for LocalPath {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, stepper, stage);
        reg_setup!(self, deciding, busy, stepped, stages, replying);
        data_setup!(self, for_stage, from_stage, left, response);
        self.requests.ready.next = !self.busy.q.val();
        self.deciding.d.next = self.requests.valid.val() && !self.busy.q.val();
        self.stepper.heads.valid.next = self.deciding.d.val();
        self.stepper.heads.data.next = self.requests.data.val();
        if self.ahead.val() {
            self.stepper.heads.data.next.address =
                ((self.requests.data.val().address >> 2) + 1) << 2;
        }
        if self.deciding.d.val() {
            self.busy.d.next = true;
            self.for_stage.d.next = self.ahead.val();
            self.left.d.next = self.requests.data.val().extra;
        }

        self.step.next = self.stepper.steps.data.val();
        self.stores.next = self.step.val().kind == Kind::Write
            || (self.step.val().kind == Kind::Swap && !self.stepper.index.val().any());
        self.stage.address.next = self.step.val().address;
        self.stage.position.next = self.step.val().address.get_bits::<2>(0);
        self.stage.snoop.next = self.snoop.val();
        self.stage.begin.next = self.stages.q.val();
        self.stages.d.next =
            self.deciding.q.val() && self.for_stage.q.val() && !self.stage.holds.val();
        if self.deciding.q.val() {
            self.from_stage.d.next = self.stage.holds.val() && !self.stores.val();
        }

        self.offers.next = self.stepper.steps.valid.val() && !self.deciding.q.val();
        self.memory.valid.next = self.offers.val()
            && !self.from_stage.q.val()
            && (!self.stores.val() || self.words.valid.val());
        self.memory.data.next.action = Action::Read;
        if self.step.val().kind == Kind::Write {
            self.memory.data.next.action = Action::Write;
        } else if self.stores.val() {
            self.memory.data.next.action = Action::Swap;
        }
        self.memory.data.next.reader = Reader::Processor;
        self.memory.data.next.address = self.step.val().address;
        self.memory.data.next.word = 0.into();
        if self.stores.val() {
            self.memory.data.next.word = self.words.data.val().word;
        }
        self.words.ready.next = self.memory.ready.val() && self.stores.val();
        self.stepper.steps.ready.next =
            self.memory.ready.val() || (self.offers.val() && self.from_stage.q.val());
        self.stepped.d.next = self.stepper.steps.ready.val()
            && (self.from_stage.q.val() || self.step.val().kind == Kind::Write);

        self.returns.next = self.stepped.q.val() || self.fetched.val().reader == Reader::Processor;
        if self.returns.val() {
            self.left.d.next = self.left.q.val() - 1;
            self.busy.d.next = self.left.q.val().any();
        }
        self.response.d.next.kind = self.step.val().kind;
        self.response.d.next.ticket = self.step.val().ticket;
        self.response.d.next.last = !self.left.q.val().any();
        self.response.d.next.failed = !self.stepped.q.val() && self.fetched.val().failed;
        self.response.d.next.word = self.fetched.val().word;
        if self.stepped.q.val() {
            self.response.d.next.word = self.stage.word.val();
        }
        self.replies.next = self.replying.q.val();
        self.reply.next = self.response.q.val();
        self.replying.d.next = self.returns.val()
            && !self.for_stage.q.val()
            && (self.step.val().kind != Kind::Write || !self.left.q.val().any());
        self.owes.next = self.busy.q.val() && !self.for_stage.q.val();

        self.stage.fill.next =
            self.fetched.val().reader == Reader::Processor && self.for_stage.q.val();
        self.stage.fill_word.next = self.fetched.val().word;
        self.stage.release.next = self.fenced.val()
            || (self.stage.fill.val() && self.fetched.val().failed)
            || (self.memory.ready.val()
                && !self.for_stage.q.val()
                && self.step.val().kind != Kind::Write);

        self.read_hits_the_stage.holds.next = self.replies.val() && self.from_stage.q.val();
    }
}
