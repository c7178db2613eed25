use uncore_cells::prelude::*;

/// What a port and its machine owe each other: an answer for each question, one at a time.
#[derive(LogicBlock, Contract, Default)]
pub struct AnswerRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The machine takes a request that needs an answer.
    pub asked: Signal<In, Bit>,
    pub answered: Signal<In, Bit>,
    owed: Reg<Bit>,
    machine_answers_only_when_asked: Assume,
    port_asks_one_thing_at_a_time: Assert,
}

impl Logic for AnswerRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, owed);
        self.owed.d.next = (self.owed.q.val() || self.asked.val()) && !self.answered.val();
        self.machine_answers_only_when_asked.holds.next =
            !self.answered.val() || self.owed.q.val() || self.asked.val();
        self.port_asks_one_thing_at_a_time.holds.next = !(self.asked.val() && self.owed.q.val());
    }
}
