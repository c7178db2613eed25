use uncore_cells::prelude::*;

use super::intake::Asked;
use super::junction::News;
use super::sequencer::{PHASES, Phase};

/// What the sequencer promises the processor, and what it needs of the blocks around it.
#[derive(LogicBlock, Contract, Default)]
pub struct SequencerRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub phase: Signal<In, Phase>,
    pub begins: Signal<In, Bit>,
    pub asked: Signal<In, Asked>,
    pub probes: Signal<In, Bit>,
    pub hurries: Signal<In, Bit>,
    pub paused: Signal<In, Bit>,
    pub give_up: Signal<In, Bit>,
    pub news: Signal<In, News>,
    pub hit: Signal<In, Bit>,
    pub any_prefetch: Signal<In, Bit>,
    pub prefetch_arrived: Signal<In, Bit>,
    pub register_done: Signal<In, Bit>,
    pub register_failed: Signal<In, Bit>,
    pub done: Signal<In, Bit>,
    pub failed: Signal<In, Bit>,
    owes_an_answer: Reg<Bit>,
    may_offer: Reg<Bit>,
    phases: Signal<Local, Bits<PHASES>>,
    /// A bit for each way on from `decode`, and for each way on from `away`.
    ways: Signal<Local, Bits<7>>,
    events: Signal<Local, Bits<5>>,
    one_phase_at_a_time: Assert,
    each_access_gets_one_answer: Assert,
    no_request_starts_while_paused: Assert,
    access_begins_only_at_rest: Assume,
    access_is_of_one_kind: Assume,
    news_was_awaited: Assume,
    only_a_line_follows_its_first_word: Assume,
    other_blocks_answer_only_when_asked: Assume,
}

impl Logic for SequencerRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, owes_an_answer, may_offer);
        self.phases.next = self.phase.val().into();
        self.owes_an_answer.d.next =
            self.begins.val() || (self.owes_an_answer.q.val() && !self.done.val());
        self.may_offer.d.next = self.phase.val().offer || !self.paused.val();
        self.one_phase_at_a_time.holds.next = !(self.phases.val() & (self.phases.val() - 1)).any();
        self.each_access_gets_one_answer.holds.next = (self.owes_an_answer.q.val()
            || !self.done.val())
            && (self.phases.val().any() || !self.owes_an_answer.q.val())
            && (self.done.val() || !self.failed.val());
        self.no_request_starts_while_paused.holds.next =
            self.may_offer.q.val() || !self.phase.val().offer;

        self.access_begins_only_at_rest.holds.next =
            !(self.begins.val() && self.phases.val().any());
        self.ways.next = bits::<7>(0)
            .replace_bit(0, self.probes.val())
            .replace_bit(1, self.hurries.val())
            .replace_bit(2, self.asked.val().fences)
            .replace_bit(3, self.asked.val().flushes)
            .replace_bit(4, self.asked.val().pops)
            .replace_bit(5, self.asked.val().gets)
            .replace_bit(6, self.asked.val().sets);
        self.access_is_of_one_kind.holds.next = !(self.ways.val() & (self.ways.val() - 1)).any();
        self.events.next = bits::<5>(0)
            .replace_bit(0, self.news.val().accepted)
            .replace_bit(1, self.news.val().refused)
            .replace_bit(2, self.news.val().returned)
            .replace_bit(3, self.give_up.val() && self.phase.val().away)
            .replace_bit(4, self.news.val().awaited);
        self.news_was_awaited.holds.next = (self.phase.val().away || !self.events.val().any())
            && !(self.events.val() & (self.events.val() - 1)).any();
        self.only_a_line_follows_its_first_word.holds.next =
            self.owes_an_answer.q.val() || !self.events.val().get_bits::<4>(0).any();
        self.other_blocks_answer_only_when_asked.holds.next = (self.phase.val().judge
            || !self.hit.val())
            && (self.any_prefetch.val() || !self.prefetch_arrived.val())
            && (self.phase.val().register || !self.register_done.val())
            && (self.register_done.val() || !self.register_failed.val());
    }
}
