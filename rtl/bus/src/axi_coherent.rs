use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, HOME, OFFSET, Operation, Request, Response, Word};
use uncore_prim::{StreamIn, StreamOut, StreamOutRules};

use crate::answer_rules::AnswerRules;
use crate::axi::AxiLite;
use crate::axi_front_end::AxiFrontEnd;
use crate::map::coherent::*;

/// Bits of a word's offset that the bus gives, and those that the page adds.
const NEAR: usize = AXI_HOME_SHIFT - 2;
const PAGE: usize = OFFSET - NEAR;
const PAGE_SHIFT: u64 = NEAR as u64;
const HOME_SHIFT: u64 = OFFSET as u64;
/// Bits of a byte address in one window.
const WINDOW: u64 = (AXI_HOME_SHIFT + HOME) as u64;

/// A 32-bit AXI4-Lite port for a processor of a coherent machine.
///
/// An unmapped address, the wrong direction, a write of less than a word and the machine's own
/// errors give `SLVERR`.
///
/// - Latency: a response comes 5 cycles after the offer, or 6 more than the machine takes.
/// - Reset: the operand and the page are zero. Transfers wait for the machine's `ready`.
/// - Assumes: the manager keeps to AXI, and the machine answers only what it is asked.
#[derive(LogicBlock, Contract, Default)]
pub struct AxiCoherent {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub axi: AxiLite<32, 4>,
    pub ready: Signal<In, Bit>,
    pub request: StreamOut<Request>,
    pub response: StreamIn<Response>,
    front: AxiFrontEnd<32, 4>,
    in_a_window: Reg<Bit>,
    at_operand: Reg<Bit>,
    at_fence: Reg<Bit>,
    at_page: Reg<Bit>,
    operation: Reg<Operation>,
    word: Reg<Word>,
    operand: Reg<Word>,
    page: Reg<Bits<PAGE>>,
    sets_operand: Reg<Bit>,
    sets_page: Reg<Bit>,
    offering: Reg<Bit>,
    waiting: Reg<Bit>,
    done: Reg<Bit>,
    failed: Reg<Bit>,
    result: Reg<Word>,
    window: Signal<Local, Bits<30>>,
    stores: Signal<Local, Bit>,
    asks: Signal<Local, Bit>,
    offer: Signal<Local, Request>,
    request_rules: StreamOutRules<Request>,
    answer_rules: AnswerRules,
    manager_keeps_its_offers: Assume,
    swaps_on_another_page: Cover,
}

impl Logic for AxiCoherent {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, front, request_rules, answer_rules);
        reg_setup!(self, in_a_window, at_operand, at_fence, at_page, operation);
        reg_setup!(self, word, operand, page, sets_operand, sets_page);
        reg_setup!(self, offering, waiting, done, failed, result);
        AxiLite::<32, 4>::link(&mut self.axi, &mut self.front.axi);
        self.front.open.next = self.ready.val();

        self.window.next = self.front.address.val() >> WINDOW;
        self.at_operand.d.next = self.front.address.val() >> 2 == AXI_OPERAND >> 2;
        self.at_fence.d.next = self.front.address.val() >> 2 == AXI_FENCE >> 2;
        self.at_page.d.next = self.front.address.val() >> 2 == AXI_PAGE >> 2;
        self.word.d.next = self.front.data.val();
        self.in_a_window.d.next = false;
        self.operation.d.next = Operation::Fence;
        if self.window.val() == AXI_MEMORY >> WINDOW {
            self.in_a_window.d.next = true;
            self.operation.d.next = Operation::Read;
            if self.front.write.val() {
                self.operation.d.next = Operation::Write;
            }
        } else if self.window.val() == AXI_SWAP >> WINDOW {
            self.in_a_window.d.next = !self.front.write.val();
            self.operation.d.next = Operation::Swap;
            self.word.d.next = self.operand.q.val();
        } else if self.window.val() == AXI_EVICT >> WINDOW {
            self.in_a_window.d.next = self.front.write.val();
            self.operation.d.next = Operation::Evict;
        }

        self.stores.next = self.front.start.val() && self.front.write.val();
        self.asks.next = (self.front.start.val() && self.in_a_window.q.val())
            || (self.stores.val() && self.at_fence.q.val());
        self.sets_operand.d.next = self.stores.val() && self.at_operand.q.val();
        self.sets_page.d.next = self.stores.val() && self.at_page.q.val();
        if self.sets_operand.q.val() {
            self.operand.d.next = self.front.data.val();
        }
        if self.sets_page.q.val() {
            self.page.d.next = self.front.data.val().get_bits::<PAGE>(0);
        }
        self.offering.d.next =
            self.asks.val() || (self.offering.q.val() && !self.request.ready.val());
        self.offer.next.operation = self.operation.q.val();
        self.offer.next.data = self.word.q.val();
        self.offer.next.address =
            (bit_cast::<ADDRESS, HOME>(self.front.address.val().get_bits::<HOME>(AXI_HOME_SHIFT))
                << HOME_SHIFT)
                | (bit_cast::<ADDRESS, PAGE>(self.page.q.val()) << PAGE_SHIFT)
                | bit_cast::<ADDRESS, NEAR>(self.front.address.val().get_bits::<NEAR>(2));
        self.request.valid.next = self.offering.q.val();
        self.request.data.next = self.offer.val();

        self.response.ready.next = true;
        self.waiting.d.next =
            self.asks.val() || (self.waiting.q.val() && !self.response.valid.val());
        self.done.d.next =
            self.response.valid.val() || (self.front.start.val() && !self.asks.val());
        self.failed.d.next =
            !(self.front.write.val() && (self.at_operand.q.val() || self.at_page.q.val()));
        // Loading until the response has come keeps the machine's `valid` off the wide enable.
        if self.waiting.q.val() {
            self.failed.d.next = self.response.data.val().error;
            self.result.d.next = self.response.data.val().data;
        }
        self.front.working.next = self.waiting.q.val() || self.done.q.val();
        self.front.done.next = self.done.q.val();
        self.front.failed.next = self.failed.q.val();
        self.front.result.next = self.result.q.val();

        self.manager_keeps_its_offers.holds.next = self.front.lawful.val();
        self.request_rules.valid.next = self.offering.q.val();
        self.request_rules.ready.next = self.request.ready.val();
        self.request_rules.data.next = self.offer.val();
        self.answer_rules.asked.next = self.offering.q.val() && self.request.ready.val();
        self.answer_rules.answered.next = self.response.valid.val();
        self.swaps_on_another_page.holds.next = self.offering.q.val()
            && self.operation.q.val() == Operation::Swap
            && self.page.q.val().any();
    }
}
