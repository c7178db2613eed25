use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_memory::{Access, BEAT_ADDRESS_BITS, MemoryReply, MemoryRequest};
use uncore_prim::{Fifo, StreamIn, StreamOut};

use crate::merge::Merge;
use crate::offer_rules::OfferRules;
use crate::{ADDRESS_BITS, Action, Fetched, MemoryOp, Reader, Snoop};

/// The processor, the network, the engine, the message queue and the control port.
pub const CLIENTS: usize = 5;

/// A read that memory has taken.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct Claim {
    reader: Reader,
    odd: Bit,
}

/// Shares a PE's memory among its clients, a word at a time and in turn.
///
/// An access has its place in the memory's order from the edge on which it is taken here.
/// Nothing can stall a fetched word, so the hub never waits for anything but memory.
///
/// - Latency: 2 cycles to memory and 1 back. `snoop` comes the cycle after a write is taken.
/// - Reset: idle.
/// - Assumes: memory answers only reads, and owes at most four answers.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct MemoryHub {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub clients: [StreamIn<MemoryOp>; CLIENTS],
    pub fetched: Signal<Out, Fetched>,
    /// Goes with `fetched`.
    pub corrected: Signal<Out, Bit>,
    pub snoop: Signal<Out, Snoop>,
    pub request: StreamOut<MemoryRequest>,
    pub reply_valid: Signal<In, Bit>,
    pub reply: Signal<In, MemoryReply>,
    #[default(Merge::new(CLIENTS))]
    turns: Merge<MemoryOp>,
    #[default(Fifo::new(4))]
    claims: Fifo<Claim>,
    /// A swap has made its read.
    swapping: Reg<Bit>,
    found: Reg<Fetched>,
    was_corrected: Reg<Bit>,
    op: Signal<Local, MemoryOp>,
    reads: Signal<Local, Bit>,
    claim: Signal<Local, Claim>,
    offer_rules: [OfferRules; CLIENTS],
    memory_keeps_up: Assume,
    swap_is_indivisible: Assert,
}

impl Logic for MemoryHub {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, turns, claims);
        reg_setup!(self, swapping, found, was_corrected);
        for i in 0..CLIENTS {
            StreamIn::<MemoryOp>::link(&mut self.clients[i], &mut self.turns.inputs[i]);
        }
        self.op.next = self.turns.merged.data.val();
        self.snoop.next.writes =
            self.turns.merged.valid.val() && self.op.val().action != Action::Read;
        self.snoop.next.address = self.op.val().address;

        self.reads.next = self.op.val().action == Action::Read
            || (self.op.val().action == Action::Swap && !self.swapping.q.val());
        self.request.valid.next = self.turns.merged.valid.val();
        self.request.data.next.access = Access::Write;
        if self.reads.val() {
            self.request.data.next.access = Access::Read;
        } else if self.op.val().action == Action::Flip {
            self.request.data.next.access = Access::Flip;
        }
        self.request.data.next.beat =
            bit_cast::<BEAT_ADDRESS_BITS, ADDRESS_BITS>(self.op.val().address >> 1);
        self.request.data.next.words = 1.into();
        if self.op.val().address.get_bit(0) {
            self.request.data.next.words = 2.into();
        }
        self.request.data.next.even = self.op.val().word;
        self.request.data.next.odd = self.op.val().word;
        self.turns.merged.ready.next = self.request.ready.val()
            && (self.op.val().action != Action::Swap || self.swapping.q.val());
        self.claims.push.valid.next = false;
        if self.request.valid.val() && self.request.ready.val() {
            self.swapping.d.next = !self.turns.merged.ready.val();
            self.claims.push.valid.next = self.reads.val();
        }
        self.claims.push.data.next.reader = self.op.val().reader;
        self.claims.push.data.next.odd = self.op.val().address.get_bit(0);

        self.claims.pop.ready.next = self.reply_valid.val();
        self.claim.next = self.claims.pop.data.val();
        self.found.d.next.processor = false;
        self.found.d.next.network = false;
        self.found.d.next.blt_data = false;
        self.found.d.next.blt_index = false;
        self.found.d.next.failed = false;
        self.was_corrected.d.next = false;
        if self.reply_valid.val() {
            self.found.d.next.processor = self.claim.val().reader == Reader::Processor;
            self.found.d.next.network = self.claim.val().reader == Reader::Network;
            self.found.d.next.blt_data = self.claim.val().reader == Reader::BltData;
            self.found.d.next.blt_index = self.claim.val().reader == Reader::BltIndex;
            self.found.d.next.word = self.reply.val().even;
            self.found.d.next.failed = self.reply.val().failed.get_bit(0);
            self.was_corrected.d.next = self.reply.val().corrected.get_bit(0);
            if self.claim.val().odd {
                self.found.d.next.word = self.reply.val().odd;
                self.found.d.next.failed = self.reply.val().failed.get_bit(1);
                self.was_corrected.d.next = self.reply.val().corrected.get_bit(1);
            }
        }
        self.fetched.next = self.found.q.val();
        self.corrected.next = self.was_corrected.q.val();

        self.memory_keeps_up.holds.next = (!self.reply_valid.val() || self.claims.pop.valid.val())
            && (!self.claims.push.valid.val() || self.claims.push.ready.val());
        for i in 0..CLIENTS {
            child_setup!(self, offer_rules[i]);
            self.offer_rules[i].valid.next = self.clients[i].valid.val();
            self.offer_rules[i].ready.next = self.turns.inputs[i].ready.val();
        }
        self.swap_is_indivisible.holds.next = !self.swapping.q.val()
            || (self.turns.merged.valid.val() && self.op.val().action == Action::Swap);
    }
}
