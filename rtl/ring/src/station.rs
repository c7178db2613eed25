use uncore_cells::prelude::*;

use crate::Element;
use crate::compressor::Compressor;
use crate::listener::Listener;
use crate::message::{BATCH_AT, NODE_BITS, Opcode, Symbol, TARGET_AT};
use crate::responder::Responder;
use crate::seat::{DoorOut, OfferIn, ReplyByte, WriteOut};
use crate::sender::Sender;

/// A subscriber's place on the ring: its element, and the protocol that all subscribers share.
///
/// The owner of a session removes whatever reaches it, so nothing goes round twice, however
/// short the ring. An addressee removes the message that it claims.
///
/// - Latency: an offered header is in the element 2 cycles after the grant.
/// - Reset: no session.
#[derive(LogicBlock, Contract, Default)]
pub struct Station {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Its ring address.
    pub node: Signal<In, Bits<NODE_BITS>>,
    pub previous: Signal<In, Symbol>,
    pub symbol: Signal<Out, Symbol>,
    pub request: Signal<Out, Bit>,
    pub grant: Signal<In, Bit>,
    pub finish: Signal<Out, Bit>,
    pub expired: Signal<In, Bit>,
    pub offer: OfferIn,
    pub reply: Signal<Out, ReplyByte>,
    pub door: DoorOut,
    pub write: WriteOut,
    /// `write.address` has become that of a read or a write; `reads` tells which.
    pub look: Signal<Out, Bit>,
    pub reads: Signal<Out, Bit>,
    /// For the register block to give, 2 cycles after `look`. Zero at other times.
    pub found: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    /// For properties: some session is open.
    pub busy: Signal<In, Bit>,
    /// The element is taking this subscriber's symbol.
    pub writes: Signal<Out, Bit>,
    element: Element,
    listener: Listener,
    sender: Sender,
    compressor: Compressor,
    responder: Responder,
    looking: Reg<Bit>,
    answering: Reg<Bit>,
    collecting: Reg<Bit>,
    /// For properties: it has written in this session, and has done so as its owner.
    wrote: Reg<Bit>,
    spoke: Reg<Bit>,
    no_byte_passes_its_writer: Assert,
    is_empty_between_sessions: Assert,
    sends_only_while_granted: Assert,
    every_message_ends_its_session: Assert,
    nothing_is_left_for_the_next_session: Assert,
    is_refused: Cover,
    is_rejected: Cover,
    reads_a_register: Cover,
    hears_its_own_interrupt: Cover,
}

impl Logic for Station {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, element, listener, sender, compressor, responder);
        reg_setup!(self, looking, answering, collecting, wrote, spoke);
        self.listener.node.next = self.node.val();
        self.listener.previous.next = self.previous.val();

        self.sender.valid.next = self.offer.valid.val();
        self.sender.grant.next = self.grant.val();
        self.sender.expired.next = self.expired.val();
        self.sender.position.next = self.listener.position.val();
        self.sender.opcode.next = self.listener.opcode.val();
        self.sender.mine.next = self.listener.mine.val();
        self.request.next = self.sender.request.val();
        self.sender.accepts.next = self.door.verdict.val().accept;
        self.finish.next = self.sender.finish.val();
        self.offer.outcome.next = self.sender.outcome.val();
        self.offer.batch.next = self.listener.batch.val();
        self.compressor.start.next = self.sender.start.val();
        self.compressor.message.next = self.offer.message.val();

        self.reply.next.valid = self.collecting.q.val();
        self.reply.next.byte = self.previous.val().byte;
        self.collecting.d.next = self.sender.owns.val()
            && !self.sender.outcome.val().settled
            && (self.collecting.q.val() || self.listener.announced.val() == Opcode::Data);

        self.door.knock.next.valid = self.listener.knock.val();
        self.door.knock.next.repeated = self.listener.opcode.val() == Opcode::Repeat;
        self.door.knock.next.batch = self.listener.address.val().get_bit(BATCH_AT);
        self.door.interrupt.next.target = self.listener.address.val().get_bits::<7>(TARGET_AT);
        self.door.interrupt.next.vector = self.listener.address.val().get_bits::<8>(0);
        self.door.interrupt.next.data = self.listener.data.val();
        self.write.valid.next = self.listener.write.val();
        self.write.address.next = self.listener.address.val();
        self.write.data.next = self.listener.data.val();

        self.reads.next = self.listener.opcode.val() == Opcode::Read;
        self.look.next = self.looking.q.val();
        self.looking.d.next = self.listener.position.val().get_bit(1)
            && (self.reads.val() || self.listener.opcode.val() == Opcode::Write);
        self.answering.d.next =
            self.listener.position.val().get_bit(3) && self.listener.mine.val() && self.reads.val();
        self.responder.verdict.next = self.door.verdict.val();
        self.responder.read.next = self.answering.q.val();
        self.responder.found.next = self.found.val();
        self.responder.word.next = self.word.val();

        self.writes.next = self.compressor.sending.val() || self.responder.sending.val();
        self.element.previous.next = self.previous.val();
        self.element.own.next = self.responder.symbol.val();
        if self.compressor.sending.val() {
            self.element.own.next = self.compressor.symbol.val();
        }
        self.element.insert.next = self.writes.val();
        self.element.remove.next = self.sender.owns.val() || self.listener.claims.val();
        self.element.flush.next = self.expired.val();
        self.symbol.next = self.element.symbol.val();

        self.wrote.d.next = self.busy.val() && (self.wrote.q.val() || self.writes.val());
        self.spoke.d.next = self.grant.val() && (self.spoke.q.val() || self.writes.val());
        self.no_byte_passes_its_writer.holds.next = !self.wrote.q.val()
            || self.element.remove.val()
            || !(self.previous.val().header || self.previous.val().byte.any());
        self.is_empty_between_sessions.holds.next = self.busy.val()
            || !(self.writes.val() || self.symbol.val().header || self.symbol.val().byte.any());
        self.sends_only_while_granted.holds.next =
            self.grant.val() || !self.compressor.sending.val();
        self.every_message_ends_its_session.holds.next =
            !(self.expired.val() && self.spoke.q.val());
        self.nothing_is_left_for_the_next_session.holds.next = self.busy.val()
            || (self.listener.is_done.val()
                && !self.responder.starts.val()
                && !self.finish.val()
                && !self.door.verdict.val().accept);
        self.is_refused.holds.next = self.sender.outcome.val().refused;
        self.is_rejected.holds.next = self.sender.outcome.val().failed && self.spoke.q.val();
        self.reads_a_register.holds.next = self.collecting.q.val();
        self.hears_its_own_interrupt.holds.next =
            self.grant.val() && self.door.verdict.val().accept;
    }
}
