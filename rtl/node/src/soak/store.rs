use uncore_cells::prelude::*;

use super::programs::{Instruction, programs};

/// The choices of operation. Those past the number of programs repeat the first ones.
const CHOICES: usize = 16;

/// The agent's programs, in read-only logic.
///
/// - Latency: 1 cycle from `start` or `step` to the counter, and 1 more to `instruction`.
/// - Reset: none.
#[derive(LogicBlock, Contract)]
pub struct ProgramStore {
    pub clock: Signal<In, Clock>,
    /// Goes to the program that takes a message if `receives`, and otherwise to `choice`.
    pub start: Signal<In, Bit>,
    pub receives: Signal<In, Bit>,
    pub choice: Signal<In, Bits<4>>,
    pub step: Signal<In, Bit>,
    pub instruction: Signal<Out, Instruction>,
    instructions: Vec<Constant<Instruction>>,
    starts: Vec<Constant<Bits<7>>>,
    counter: DataReg<Bits<7>>,
    fetched: DataReg<Instruction>,
}

impl Default for ProgramStore {
    fn default() -> Self {
        let programs = programs();
        let start = |program: usize| programs[..program].iter().map(Vec::len).sum::<usize>();
        let chosen = (1..programs.len()).cycle().take(CHOICES);
        Self {
            clock: Signal::default(),
            start: Signal::default(),
            receives: Signal::default(),
            choice: Signal::default(),
            step: Signal::default(),
            instruction: Signal::default(),
            instructions: programs
                .iter()
                .flatten()
                .copied()
                .map(Constant::new)
                .collect(),
            starts: chosen
                .map(|program| Constant::new(start(program).to_bits()))
                .collect(),
            counter: DataReg::default(),
            fetched: DataReg::default(),
        }
    }
}

impl Logic for ProgramStore {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, counter, fetched);
        self.instruction.next = self.fetched.q.val();
        if self.start.val() {
            self.counter.d.next = 0.into();
            for i in 0..CHOICES {
                if !self.receives.val() && self.choice.val().index() == i {
                    self.counter.d.next = self.starts[i].val();
                }
            }
        } else if self.step.val() {
            self.counter.d.next = self.counter.q.val() + 1;
        }
        self.fetched.d.next = self.instructions[0].val();
        for i in 1..self.instructions.len() {
            if self.counter.q.val().index() == i {
                self.fetched.d.next = self.instructions[i].val();
            }
        }
    }
}
