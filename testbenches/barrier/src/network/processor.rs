//! The software on a PE: turns a verb into commands, and reads its result off the port.

use std::collections::VecDeque;

use uncore_barrier::Command;
use uncore_harness::Value;

use crate::pe_model::Status;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// `command` is in the queue, or has just left it.
    Asking(Command),
    /// `command` was given in the last cycle.
    Decoding(Command),
    /// The port shows the effect of `command`.
    Answering(Command),
    /// An earlier `Take` may not have cleared `pending` yet.
    Pausing,
    /// It polls, or waits for the interrupt. `in_round` says that it has been seen waiting.
    Watching {
        in_round: bool,
    },
    Taking,
    Reading,
}

#[derive(Clone, Copy)]
pub struct Task {
    pub verb: &'static str,
    pub circuit: usize,
    pub start: u64,
    stage: Stage,
}

#[derive(Default)]
pub struct Processor {
    pub task: Option<Task>,
    /// Commands that wait for the port, with their circuits.
    pub queue: VecDeque<(Command, u16)>,
    enabled: u16,
}

impl Processor {
    pub fn begin(&mut self, verb: &'static str, circuit: usize, start: u64) {
        let bit = 1 << circuit;
        let stage = match verb {
            "barrier" | "arrive" => Stage::Asking(Command::Arrive),
            "arm" => Stage::Asking(Command::Arm),
            "eureka" => Stage::Asking(Command::Fire),
            "wait" => Stage::Pausing,
            _ => Stage::Reading,
        };
        if let Stage::Asking(command) = stage {
            self.queue.push_back((command, bit));
        }
        let switch = match (verb, self.enabled & bit) {
            ("barrier", 1..) => Some(Command::Disable),
            ("arrive" | "arm" | "wait", 0) => Some(Command::Enable),
            _ => None,
        };
        if let Some(command) = switch {
            self.enabled ^= bit;
            self.queue.push_back((command, bit));
        }
        self.task = Some(Task {
            verb,
            circuit,
            start,
            stage,
        });
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some() || !self.queue.is_empty()
    }

    /// Keeps up with a command that reaches the registers by another way.
    pub fn overhear(&mut self, command: Command, circuits: u16) {
        match command {
            Command::Enable => self.enabled |= circuits,
            Command::Disable => self.enabled &= !circuits,
            _ => {}
        }
    }

    /// Looks at the port in a cycle in which it carries `given`. Returns the verb's result.
    pub fn observe(&mut self, given: Command, status: Status) -> Option<Value> {
        let task = self.task.as_mut()?;
        let bit = 1 << task.circuit;
        let has = |word: u16| word & bit != 0;
        task.stage = match task.stage {
            Stage::Asking(command) if given == command => Stage::Decoding(command),
            Stage::Decoding(command) => Stage::Answering(command),
            Stage::Pausing if self.queue.is_empty() && given != Command::Take => {
                Stage::Watching { in_round: false }
            }
            Stage::Answering(Command::Arm) if has(status.refused & status.mode & !status.mask) => {
                Stage::Asking(Command::Arm)
            }
            // It was refused since this PE's own eureka had not yet come, and now that has.
            Stage::Asking(Command::Arm) if self.queue.is_empty() && !has(status.firing) => {
                self.queue.push_back((Command::Arm, bit));
                task.stage
            }
            Stage::Answering(_) if has(status.refused) => return Some(Value::ERROR),
            Stage::Answering(_) if task.verb != "barrier" => return Some(Value::OK),
            Stage::Answering(_) | Stage::Watching { .. } if has(status.pending) => {
                self.queue.push_back((Command::Take, bit));
                Stage::Taking
            }
            Stage::Answering(_) | Stage::Watching { .. } if has(status.waiting()) => {
                Stage::Watching { in_round: true }
            }
            // The host has dropped the round.
            Stage::Watching { in_round: true } => return Some(Value::ERROR),
            Stage::Watching { .. } | Stage::Reading if has(status.mask) => {
                return Some(Value::ERROR);
            }
            Stage::Reading => return Some(u64::from(has(status.barrier)).into()),
            Stage::Taking if task.verb == "barrier" || status.interrupt => return Some(Value::OK),
            stage => stage,
        };
        None
    }

    pub fn waits_for(&self) -> Option<String> {
        let Task { circuit, stage, .. } = self.task?;
        Some(match stage {
            Stage::Watching { in_round: false } => {
                format!("circuit {circuit}, on which it has neither arrived nor armed")
            }
            Stage::Asking(Command::Arm) => format!("its last eureka on circuit {circuit}"),
            _ => format!("the end of the round on circuit {circuit}"),
        })
    }
}
