use uncore_cells::prelude::*;

/// One agent's finished operation, for one cycle. `wrong` is low at other times.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Report {
    pub result: Bits<32>,
    pub wrong: Bit,
    pub valid: Bit,
}

/// The reports of several agents, merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Tallies {
    pub results: Bits<32>,
    pub completed: Bits<8>,
    pub errors: Bits<8>,
    pub valid: Bit,
}

/// One link of a chain that merges the agents' reports, however many come at once.
///
/// - Latency: 1 cycle.
/// - Reset: nothing to report.
#[derive(LogicBlock, Contract, Default)]
pub struct Recorder {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub report: Signal<In, Report>,
    pub before: Signal<In, Tallies>,
    pub after: Signal<Out, Tallies>,
    held: Reg<Tallies>,
}

impl Logic for Recorder {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, held);
        self.after.next = self.held.q.val();
        self.held.d.next = self.before.val();
        if self.report.val().valid {
            self.held.d.next.valid = true;
            self.held.d.next.completed = self.before.val().completed + 1;
            self.held.d.next.results = self.before.val().results ^ self.report.val().result;
        }
        if self.report.val().wrong {
            self.held.d.next.errors = self.before.val().errors + 1;
        }
    }
}
