use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, StreamOutRules};
use uncore_ring::{Interrupt, Request, Response};

use crate::answer_rules::AnswerRules;
use crate::apb::{Apb, ApbRules, Transfer};
use crate::apb_decoder::{ApbDecoder, Meaning};
use crate::map::ring::*;

/// An APB4 port for a node of the ring: its registers, its copies and its interrupts.
///
/// Interrupts are posted, so that a processor can take one while its own is being refused.
/// An unmapped address, the wrong direction, a write of less than a word and the ring's own
/// errors give `pslverr`.
///
/// - Latency: `pready` comes 3 cycles after the setup, 5 for an interrupt, and 6 more than the
///   ring takes for a register or a copy.
/// - Reset: idle, with no failure noted.
/// - Assumes: the requester keeps to APB, and the ring answers only what it is asked.
#[derive(LogicBlock, Contract, Default)]
pub struct ApbRing {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub apb: Apb,
    /// An interrupt waits to be taken.
    pub irq: Signal<Out, Bit>,
    pub request: StreamOut<Request>,
    pub response: StreamIn<Response>,
    pub interrupt: StreamIn<Interrupt>,
    decoder: ApbDecoder,
    /// The transfer needs the ring, which an interrupt may still hold.
    waiting: Reg<Bit>,
    launching: Reg<Bit>,
    busy: Reg<Bit>,
    offering: Reg<Bit>,
    offer: Reg<Request>,
    sending: Reg<Bit>,
    send_failed: Reg<Bit>,
    done: Reg<Bit>,
    error: Reg<Bit>,
    result: Reg<Bits<32>>,
    transfer: Signal<Local, Transfer>,
    meaning: Signal<Local, Meaning>,
    answered: Signal<Local, Bit>,
    local: Signal<Local, Bit>,
    bus_rules: ApbRules,
    request_rules: StreamOutRules<Request>,
    answer_rules: AnswerRules,
    no_transfer_is_lost: Assert,
    takes_an_interrupt_while_sending: Cover,
    waits_for_its_interrupt: Cover,
}

impl Logic for ApbRing {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, decoder, bus_rules, request_rules, answer_rules);
        reg_setup!(self, waiting, launching, busy, offering, offer);
        reg_setup!(self, sending, send_failed, done, error, result);
        self.transfer.next.write = self.apb.pwrite.val();
        self.transfer.next.address = self.apb.paddr.val();
        self.transfer.next.data = self.apb.pwdata.val();
        self.transfer.next.strobes = self.apb.pstrb.val();
        self.decoder.transfer.next = self.transfer.val();
        self.decoder.setup.next = self.apb.psel.val() && !self.apb.penable.val();
        self.meaning.next = self.decoder.meaning.val();

        self.waiting.d.next =
            self.meaning.val().request || (self.waiting.q.val() && self.busy.q.val());
        self.launching.d.next = self.waiting.q.val() && !self.busy.q.val();
        self.busy.d.next = (self.waiting.q.val() && !self.busy.q.val())
            || (self.busy.q.val() && !self.response.valid.val());
        self.offering.d.next =
            self.launching.q.val() || (self.offering.q.val() && !self.request.ready.val());
        if self.launching.q.val() {
            self.offer.d.next = self.decoder.request.val();
            self.sending.d.next = self.decoder.sends.val();
        }
        if self.response.valid.val() && self.sending.q.val() {
            self.sending.d.next = false;
            self.send_failed.d.next = self.response.data.val().error;
        }
        self.request.valid.next = self.offering.q.val();
        self.request.data.next = self.offer.q.val();
        self.response.ready.next = true;
        self.interrupt.ready.next = self.meaning.val().take;
        self.irq.next = self.interrupt.valid.val();

        self.answered.next = self.response.valid.val() && !self.sending.q.val();
        self.local.next =
            self.meaning.val().mailbox || self.meaning.val().take || self.meaning.val().illegal;
        self.done.d.next = self.answered.val()
            || self.local.val()
            || (self.launching.q.val() && self.decoder.sends.val());
        self.error.d.next = (self.answered.val() && self.response.data.val().error)
            || (self.meaning.val().take && !self.interrupt.valid.val())
            || self.meaning.val().illegal;
        self.result.d.next = self.response.data.val().data;
        if self.meaning.val().take {
            self.result.d.next = self.interrupt.data.val().data;
        } else if self.meaning.val().mailbox {
            self.result.d.next = bit_cast::<32, 8>(self.interrupt.data.val().vector)
                .replace_bit(APB_MAILBOX_PENDING_BIT, self.interrupt.valid.val())
                .replace_bit(APB_MAILBOX_SENDING_BIT, self.sending.q.val())
                .replace_bit(APB_MAILBOX_FAILED_BIT, self.send_failed.q.val());
        }
        self.apb.pready.next = self.done.q.val();
        self.apb.pslverr.next = self.error.q.val();
        self.apb.prdata.next = self.result.q.val();

        self.bus_rules.select.next = self.apb.psel.val();
        self.bus_rules.enable.next = self.apb.penable.val();
        self.bus_rules.ready.next = self.done.q.val();
        self.bus_rules.transfer.next = self.transfer.val();
        self.request_rules.valid.next = self.offering.q.val();
        self.request_rules.ready.next = self.request.ready.val();
        self.request_rules.data.next = self.offer.q.val();
        self.answer_rules.asked.next = self.offering.q.val() && self.request.ready.val();
        self.answer_rules.answered.next = self.response.valid.val();
        self.no_transfer_is_lost.holds.next = (self.apb.psel.val() && self.apb.penable.val())
            == (self.decoder.decoding.val()
                || self.local.val()
                || self.meaning.val().request
                || self.waiting.q.val()
                || (self.busy.q.val() && !self.sending.q.val())
                || self.done.q.val());
        self.takes_an_interrupt_while_sending.holds.next =
            self.meaning.val().take && self.interrupt.valid.val() && self.sending.q.val();
        self.waits_for_its_interrupt.holds.next = self.waiting.q.val() && self.sending.q.val();
    }
}
