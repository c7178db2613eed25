use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::copies::Copies;
use crate::courier::Courier;
use crate::message::{Header, NODE_BITS, Opcode};
use crate::seat::{OfferOut, ReplyByte, WriteIn};
use crate::{Operation, Request, Response, Shape};

/// A node's wide port: turns each request into a message or a look at the node's copies.
///
/// It serves one request at a time, straight from the stream: `request.ready` is high for the
/// one cycle in which `response.valid` rises. The next starts once the response is taken.
///
/// - Latency: 4 cycles for a `Copy`; otherwise 1 cycle after the session's outcome.
/// - Reset: no response, with data of zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Port {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub cluster: Signal<In, Bits<2>>,
    pub node: Signal<In, Bits<NODE_BITS>>,
    pub request: StreamIn<Request>,
    pub response: StreamOut<Response>,
    pub offer: OfferOut,
    pub reply: Signal<In, ReplyByte>,
    pub write: WriteIn,
    pub values: Vec<Signal<Out, Bits<32>>>,
    copies: Copies,
    courier: Courier,
    /// The bytes that depend on the operation are ready before the grant can come.
    header: DataReg<Header>,
    address: DataReg<Bits<16>>,
    taking: Reg<Bit>,
    responding: Reg<Bit>,
    error: Reg<Bit>,
    result: Reg<Bits<32>>,
    pending: Signal<Local, Bit>,
    target: Signal<Local, Bits<7>>,
    done: Signal<Local, Bit>,
    answers_only_a_request: Assert,
    _register_block: u64,
}

impl Port {
    /// A port that keeps copies of the cluster bounds, and of its node's register in `groups`.
    pub fn new(shape: Shape, groups: &[u64]) -> Self {
        let copies = Copies::new(shape, groups);
        Self {
            values: several(copies.values.len()),
            copies,
            _register_block: shape.nodes() as u64,
            ..Self::default()
        }
    }
}

impl Logic for Port {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, copies, courier);
        reg_setup!(self, taking, responding, error, result);
        data_setup!(self, header, address);
        self.pending.next = self.request.valid.val() && !self.responding.q.val();
        self.copies.node.next = self.node.val();
        WriteIn::link(&mut self.write, &mut self.copies.write);
        self.copies.wanted.next =
            self.pending.val() && self.request.data.val().operation == Operation::Copy;
        self.copies.sought.next = self.request.data.val().address;
        for i in 0..self.values.len() {
            self.values[i].next = self.copies.values[i].val();
        }

        self.target.next = self.request.data.val().target;
        self.courier.interrupt.valid.next = self.pending.val() && !self.copies.wanted.val();
        self.courier.interrupt.data.next.target = self.target.val();
        self.courier.interrupt.data.next.vector = self.request.data.val().address.get_bits::<8>(0);
        self.courier.interrupt.data.next.data = self.request.data.val().data;
        self.courier.destination.next = self._register_block.into();
        if self.target.val().get_bits::<2>(NODE_BITS) == self.cluster.val() {
            self.courier.destination.next = self.target.val().get_bits::<NODE_BITS>(0);
        }
        self.courier.offer.outcome.next = self.offer.outcome.val();
        self.courier.offer.batch.next = self.offer.batch.val();

        self.header.d.next.destination = self._register_block.into();
        self.address.d.next = self.request.data.val().address;
        match self.request.data.val().operation {
            Operation::Read => self.header.d.next.opcode = Opcode::Read,
            Operation::Write => self.header.d.next.opcode = Opcode::Write,
            Operation::Interrupt => {
                self.header.d.next.opcode = self.courier.offer.message.val().opcode;
                self.header.d.next.destination = self.courier.offer.message.val().destination;
                self.address.d.next = self.courier.offer.message.val().address;
            }
            _ => self.header.d.next.opcode = Opcode::Silence,
        }
        self.offer.valid.next = self.courier.offer.valid.val();
        self.offer.message.next.opcode = self.header.q.val().opcode;
        self.offer.message.next.destination = self.header.q.val().destination;
        self.offer.message.next.address = self.address.q.val();
        self.offer.message.next.data = self.courier.offer.message.val().data;

        self.done.next = self.courier.interrupt.ready.val() || self.copies.looked.val();
        self.taking.d.next = self.done.val();
        self.responding.d.next =
            self.done.val() || (self.responding.q.val() && !self.response.ready.val());
        if self.done.val() {
            self.error.d.next = self.offer.outcome.val().failed
                || (self.copies.looked.val() && !self.copies.found.val());
        }
        if self.reply.val().valid {
            self.result.d.next =
                (self.result.q.val() << 8) | bit_cast::<32, 8>(self.reply.val().byte);
        } else if self.copies.found.val() {
            self.result.d.next = self.copies.word.val();
        }
        self.request.ready.next = self.taking.q.val();
        self.response.valid.next = self.responding.q.val();
        self.response.data.next.error = self.error.q.val();
        self.response.data.next.data = self.result.q.val();

        self.answers_only_a_request.holds.next = !self.done.val() || self.pending.val();
    }
}
