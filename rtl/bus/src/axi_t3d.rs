use uncore_cells::prelude::*;
use uncore_node::{Access, Interrupts, ProcessorCore, Word};
use uncore_prim::StreamOutRules;

use crate::answer_rules::AnswerRules;
use crate::axi::AxiLite;
use crate::axi_front_end::AxiFrontEnd;
use crate::t3d_decoder::T3dDecoder;

const INTERRUPTS: usize = <Interrupts as Synth>::BITS;

/// A 64-bit AXI4-Lite port for a PE of the T3D: every access of its processor, as an address.
///
/// An unmapped address, the wrong direction, a write of less than a word and an access that
/// fails give `SLVERR`.
///
/// - Latency: a response comes 5 cycles after the offer, or 6 more than the PE takes.
/// - Reset: idle. Transfers wait for the machine's `ready`.
/// - Assumes: the manager keeps to AXI, and the PE answers only what it is asked.
#[derive(LogicBlock, Contract, Default)]
pub struct AxiT3d {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub axi: AxiLite<64, 8>,
    pub irq: Signal<Out, Interrupts>,
    pub ready: Signal<In, Bit>,
    pub processors: ProcessorCore,
    front: AxiFrontEnd<64, 8>,
    decoder: T3dDecoder,
    offering: Reg<Bit>,
    waiting: Reg<Bit>,
    polling: Reg<Bit>,
    done: Reg<Bit>,
    failed: Reg<Bit>,
    result: Reg<Word>,
    asks: Signal<Local, Bit>,
    taken: Signal<Local, Bit>,
    ends: Signal<Local, Bit>,
    interrupts: Signal<Local, Bits<INTERRUPTS>>,
    access_rules: StreamOutRules<Access>,
    answer_rules: AnswerRules,
    manager_keeps_its_offers: Assume,
    silent_access_has_to_wait: Cover,
}

impl Logic for AxiT3d {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, front, decoder, access_rules, answer_rules);
        reg_setup!(self, offering, waiting, polling, done, failed, result);
        AxiLite::<64, 8>::link(&mut self.axi, &mut self.front.axi);
        self.front.open.next = self.ready.val();
        self.decoder.write.next = self.front.write.val();
        self.decoder.address.next = self.front.address.val();
        self.decoder.data.next = self.front.data.val();
        self.processors.valid.next = self.offering.q.val();
        self.processors.access.next = self.decoder.access.val();
        self.irq.next = self.processors.interrupts.val();

        self.asks.next = self.front.start.val() && self.decoder.asks.val();
        self.taken.next = self.offering.q.val() && self.processors.ready.val();
        self.ends.next =
            self.processors.answer.val().done || (self.taken.val() && self.decoder.silent.val());
        self.offering.d.next = self.asks.val() || (self.offering.q.val() && !self.taken.val());
        self.waiting.d.next = self.asks.val() || (self.waiting.q.val() && !self.ends.val());
        self.polling.d.next = self.front.start.val() && self.decoder.polls.val();
        self.done.d.next = self.ends.val() || (self.front.start.val() && !self.asks.val());
        self.failed.d.next = !self.decoder.polls.val();
        self.interrupts.next = self.processors.interrupts.val().into();
        // Loading until the answer has come keeps the PE's `done` off the wide enable.
        if self.waiting.q.val() {
            self.failed.d.next = self.processors.answer.val().failed && !self.decoder.silent.val();
            self.result.d.next = self.processors.answer.val().word;
        } else if self.polling.q.val() {
            self.result.d.next = bit_cast::<64, INTERRUPTS>(self.interrupts.val());
        }
        self.front.working.next = self.waiting.q.val() || self.done.q.val();
        self.front.done.next = self.done.q.val();
        self.front.failed.next = self.failed.q.val();
        self.front.result.next = self.result.q.val();

        self.manager_keeps_its_offers.holds.next = self.front.lawful.val();
        self.access_rules.valid.next = self.offering.q.val();
        self.access_rules.ready.next = self.processors.ready.val();
        self.access_rules.data.next = self.decoder.access.val();
        self.answer_rules.asked.next = self.taken.val() && !self.decoder.silent.val();
        self.answer_rules.answered.next = self.processors.answer.val().done;
        self.silent_access_has_to_wait.holds.next =
            self.offering.q.val() && !self.taken.val() && self.decoder.silent.val();
    }
}
