mod control;
mod issuer;
mod landing;
mod local_addressing;
mod range;
mod system_addressing;

use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut};
use uncore_t3d::{ENTRY_BITS, PE_BITS};

use crate::blank::Blank;
use crate::merge::Merge;
use crate::offer_rules::OfferRules;
use crate::stepper::Stepper;
use crate::word_queue::WordQueue;
use crate::{
    Action, BLT_UNIT, Cargo, Fetched, Head, Kind, MemoryMap, MemoryOp, Reader, Recall, Reply,
    Setting, Verdict,
};
use control::BltControl;
pub use control::BltState;
use issuer::{Issuer, Issuing};
use landing::Landing;
use local_addressing::LocalAddressing;
use system_addressing::SystemAddressing;

/// The block transfer engine: constant-stride reads and writes, gathers and scatters, between
/// the memory of either of its node's PEs and that of any PE.
///
/// A transfer is up to 65,536 packets of one or four words, with up to 16 in flight. It fails
/// at an address or a PE that is absent, a word that cannot be corrected, or a lost packet.
///
/// - Latency: a request every 7 cycles for a constant-stride read, and every 8 for a write.
/// - Reset: idle.
/// - Assumes: `requests.ready` rises only for a request on offer.
#[derive(LogicBlock, Contract, Default)]
pub struct Blt {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub recall: Signal<In, Recall>,
    pub settings: [Signal<In, Setting>; 2],
    pub states: [Signal<Out, BltState>; 2],
    pub memories: [StreamOut<MemoryOp>; 2],
    pub fetched: [Signal<In, Fetched>; 2],
    pub requests: StreamOut<Head>,
    pub words: StreamOut<Cargo>,
    pub verdict: Signal<In, Verdict>,
    pub replies: StreamIn<Reply>,
    control: BltControl,
    issuer: Issuer,
    system: SystemAddressing,
    local: LocalAddressing,
    landing: Landing,
    /// Steps through the local words of a write.
    loader: Stepper,
    queue: WordQueue,
    turns: Merge<MemoryOp>,
    blank: Blank<Head>,
    word: Signal<Local, Fetched>,
    phase: Signal<Local, Issuing>,
    head: Signal<Local, Head>,
    accesses: Signal<Local, Bit>,
    runs: Signal<Local, Bit>,
    reply_rules: OfferRules,
    /// An index, and how many words, memory has been asked for and has not given.
    index_is_due: Reg<Bit>,
    words_due: Reg<Bits<3>>,
    works_only_for_the_running_pe: Assert,
    only_what_is_offered_is_taken: Assume,
    memory_gives_only_what_was_read: Assume,
    responses_are_for_packets_in_flight: Assume,
}

impl Blt {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            system: SystemAddressing::new(map),
            local: LocalAddressing::new(map),
            turns: Merge::new(3),
            ..Self::default()
        }
    }
}

impl Logic for Blt {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(
            self, control, issuer, system, local, landing, loader, queue, turns
        );
        self.phase.next = self.issuer.phase.val();
        self.turns.merged.ready.next = false;
        self.word.next = self.fetched[0].val();
        for i in 0..2 {
            self.control.settings[i].next = self.settings[i].val();
            self.states[i].next = self.control.states[i].val();
            self.memories[i].valid.next = false;
            self.memories[i].data.next = self.turns.merged.data.val();
            if self.control.owner.val() == (i == 1) {
                self.memories[i].valid.next = self.turns.merged.valid.val();
                self.turns.merged.ready.next = self.memories[i].ready.val();
                self.word.next = self.fetched[i].val();
            }
        }
        self.control.finished.next = self.issuer.finished.val();
        self.control.failed.next = self.issuer.failed.val();

        self.system.setting.next = self.control.setting.val();
        self.system.indexed.next = self.issuer.indexed.val();
        self.system.four.next = self.issuer.four.val();
        self.system.advance.next = self.phase.val() == Issuing::Advance;
        self.system.indexes.next = self.word.val().blt_index;
        self.system.index.next = self.word.val().word;
        self.local.setting.next = self.control.setting.val();
        self.local.four.next = self.issuer.four.val();
        self.local.advance.next = self.phase.val() == Issuing::Advance;

        self.issuer.setting.next = self.control.setting.val();
        self.issuer.proceeds.next = self.turns.inputs[0].ready.val()
            || self.system.indexes.val()
            || self.requests.ready.val()
            || (self.phase.val() == Issuing::Load && self.loader.heads.ready.val());
        self.issuer.fits.next = self.system.fits.val() && self.local.fits.val();
        self.issuer.may_issue.next = self.landing.ticket_is_free.val() && !self.recall.val().hold;
        self.issuer.fault.next =
            self.landing.fault.val() || (self.system.indexes.val() && self.word.val().failed);
        // A refused write's words are still taken, after its ticket has come back.
        self.issuer.drained.next = self.landing.drained.val()
            && !self.turns.merged.valid.val()
            && self.loader.heads.ready.val()
            && !self.queue.awaits.val();

        self.head.next = self.blank.value.val();
        self.head.next.node = bit_cast::<ENTRY_BITS, PE_BITS>(self.system.pe.val() >> 1);
        self.head.next.pe = self.system.pe.val().get_bit(0);
        self.head.next.is_virtual = self.system.is_virtual.val();
        self.head.next.address = self.system.address.val();
        self.head.next.unit = BLT_UNIT.to_bits();
        self.head.next.ticket = self.landing.ticket.val();
        if self.issuer.four.val() {
            self.head.next.extra = 3.into();
        }
        if self.issuer.writes.val() {
            self.head.next.kind = Kind::Write;
            self.head.next.words = bit_cast::<3, 2>(self.head.val().extra) + 1;
        }
        self.requests.valid.next = self.phase.val() == Issuing::Offer;
        self.requests.data.next = self.head.val();

        self.landing.issue.next = self.requests.ready.val();
        self.landing.local_address.next = self.local.address.val();
        self.landing.verdict.next = self.verdict.val();
        self.landing.give_up.next = self.recall.val().give_up;
        StreamIn::<Reply>::link(&mut self.replies, &mut self.landing.replies);

        self.loader.heads.valid.next = self.phase.val() == Issuing::Load;
        self.loader.heads.data.next = self.head.val();
        self.loader.heads.data.next.address = self.local.address.val();
        self.loader.steps.ready.next = self.turns.inputs[1].ready.val();
        self.queue.reserve.next = self.turns.inputs[1].ready.val();
        self.queue.arrives.next = self.word.val().blt_data;
        self.queue.cargo.next.word = self.word.val().word;
        self.queue.cargo.next.poisoned = self.word.val().failed;
        StreamOut::<Cargo>::link(&mut self.words, &mut self.queue.words);

        self.turns.inputs[0].valid.next = self.phase.val() == Issuing::FetchIndex;
        self.turns.inputs[0].data.next = self.landing.memory.data.val();
        self.turns.inputs[0].data.next.action = Action::Read;
        self.turns.inputs[0].data.next.reader = Reader::BltIndex;
        self.turns.inputs[0].data.next.address = self.system.index_address.val();
        self.turns.inputs[1].valid.next =
            self.loader.steps.valid.val() && self.queue.has_room.val();
        self.turns.inputs[1].data.next = self.landing.memory.data.val();
        self.turns.inputs[1].data.next.action = Action::Read;
        self.turns.inputs[1].data.next.reader = Reader::BltData;
        self.turns.inputs[1].data.next.address = self.loader.steps.data.val().address;
        StreamOut::<MemoryOp>::join(&mut self.landing.memory, &mut self.turns.inputs[2]);

        child_setup!(self, reply_rules);
        reg_setup!(self, index_is_due, words_due);
        self.reply_rules.valid.next = self.replies.valid.val();
        self.reply_rules.ready.next = self.landing.replies.ready.val();
        self.responses_are_for_packets_in_flight.holds.next = self.landing.network_behaves.val();
        self.only_what_is_offered_is_taken.holds.next =
            self.requests.valid.val() || !self.requests.ready.val();
        self.accesses.next = self.turns.merged.valid.val() && self.turns.merged.ready.val();
        self.index_is_due.d.next = (self.index_is_due.q.val() && !self.word.val().blt_index)
            || (self.accesses.val() && self.turns.merged.data.val().reader == Reader::BltIndex);
        self.words_due.d.next = self.words_due.q.val()
            + (self.accesses.val() && self.turns.merged.data.val().reader == Reader::BltData)
            - bits::<3>(0).replace_bit(0, self.word.val().blt_data);
        self.memory_gives_only_what_was_read.holds.next = (self.index_is_due.q.val()
            || !self.word.val().blt_index)
            && (self.words_due.q.val().any() || !self.word.val().blt_data);
        self.runs.next = self.states[0].val() == BltState::Running;
        if self.control.owner.val() {
            self.runs.next = self.states[1].val() == BltState::Running;
        }
        self.works_only_for_the_running_pe.holds.next = self.runs.val()
            || !(self.requests.valid.val()
                || self.turns.merged.valid.val()
                || self.queue.awaits.val()
                || !self.landing.drained.val());
    }
}
