//! The reference model. It has no packets, caches or queues of slots. It sees only when each
//! verb begins and ends, and works out which results some legal order of them could give.

mod changes;
mod counter;
mod history;
mod mailbox;
mod memory;
mod naming;
mod transfer;

use rustc_hash::FxHashMap;
use uncore_harness::{Check, Mismatch, Value};

use crate::job::Job;
use crate::scenarios::Stage;
use crate::verbs::STATUS_REGISTERS;
use counter::{Before, Counter};
pub use history::Content;
use history::Look;
use mailbox::Mailbox;
use memory::Memory;
use naming::Naming;
pub use naming::NodeBox;
use transfer::Copies;

/// If the result is wrong, what it should have been.
type Verdict = Result<(), String>;

fn expect_ok(result: &Value, may_fail: bool) -> Verdict {
    let fine = *result == Value::OK || (may_fail && *result == Value::ERROR);
    fine.then_some(()).ok_or_else(|| "ok".to_owned())
}

fn expect_error(result: &Value) -> Verdict {
    (*result == Value::ERROR)
        .then_some(())
        .ok_or_else(|| "error".to_owned())
}

fn show(value: &Value) -> String {
    match value {
        Value::Number(number) => format!("{number:#06X}"),
        Value::List(words) => format!("{words:X?}"),
        Value::Word(word) => word.to_string(),
    }
}

/// What is remembered of an agent's job from its start.
#[derive(Clone, Default)]
struct Begun {
    start: u64,
    counter: Before,
    copies: Copies,
}

/// The faults that the host has put into the network.
#[derive(Clone, Default)]
struct Faults {
    /// The nodes whose next packet will be spoiled, and since when.
    spoiling: FxHashMap<usize, u64>,
    misrouted: bool,
    /// A packet may have been destroyed since the machine was last at rest, or at any time.
    lossy: bool,
    ever: bool,
}

#[derive(Clone)]
pub struct Model {
    stage: Stage,
    naming: Naming,
    memory: Memory,
    counters: FxHashMap<(usize, u64), Counter>,
    mailboxes: Vec<Mailbox>,
    begun: Vec<Begun>,
    faults: Faults,
    grouped: bool,
}

impl Model {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            naming: Naming::new(stage),
            memory: Memory::new(stage.pes + 1),
            counters: FxHashMap::default(),
            mailboxes: (0..stage.pes).map(|_| Mailbox::default()).collect(),
            begun: (0..=stage.pes).map(|_| Begun::default()).collect(),
            faults: Faults::default(),
            grouped: false,
        }
    }

    pub fn begin(&mut self, agent: usize, job: &Job, now: u64) {
        let (lossy, begun) = (self.faults.lossy, &mut self.begun[agent]);
        begun.start = now;
        if let Some(transfer) = job.transfer() {
            let look = Look {
                agent,
                start: now,
                since: now,
            };
            begun.copies = Copies::plan(transfer, look, &self.naming, &mut self.memory);
            return begun.copies.begin(look, &mut self.memory);
        }
        match job.parts() {
            ("write" | "swap" | "swap-cached" | "flip", &[pe, first, ref values @ ..]) => {
                for (address, &value) in (first..).zip(values) {
                    let Some(place) = self.naming.place(agent, pe, address) else {
                        return;
                    };
                    if job.verb == "write" && agent != self.stage.host() {
                        self.memory.post(agent, place, value, now, lossy);
                    } else {
                        self.memory.flipped |= job.verb == "flip";
                        let value = Some(value).filter(|_| job.verb != "flip");
                        self.memory
                            .begin_write(place, Some(agent), value, now, false);
                    }
                }
            }
            ("send", &[pe, ref words @ ..]) => {
                if let Some(pe) = self.naming.pe(agent, pe) {
                    self.mailboxes[pe].send(agent, words);
                }
            }
            ("fetch-inc" | "set-counter", &[node, which, ..]) => {
                if let Some(node) = self.naming.node(agent, node) {
                    let counter = self.counters.entry((node, which)).or_default();
                    begun.counter = counter.begin(job.verb == "set-counter");
                }
            }
            ("corrupt" | "misroute", nodes)
                if nodes
                    .iter()
                    .all(|&node| self.naming.node(agent, node).is_some()) =>
            {
                (self.faults.lossy, self.faults.ever) = (true, true);
                self.faults.misrouted |= job.verb == "misroute";
                self.memory.doubt();
            }
            _ => {}
        }
    }

    pub fn finish(&mut self, agent: usize, job: &Job, result: &Value, now: u64) -> Check {
        let verdict = match job.verb {
            "read" | "read-cached" | "read-ahead" | "swap" | "swap-cached" | "write"
            | "prefetch" => self.judge_access(agent, job, result, now),
            _ if agent == self.stage.host() => self.judge_change(job, result, now),
            _ => self.judge_other(agent, job, result, now),
        };
        verdict.map_err(|expected| {
            let who = if agent == self.stage.host() {
                "the host".to_owned()
            } else {
                format!("pe{agent}")
            };
            Mismatch::new(format!("{who}'s `{job}`"), expected, show(result))
        })
    }

    fn judge_access(&mut self, agent: usize, job: &Job, result: &Value, now: u64) -> Verdict {
        let (start, lossy) = (self.begun[agent].start, self.faults.lossy);
        let Some(place) = self.naming.place(agent, job.arguments[0], job.arguments[1]) else {
            return expect_error(result);
        };
        if job.verb == "prefetch" {
            return self.memory.prefetch(agent, place, start, result, lossy);
        }
        let cached = matches!(job.verb, "read-cached" | "read-ahead" | "swap-cached");
        let mut look = self.memory.look(agent, place, start, cached);
        let mut verdict = Ok(());
        if job.verb.starts_with("swap") {
            look.since = start;
            verdict = self.memory.swap_out(place, look, result);
        } else if job.verb == "read" && place.0 != agent && !self.faults.misrouted {
            // This read has sent a packet, so the one that was to be spoiled has gone.
            self.faults
                .spoiling
                .retain(|&node, &mut since| node != agent / 2 || since >= start);
        }
        let verdict = verdict.and(match job.verb {
            "write" => expect_ok(result, lossy),
            _ => self.memory.read(place, look, cached, result, lossy),
        });
        if job.verb != "write" || agent == self.stage.host() {
            let landed = *result != Value::ERROR || !lossy;
            for address in (place.1..).take(job.arguments.len() - 2) {
                self.memory
                    .histories
                    .end((place.0, address), Some(agent), start, landed, now);
            }
        } else if *result == Value::ERROR {
            self.memory.retract(agent, start, now);
        }
        verdict
    }

    fn judge_other(&mut self, agent: usize, job: &Job, result: &Value, now: u64) -> Verdict {
        let (begun, lossy) = (std::mem::take(&mut self.begun[agent]), self.faults.lossy);
        match job.parts() {
            ("fence", _) => self.memory.fence(agent, result, now),
            ("pop", _) => self.memory.pop(agent, result),
            ("flush", _) => {
                self.memory.flush(agent);
                expect_ok(result, false)
            }
            ("discard" | "get", _) => {
                self.mailboxes[agent].discard();
                Ok(())
            }
            ("send", &[pe, ..]) => {
                let Some(pe) = self.naming.pe(agent, pe) else {
                    return expect_error(result);
                };
                if *result == Value::ERROR {
                    self.mailboxes[pe].doubt(agent);
                }
                expect_ok(result, lossy)
            }
            ("receive", _) => match result {
                Value::List(words) => self.mailboxes[agent].receive(words),
                _ if self.faults.ever => Ok(()),
                _ => Err("a message".to_owned()),
            },
            ("fetch-inc" | "set-counter", &[node, which, ref value @ ..]) => {
                let Some(node) = self.naming.node(agent, node) else {
                    return expect_error(result);
                };
                let counter = self.counters.entry((node, which)).or_default();
                let &[value] = value else {
                    return counter.increment(begun.counter, result, lossy);
                };
                counter.set(begun.counter, value, *result == Value::OK);
                expect_ok(result, lossy)
            }
            // What these see is beyond this model, so scenarios say what they expect.
            ("command" | "interrupts" | "peek", _) => Ok(()),
            ("miscount", &[0]) => expect_ok(result, false),
            ("miscount" | "misuse", _) => expect_error(result),
            ("bypass", _) if agent % 2 == 1 => expect_error(result),
            ("bypass", _) => expect_ok(result, false),
            ("status", &[name]) => {
                self.judge_status(agent, STATUS_REGISTERS[name as usize].0, result)
            }
            _ => {
                let look = Look {
                    agent,
                    start: begun.start,
                    since: begun.start,
                };
                begun.copies.end(look, &mut self.memory, result, lossy, now)
            }
        }
    }

    fn judge_status(&self, agent: usize, name: &str, result: &Value) -> Verdict {
        let (least, most) = match name {
            "prefetches" => (self.memory.prefetches(agent), self.memory.prefetches(agent)),
            "number" => (self.naming.numbers(agent), self.naming.numbers(agent)),
            "writes" => (0, self.memory.posted(agent)),
            "messages" => (0, self.stage.messages + 16 * usize::from(self.faults.ever)),
            "corrected" | "uncorrectable" if !self.memory.flipped => (0, 0),
            "dropped" if !self.faults.ever => (0, 0),
            "error" => (0, usize::from(self.memory.flipped || self.faults.ever)),
            _ => (0, u32::MAX as usize),
        };
        match result {
            &Value::Number(count) if (least..=most).contains(&(count as usize)) => Ok(()),
            _ => Err(format!("{least} to {most}")),
        }
    }

    /// No job and no packet is under way.
    pub fn rest(&mut self, now: u64) {
        self.memory.rest(now);
        self.counters.values_mut().for_each(Counter::rest);
        self.faults.lossy = self.faults.misrouted || !self.faults.spoiling.is_empty();
    }
}
