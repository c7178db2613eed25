use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use super::Symbol;
use super::queue::Queue;
use super::sealer::Sealer;
use super::symbol::{BUSY, ECHO, Stage};
use crate::NODE;

/// The command's slot and sequence bit, which an echo returns.
const TICKET: u64 = 0x3C00;

/// Makes an echo for each verdict, and queues it for the pump.
///
/// - Latency: 5 cycles.
/// - Reset: no echoes.
/// - Assumes: verdicts are at least 4 cycles apart.
#[derive(LogicBlock, Contract, Default)]
pub struct Echoer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Bits<NODE>>,
    pub answer: Signal<In, Bit>,
    pub busy: Signal<In, Bit>,
    pub command: Signal<In, Bits<16>>,
    pub source: Signal<In, Bits<NODE>>,
    pub pop: StreamOut<Symbol>,
    sealer: Sealer,
    queue: Queue,
    reply: DataReg<Bits<16>>,
    current: Reg<Stage>,
}

impl Echoer {
    pub fn new(depth: usize) -> Self {
        Self {
            queue: Queue::new(depth),
            ..Self::default()
        }
    }
}

impl Logic for Echoer {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, sealer, queue);
        reg_setup!(self, current);
        data_setup!(self, reply);
        self.current.d.next.first = self.answer.val();
        self.current.d.next.flag = self.answer.val() || self.current.q.val().first;
        self.current.d.next.valid = self.answer.val() || self.current.q.val().flag;
        if self.answer.val() {
            self.current.d.next.data = bit_cast::<16, NODE>(self.source.val());
            self.reply.d.next = (self.command.val() & TICKET)
                .replace_bit(ECHO, true)
                .replace_bit(BUSY, self.busy.val());
        } else if self.current.q.val().first {
            self.current.d.next.data = self.reply.q.val();
        } else {
            self.current.d.next.data = bit_cast::<16, NODE>(self.id.val());
        }
        self.sealer.open.next = self.current.q.val();
        self.queue.valid.next = self.sealer.sealed.val().valid;
        self.queue.symbol.next.data = self.sealer.sealed.val().data;
        self.queue.symbol.next.flag = self.sealer.sealed.val().flag;
        StreamOut::<Symbol>::link(&mut self.pop, &mut self.queue.pop);
    }
}
