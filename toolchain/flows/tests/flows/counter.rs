//! The design under test, and the ways in which it can be broken.

use uncore_toolchain::prelude::*;
use uncore_toolchain::{Netlist, Result};

pub const NAME: &str = "counter";

/// Counts steps from 0 to its last value and round again, and shows the last word taken.
#[derive(LogicBlock, Contract, Default)]
pub struct Counter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub step: Signal<In, Bit>,
    pub word: Signal<In, Bits<4>>,
    pub count: Signal<Out, Bits<32>>,
    pub taken_valid: Signal<Out, Bit>,
    pub taken: Signal<Out, Bits<4>>,
    steps: Reg<Bits<32>>,
    has_word: Reg<Bit>,
    last_word: DataReg<Bits<4>>,
    spare_word: DataReg<Bits<4>>,
    word_is_small: Assume,
    stays_in_range: Assert,
    has_a_word_once_it_counts: Assert,
    reaches_the_mark: Cover,
    /// The value after which it wraps.
    pub _last: u64,
    /// The most that its assertion allows.
    pub _most: u64,
    /// The value that its cover looks for.
    pub _mark: u64,
    /// Its assumption is that `word` is below this.
    pub _word_limit: u64,
    /// Shows a register that nothing ever fills in place of the word.
    pub _forgets: bool,
}

impl Counter {
    pub fn healthy() -> Self {
        Self {
            _last: 5,
            _most: 5,
            _mark: 5,
            _word_limit: 15,
            ..Self::default()
        }
    }

    pub fn netlist(&self) -> Netlist {
        elaborate(self, NAME).unwrap()
    }

    /// Resets it and takes `steps` steps, with a rest before each; gives every count seen.
    pub fn run(self, steps: u64, options: Options) -> Result<(Sim, Vec<u64>)> {
        let mut wiring = Wiring::new(self, |it| &mut it.clock);
        let (reset, step) = (
            wiring.input(|it| &mut it.reset),
            wiring.input(|it| &mut it.step),
        );
        let (word, count) = (
            wiring.input(|it| &mut it.word),
            wiring.output(|it| &it.count),
        );
        let mut sim = wiring.start(&Options {
            name: Some(NAME.to_owned()),
            ..options
        })?;
        sim.set(reset, true);
        sim.tick()?;
        sim.set(reset, false);
        let mut counts = Vec::new();
        for cycle in 0..2 * steps {
            sim.set(step, cycle % 2 == 1);
            sim.set_u64(word, cycle % 15);
            sim.tick()?;
            counts.push(sim.get_u64(count));
        }
        Ok((sim, counts))
    }
}

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, steps, has_word);
        data_setup!(self, last_word, spare_word);
        if self.step.val() {
            self.steps.d.next = self.steps.q.val() + 1;
            if self.steps.q.val() == self._last {
                self.steps.d.next = 0.into();
            }
            self.has_word.d.next = true;
            self.last_word.d.next = self.word.val();
        }
        self.count.next = self.steps.q.val();
        self.taken_valid.next = self.has_word.q.val();
        self.taken.next = self.last_word.q.val();
        if self._forgets {
            self.taken.next = self.spare_word.q.val();
        }

        self.word_is_small.holds.next = self.word.val() < self._word_limit;
        self.stays_in_range.holds.next = self.steps.q.val() <= self._most;
        self.has_a_word_once_it_counts.holds.next =
            self.has_word.q.val() || !self.steps.q.val().any();
        self.reaches_the_mark.holds.next = self.steps.q.val() == self._mark;
    }
}
