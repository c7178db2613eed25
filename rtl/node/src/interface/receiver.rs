use uncore_cells::prelude::*;
use uncore_network::Flit;
use uncore_prim::{StreamIn, StreamOut};

use super::assembler::Assembler;
use crate::stepper::Stepper;
use crate::{Head, Identity, Note, Word};

/// Checks each arriving packet, and hands it on a word at a time.
///
/// Nothing is handed on before the tail has been checked. A packet with bad parity, the wrong
/// length or another node's number comes out as a note instead. The next packet arrives into
/// a second bank meanwhile.
///
/// - Latency: 2 cycles from the tail.
/// - Reset: empty.
/// - Assumes: `notes.ready` rises only for a note on offer.
#[derive(LogicBlock, Contract, Default)]
pub struct Receiver {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub identity: Signal<In, Identity>,
    pub flits: StreamIn<Flit>,
    /// The packet with `head` is handed on in this cycle, which `admits` allows.
    pub begins: Signal<Out, Bit>,
    pub admits: Signal<In, Bit>,
    pub head: Signal<Out, Head>,
    /// From then until its last step has been taken.
    pub stepping: Signal<Out, Bit>,
    pub steps: StreamOut<Head>,
    /// These three go with the step. `word` is zero if the packet has none for it.
    pub index: Signal<Out, Bits<2>>,
    pub last: Signal<Out, Bit>,
    pub word: Signal<Out, Word>,
    pub notes: StreamOut<Note>,
    pub busy: Signal<Out, Bit>,
    assembler: Assembler,
    stepper: Stepper,
    for_this_node: DataReg<Bit>,
    /// A whole packet waits to be handed on, or to be rejected.
    complete: Reg<Bit>,
    handed_on: Reg<Bit>,
    rejected: Reg<Bit>,
    was_spoiled: DataReg<Bit>,
    filling: Reg<Bit>,
    emptying: Reg<Bit>,
    has_word: DataReg<Bit>,
    is_good: Signal<Local, Bit>,
    /// Some flit of the packet had bad parity.
    tainted: Reg<Bit>,
    only_what_is_offered_is_taken: Assume,
    packet_has_one_fate: Assert,
    bad_parity_is_never_handed_on: Assert,
    bad_parity_is_caught: Cover,
    misrouted_packet_is_caught: Cover,
}

impl Receiver {
    pub fn new(class: usize) -> Self {
        Self {
            assembler: Assembler::new(class),
            ..Self::default()
        }
    }
}

impl Logic for Receiver {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, for_this_node, was_spoiled, has_word);
        child_setup!(self, assembler, stepper);
        reg_setup!(self, complete, handed_on, rejected);
        reg_setup!(self, filling, emptying, tainted);
        StreamIn::<Flit>::link(&mut self.flits, &mut self.assembler.flits);
        self.assembler.bank.next = self.filling.q.val();
        self.assembler.frees.next = self.handed_on.q.val() || self.notes.ready.val();
        self.assembler.read_address.next =
            bit_cast::<3, 2>(self.stepper.index.val()).replace_bit(2, self.emptying.q.val());
        self.head.next = self.assembler.head.val();
        self.head.next.failed = self.assembler.head.val().failed || self.assembler.marked.val();

        self.for_this_node.d.next = self.identity.val().present
            && self.assembler.head.val().node == self.identity.val().node;
        self.is_good.next = self.for_this_node.q.val() && !self.assembler.spoiled.val();
        self.stepper.heads.valid.next =
            self.complete.q.val() && self.is_good.val() && self.admits.val();
        self.stepper.heads.data.next = self.head.val();
        self.begins.next = self.stepper.heads.valid.val() && self.stepper.heads.ready.val();
        self.handed_on.d.next = self.begins.val();
        self.complete.d.next = self.assembler.ends.val()
            || (self.complete.q.val() && self.is_good.val() && !self.begins.val());
        self.filling.d.next = self.filling.q.val() != self.handed_on.q.val();

        self.rejected.d.next = (self.complete.q.val() && !self.is_good.val())
            || (self.rejected.q.val() && !self.notes.ready.val());
        self.was_spoiled.d.next = self.assembler.spoiled.val();
        self.notes.valid.next = self.rejected.q.val();
        self.notes.data.next.head = self.assembler.head.val();
        self.notes.data.next.spoiled = self.was_spoiled.q.val();

        StreamOut::<Head>::link(&mut self.steps, &mut self.stepper.steps);
        self.stepping.next = !self.stepper.heads.ready.val();
        self.index.next = self.stepper.index.val();
        self.last.next = self.stepper.last.val();
        self.has_word.d.next = self.assembler.head.val().words.any();
        if self.stepping.val() {
            self.has_word.d.next =
                bit_cast::<3, 2>(self.stepper.index.val()) < self.stepper.steps.data.val().words;
        }
        self.word.next = 0.into();
        if self.has_word.q.val() {
            self.word.next = self.assembler.word.val();
        }
        if self.stepper.steps.valid.val() && self.steps.ready.val() && self.stepper.last.val() {
            self.emptying.d.next = !self.emptying.q.val();
        }
        self.busy.next =
            self.flits.valid.val() || !self.assembler.is_empty.val() || self.stepping.val();

        if self.assembler.frees.val() {
            self.tainted.d.next = false;
        } else if self.flits.valid.val()
            && self.assembler.flits.ready.val()
            && self.flits.data.val().data.xor() != self.flits.data.val().parity
        {
            self.tainted.d.next = true;
        }
        self.only_what_is_offered_is_taken.holds.next =
            self.rejected.q.val() || !self.notes.ready.val();
        self.packet_has_one_fate.holds.next = self.assembler.flits.ready.val()
            != (self.complete.q.val() || self.handed_on.q.val() || self.rejected.q.val())
            && !(self.handed_on.q.val() && self.rejected.q.val());
        self.bad_parity_is_never_handed_on.holds.next =
            !(self.begins.val() && self.tainted.q.val());
        self.bad_parity_is_caught.holds.next = self.rejected.q.val() && self.tainted.q.val();
        self.misrouted_packet_is_caught.holds.next =
            self.rejected.q.val() && !self.was_spoiled.q.val();
    }
}
