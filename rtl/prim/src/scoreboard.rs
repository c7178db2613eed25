use uncore_cells::prelude::*;

use crate::{EventCounter, Recorder, Report, Signature, Tallies, several};

/// A soak design's three outputs, from the reports of all its agents.
///
/// - Latency: a cycle for each agent, and 2 more.
/// - Reset: the counts are zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Scoreboard {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub reports: Vec<Signal<In, Report>>,
    pub completed: Signal<Out, Bits<32>>,
    pub errors: Signal<Out, Bits<32>>,
    pub signature: Signal<Out, Bits<32>>,
    recorders: Vec<Recorder>,
    completions: EventCounter<8>,
    mistakes: EventCounter<8>,
    hash: Signature,
    tallies: Signal<Local, Tallies>,
}

impl Scoreboard {
    pub fn new(agents: usize) -> Self {
        Self {
            reports: several(agents),
            recorders: several(agents),
            ..Self::default()
        }
    }
}

impl Logic for Scoreboard {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, completions, mistakes, hash);
        self.tallies.next.valid = false;
        self.tallies.next.completed = 0.into();
        self.tallies.next.errors = 0.into();
        self.tallies.next.results = 0.into();
        for i in 0..self.recorders.len() {
            child_setup!(self, recorders[i]);
            self.recorders[i].report.next = self.reports[i].val();
            self.recorders[i].before.next = self.tallies.val();
            self.tallies.next = self.recorders[i].after.val();
        }
        self.completions.events.next = self.tallies.val().completed;
        self.mistakes.events.next = self.tallies.val().errors;
        self.hash.valid.next = self.tallies.val().valid;
        self.hash.data.next = self.tallies.val().results;
        self.completed.next = self.completions.count.val();
        self.errors.next = self.mistakes.count.val();
        self.signature.next = self.hash.value.val();
    }
}
