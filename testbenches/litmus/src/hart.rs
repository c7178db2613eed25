//! Interprets one thread, from each access to the next.

use uncore_coherence::Operation;

use crate::condition::Observable;
use crate::instruction::{Instruction, Operand, Register};
use crate::test::{Flaw, State, Test};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Access {
        operation: Operation,
        location: usize,
        value: i32,
    },
    Fence,
    End,
}

/// Why a thread cannot go on.
pub enum Halt {
    Flawed(Flaw),
    /// The instructions that it was allowed are used up, at this line.
    OutOfFuel(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Hart {
    thread: usize,
    next: usize,
    registers: [i64; 32],
}

impl Hart {
    pub fn all(test: &Test) -> Vec<Self> {
        let hart = |thread: usize| Self {
            thread,
            next: 0,
            registers: test.threads[thread].registers,
        };
        (0..test.threads.len()).map(hart).collect()
    }

    /// Goes on to the next step that needs the memory, and stays there until it is retired.
    pub fn advance(&mut self, test: &Test, fuel: &mut u64) -> Result<Step, Halt> {
        while let Some(line) = test.threads[self.thread].code.get(self.next) {
            *fuel = fuel.checked_sub(1).ok_or(Halt::OutOfFuel(line.number))?;
            match line.instruction {
                Instruction::Compute {
                    function,
                    word,
                    result,
                    left,
                    right,
                } => {
                    let right = match right {
                        Operand::Register(register) => self.registers[register],
                        Operand::Number(number) => number,
                    };
                    let value = match word {
                        true => function.apply_to_words(self.registers[left], right),
                        false => function.apply(self.registers[left], right),
                    };
                    self.finish(result, value);
                }
                Instruction::Branch {
                    comparison,
                    when,
                    left,
                    right,
                    target,
                } => {
                    let holds = comparison.apply(self.registers[left], self.registers[right]) != 0;
                    self.next = if holds == when { target } else { self.next + 1 };
                }
                Instruction::Access {
                    operation,
                    data,
                    base,
                    offset,
                    ..
                } => {
                    let address = self.registers[base].wrapping_add(offset);
                    let Some(location) = test.location_at(address) else {
                        let why = format!(
                            "P{0} finds no location at {offset}(x{base}); \
                             give it one in the initial state, as in `{0}:x{base}=x;`",
                            self.thread
                        );
                        return Flaw::at(line.number, why).map_err(Halt::Flawed);
                    };
                    let value = self.registers[data] as i32;
                    return Ok(Step::Access {
                        operation,
                        location,
                        value,
                    });
                }
                Instruction::Fence => return Ok(Step::Fence),
            }
        }
        Ok(Step::End)
    }

    /// Ends the step that [`Self::advance`] gave, with the word that it found.
    pub fn retire(&mut self, test: &Test, word: i32) {
        match test.threads[self.thread].code[self.next].instruction {
            Instruction::Access { result, .. } => self.finish(result, word.into()),
            _ => self.next += 1,
        }
    }

    fn finish(&mut self, result: Register, value: i64) {
        if result != 0 {
            self.registers[result] = value;
        }
        self.next += 1;
    }
}

/// What the test's condition sees of threads that have ended, and of their memory.
pub fn final_state(test: &Test, harts: &[Hart], memory: &[i32]) -> State {
    let value = |what| match what {
        Observable::Register { thread, number } => harts[thread].registers[number],
        Observable::Location(location) => memory[location].into(),
    };
    test.condition.observables().map(value).collect()
}
