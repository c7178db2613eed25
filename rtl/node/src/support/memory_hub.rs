use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_memory::{Access, BEAT_ADDRESS_BITS, MemoryReply, MemoryRequest};
use uncore_prim::{Fifo, StreamIn, StreamOut};

use crate::merge::Merge;
use crate::{ADDRESS_BITS, Action, Fetched, MemoryOp, Reader, Snoop, Word};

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
    reader: Reg<Reader>,
    word: Reg<Word>,
    failed: Reg<Bit>,
    was_corrected: Reg<Bit>,
    op: Signal<Local, MemoryOp>,
    reads: Signal<Local, Bit>,
    every_reply_was_asked_for: Assume,
}

impl Logic for MemoryHub {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, turns, claims);
        reg_setup!(self, swapping, reader, word, failed, was_corrected);
        for i in 0..CLIENTS {
            StreamIn::<MemoryOp>::link(&mut self.clients[i], &mut self.turns.inputs[i]);
        }
        self.op.next = self.turns.merged.data.val();
        self.snoop.next.writes =
            self.turns.merged.valid.val() && self.op.val().action != Action::Read;
        self.snoop.next.address = self.op.val().address;

        self.reads.next = self.op.val().action == Action::Read
            || (self.op.val().action == Action::Swap && !self.swapping.q.val());
        self.request.valid.next =
            self.turns.merged.valid.val() && (!self.reads.val() || self.claims.push.ready.val());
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
        self.turns.merged.ready.next = false;
        self.claims.push.valid.next = false;
        if self.request.valid.val() && self.request.ready.val() {
            self.swapping.d.next = self.op.val().action == Action::Swap && !self.swapping.q.val();
            self.turns.merged.ready.next = !self.swapping.d.val();
            self.claims.push.valid.next = self.reads.val();
        }
        self.claims.push.data.next.reader = self.op.val().reader;
        self.claims.push.data.next.odd = self.op.val().address.get_bit(0);

        self.claims.pop.ready.next = self.reply_valid.val();
        self.reader.d.next = Reader::Nobody;
        self.failed.d.next = false;
        self.was_corrected.d.next = false;
        if self.reply_valid.val() {
            self.reader.d.next = self.claims.pop.data.val().reader;
            self.word.d.next = self.reply.val().even;
            self.failed.d.next = self.reply.val().failed.get_bit(0);
            self.was_corrected.d.next = self.reply.val().corrected.get_bit(0);
            if self.claims.pop.data.val().odd {
                self.word.d.next = self.reply.val().odd;
                self.failed.d.next = self.reply.val().failed.get_bit(1);
                self.was_corrected.d.next = self.reply.val().corrected.get_bit(1);
            }
        }
        self.fetched.next.reader = self.reader.q.val();
        self.fetched.next.failed = self.failed.q.val();
        self.fetched.next.word = self.word.q.val();
        self.corrected.next = self.was_corrected.q.val();

        self.every_reply_was_asked_for.holds.next =
            !self.reply_valid.val() || self.claims.pop.valid.val();
    }
}
