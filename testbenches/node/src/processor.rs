//! Drives a processor's port through the steps of one verb at a time.

use std::collections::VecDeque;

use uncore_harness::{Check, Mismatch, Value};
use uncore_node::{Access, Answer, Interrupts, Op, ProcessorPort, Register};
use uncore_toolchain::prelude::{Bit, Block, Packed};
use uncore_toolchain::{Input, Output, Sim, Wiring};

use crate::job::Job;
use crate::program::{Step, get};

#[derive(Clone)]
pub struct Processor {
    valid: Input<Bit>,
    access: Input<Access>,
    ready: Output<Bit>,
    answer: Output<Answer>,
    interrupts: Output<Interrupts>,
    pub job: Option<Job>,
    steps: VecDeque<Step>,
    offering: bool,
    awaits_an_answer: bool,
    words: Vec<u64>,
    failed: bool,
    /// The word of the last answer.
    shown: u64,
}

impl Processor {
    pub fn wire<B: Block + 'static>(
        wiring: &mut Wiring<B>,
        port: impl Fn(&mut B) -> &mut ProcessorPort + Copy + 'static,
        seen: impl Fn(&B) -> &ProcessorPort,
    ) -> Self {
        Self {
            valid: wiring.input(move |b| &mut port(b).valid),
            access: wiring.input(move |b| &mut port(b).access),
            ready: wiring.output(|b| &seen(b).ready),
            answer: wiring.output(|b| &seen(b).answer),
            interrupts: wiring.output(|b| &seen(b).interrupts),
            job: None,
            steps: VecDeque::new(),
            offering: false,
            awaits_an_answer: false,
            words: Vec::new(),
            failed: false,
            shown: 0,
        }
    }

    pub fn is_ready(&self, sim: &mut Sim) -> bool {
        sim.get(self.ready)
    }

    pub fn begin(&mut self, job: Job, steps: VecDeque<Step>) {
        (self.job, self.steps, self.failed) = (Some(job), steps, false);
        self.words.clear();
    }

    /// Offers the next access, unless the processor `dawdles`.
    pub fn drive(&mut self, sim: &mut Sim, dawdles: bool) {
        if !self.offering
            && !self.awaits_an_answer
            && !dawdles
            && let Some(Step::Access(access)) = self.steps.front()
        {
            sim.set(self.access, *access);
            self.offering = true;
        } else if dawdles && !self.offering {
            // Without `valid` this must not unset annex entry 0.
            sim.set(self.access, Access::default());
        }
        sim.set(self.valid, self.offering);
    }

    /// Returns the job and its result once it has ended.
    pub fn observe(&mut self, sim: &mut Sim) -> Result<Option<(Job, Value)>, Mismatch> {
        self.take_answer(sim)?;
        if self.awaits_an_answer {
            return Ok(None);
        }
        let Some(&step) = self.steps.front() else {
            let result = self.result();
            return Ok(self.job.take().map(|job| (job, result)));
        };
        let done = match step {
            Step::Access(access) => {
                let taken = self.offering && sim.get(self.ready);
                self.offering &= !taken;
                self.awaits_an_answer =
                    taken && !matches!(access.op, Op::SetAnnex | Op::SetSwap | Op::Buffer);
                taken
            }
            Step::AwaitMessage => sim.get(self.interrupts).message,
            Step::AwaitBlt => sim.get(self.interrupts).blt,
            Step::Discard => !sim.get(self.interrupts).message,
            Step::ReadInterrupts => {
                self.words = vec![0];
                sim.get(self.interrupts).pack(&mut self.words, 0);
                self.steps.clear();
                return self.observe(sim);
            }
        };
        if done {
            self.steps.pop_front();
        } else if let Step::Discard = step {
            self.steps.push_front(Step::Access(get(Register::Release)));
        }
        Ok(None)
    }

    fn take_answer(&mut self, sim: &mut Sim) -> Check {
        let answer = sim.get(self.answer);
        let before = std::mem::replace(&mut self.shown, answer.word.to_u64());
        if !answer.done && before != self.shown {
            return Err(Mismatch::new(
                "the word between answers",
                before,
                self.shown,
            ));
        }
        if answer.done {
            if !std::mem::take(&mut self.awaits_an_answer) {
                return Err(Mismatch::new("a processor's port", "no answer", "one"));
            }
            self.failed |= answer.failed;
            self.words.push(answer.word.to_u64());
        }
        Ok(())
    }

    fn result(&self) -> Value {
        match self.job.as_ref().map_or("", |job| job.verb) {
            "discard" => Value::OK,
            _ if self.failed => Value::ERROR,
            "receive" => self.words[..4].to_vec().into(),
            "read" | "read-cached" | "read-ahead" | "swap" | "swap-cached" | "pop"
            | "fetch-inc" | "status" | "peek" | "get" | "interrupts" => self.words[0].into(),
            _ => Value::OK,
        }
    }

    pub fn waits_for(&self) -> Option<String> {
        let what = match (self.job.as_ref()?.verb, self.steps.front()) {
            ("send", None) => "room in the receiver's queue",
            (_, Some(Step::AwaitMessage)) => "a message",
            (_, Some(Step::AwaitBlt)) => "the block transfer engine",
            _ if self.offering => "its port to be ready",
            _ => "an answer",
        };
        Some(what.to_owned())
    }
}
