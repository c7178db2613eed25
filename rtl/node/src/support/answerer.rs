use uncore_cells::prelude::*;

use crate::{Answer, Word};

/// The register that answers the processor. Its word changes only for one that was asked for.
///
/// - Latency: 1 cycle, and 2 from `will_pop` and `will_get`.
/// - Reset: zeros.
#[derive(LogicBlock, Contract, Default)]
pub struct Answerer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub done: Signal<In, Bit>,
    pub failed: Signal<In, Bit>,
    pub hit: Signal<In, Bit>,
    pub cached: Signal<In, Word>,
    pub will_pop: Signal<In, Bit>,
    pub prefetched: Signal<In, Word>,
    pub will_get: Signal<In, Bit>,
    pub status: Signal<In, Bits<32>>,
    pub replies: Signal<In, Bit>,
    pub reply: Signal<In, Word>,
    pub answer: Signal<Out, Answer>,
    given: Reg<Answer>,
    pops: Reg<Bit>,
    gets: Reg<Bit>,
}

impl Logic for Answerer {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, given, pops, gets);
        self.pops.d.next = self.will_pop.val();
        self.gets.d.next = self.will_get.val();
        self.given.d.next.done = self.done.val();
        self.given.d.next.failed = self.failed.val();
        if self.hit.val() {
            self.given.d.next.word = self.cached.val();
        } else if self.pops.q.val() {
            self.given.d.next.word = self.prefetched.val();
        } else if self.gets.q.val() {
            self.given.d.next.word = bit_cast::<64, 32>(self.status.val());
        } else if self.replies.val() {
            self.given.d.next.word = self.reply.val();
        }
        self.answer.next = self.given.q.val();
    }
}
