//! Plays the network interface and the rest of a machine, for one unit that sends requests.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use uncore_harness::{Check, Cycle, Value};
use uncore_node::{Cargo, Head, Kind, Recall, Reply, Ticket, Verdict};
use uncore_toolchain::{Input, Sim};

use super::STAGE;
use super::streams::{Sink, Source, expect};
use super::words::Words;
use crate::job::Job;
use crate::program::Numbering;
use crate::scenarios::Stage;

/// The cycles that a response takes from each node, so that near ones overtake far ones.
const DISTANCES: [u64; 2] = [3, 170];
/// How long requests are held after the last response, before they are given up.
const HOLD: u64 = 100;

#[derive(Clone)]
pub struct UnitPorts {
    pub requests: Sink<Head>,
    pub cargo: Sink<Cargo>,
    pub verdict: Input<Verdict>,
    pub replies: Source<Reply>,
    pub recall: Input<Recall>,
}

macro_rules! unit_ports {
    ($wiring:expr) => {
        $crate::blocks::far_side::UnitPorts {
            requests: $crate::blocks::streams::sink!($wiring, |b| b.requests),
            cargo: $crate::blocks::streams::sink!($wiring, |b| b.words),
            verdict: $wiring.input(|b| &mut b.verdict),
            replies: $crate::blocks::streams::source!($wiring, |b| b.replies),
            recall: $wiring.input(|b| &mut b.recall),
        }
    };
}

pub(crate) use unit_ports;

/// All but the ports.
#[derive(Clone, Default)]
pub struct Machine {
    pub words: Words,
    /// The messages that each PE has been sent.
    pub mail: [VecDeque<Vec<u64>>; STAGE.pes],
    pub numbering: Numbering,
    /// Requests and reads of memory, for `host traffic`.
    pub traffic: u64,
    /// The next request is to be destroyed.
    pub spoils: bool,
    counters: FxHashMap<(u64, u64), u32>,
    /// What the next message must show, and the batch of the next that is sent back.
    ticket: Ticket,
    batch: bool,
    /// The request in hand, its PE, and its words so far.
    arriving: Option<(Head, u64, Vec<Cargo>)>,
    judged: Verdict,
    /// Each node's responses, and the cycles from which they may come.
    responses: [VecDeque<(u64, Vec<Reply>)>; 2],
    replying: VecDeque<Reply>,
    silent_until: u64,
    holds_until: Option<u64>,
}

#[derive(Clone)]
pub struct FarSide {
    ports: UnitPorts,
    pub machine: Machine,
}

impl FarSide {
    pub fn new(ports: UnitPorts) -> Self {
        let machine = Machine::default();
        Self { ports, machine }
    }

    fn is_empty(&self) -> bool {
        self.machine.arriving.is_none()
            && self.ports.requests.seen.is_none()
            && self.ports.replies.offer.is_none()
            && self.machine.replying.is_empty()
            && self.machine.responses.iter().all(VecDeque::is_empty)
    }

    pub fn is_holding(&self) -> bool {
        self.machine.holds_until.is_some()
    }

    pub fn is_quiet(&self) -> bool {
        self.is_empty() && !self.is_holding()
    }

    /// Uses the stall sites 100 and 101. The unit is `moving` if it has work of its own in hand.
    pub fn drive(&mut self, cycle: &mut Cycle, moving: bool) {
        let (now, stalls) = (cycle.sim.cycle(), [100, 101].map(|site| cycle.stalls(site)));
        let is_still = self.is_empty() && !moving;
        let (ports, machine, sim) = (&mut self.ports, &mut self.machine, &mut *cycle.sim);
        let has_request = machine.arriving.is_some();
        ports.requests.drive(sim, stalls[0] || has_request);
        ports.cargo.drive(sim, stalls[1] || !has_request);
        sim.set(ports.verdict, std::mem::take(&mut machine.judged));
        ports.replies.drive(sim);
        if !is_still {
            machine.holds_until = machine.holds_until.map(|_| now + HOLD);
        }
        let hold = machine.holds_until.is_some();
        let give_up = (machine.holds_until.take_if(|until| *until <= now)).is_some();
        if give_up {
            machine.ticket = Ticket::default();
        }
        sim.set(ports.recall, Recall { hold, give_up });
    }

    /// Requests must come from `unit`.
    pub fn observe(&mut self, sim: &mut Sim, unit: u64) -> Check {
        let (ports, machine, now) = (&mut self.ports, &mut self.machine, sim.cycle());
        if ports.replies.observe(sim).is_none() && ports.replies.offer.is_none() {
            ports.replies.offer = machine.next_reply(now);
        }
        if let (Some(cargo), Some((.., words))) = (ports.cargo.observe(sim)?, &mut machine.arriving)
        {
            words.push(cargo);
        }
        if let Some(head) = ports.requests.observe(sim)? {
            expect("a request's unit", unit, head.unit.to_u64())?;
            expect("a request's `failed`", false, head.failed)?;
            if head.kind == Kind::Message {
                expect("a message's ticket", machine.ticket, head.ticket)?;
            }
            let number = 2 * head.node.to_u64() + u64::from(head.pe);
            let pe = number ^ machine.numbering.keys[usize::from(head.is_virtual)];
            let accepted = pe < STAGE.pes as u64;
            machine.judged = Verdict {
                accepted,
                refused: !accepted,
                ticket: head.ticket,
            };
            machine.traffic += 1;
            machine.arriving = Some((head, pe, Vec::new()));
        }
        let whole =
            (machine.arriving).take_if(|(head, _, words)| words.len() == head.words.index());
        if let Some((head, pe, words)) = whole.filter(|(_, pe, _)| *pe < STAGE.pes as u64) {
            if std::mem::take(&mut machine.spoils) {
                machine.holds_until = Some(now + HOLD);
            } else {
                let (replies, node) = (machine.serve(head, pe, &words), pe as usize / 2);
                machine.responses[node].push_back((now + DISTANCES[node], replies));
            }
        }
        Ok(())
    }
}

impl Machine {
    /// Does a read, a write or one of the host's verbs at once.
    pub fn at_once(&mut self, job: &Job, stage: Stage, now: u64) -> Value {
        match job.parts() {
            ("renumber", &[logical, other]) => {
                self.numbering.keys = [logical, other & !1 | logical & 1];
            }
            ("naming", &[numbers]) => self.numbering.is_virtual = numbers == 1,
            ("delay", &[cycles]) => self.silent_until = now + cycles,
            ("traffic", _) => return std::mem::take(&mut self.traffic).into(),
            ("corrupt", &[node]) if 2 * node >= stage.pes as u64 => return Value::ERROR,
            ("corrupt", &[node]) => self.spoils |= node == 0,
            (_, &[pe, address, ..]) if pe >= stage.pes as u64 || address >= stage.free_words => {
                return Value::ERROR;
            }
            ("flip", &[pe, address, bit]) => self.words.flip(pe, address, bit),
            ("write", &[pe, first, ref values @ ..]) => {
                let places = (first..).zip(values);
                places.for_each(|(address, &value)| self.words.write(pe, address, value));
            }
            (_, arguments) => {
                return match self.words.read(arguments[0], arguments[1]) {
                    (word, 0 | 1) => word.into(),
                    _ => Value::ERROR,
                };
            }
        }
        Value::OK
    }

    fn next_reply(&mut self, now: u64) -> Option<Reply> {
        if self.replying.is_empty() && now >= self.silent_until {
            let mut nodes = self.responses.iter_mut();
            let due = nodes.find(|node| node.front().is_some_and(|(due, _)| *due <= now))?;
            self.replying = due.pop_front()?.1.into();
        }
        self.replying.pop_front()
    }

    fn serve(&mut self, head: Head, pe: u64, cargo: &[Cargo]) -> Vec<Reply> {
        let addresses = || super::interface::addresses(head);
        let mut failed = cargo.iter().any(|cargo| cargo.poisoned);
        let mut ticket = head.ticket;
        let which = head.address.to_u64() % 2;
        let counter = self.counters.entry((pe / 2, which)).or_default();
        let words: Vec<u64> = match head.kind {
            Kind::Increment => vec![std::mem::replace(counter, counter.wrapping_add(1)).into()],
            Kind::SetCounter => {
                *counter = cargo[0].word.to_u64() as u32;
                vec![0]
            }
            Kind::Write => vec![0],
            // A message comes back once, and is taken when it shows its ticket.
            Kind::Message => {
                if ticket == 0 {
                    self.batch = !self.batch;
                    ticket = (2 + u64::from(self.batch)).into();
                } else {
                    let words = cargo.iter().map(|cargo| cargo.word.to_u64());
                    self.mail[pe as usize].push_back(words.collect());
                    ticket = Ticket::default();
                }
                self.ticket = ticket;
                vec![0]
            }
            Kind::Read | Kind::Prefetch | Kind::Swap => addresses()
                .map(|address| self.words.read(pe, address))
                .inspect(|(_, damage)| failed |= *damage > 1)
                .map(|(word, _)| word)
                .collect(),
        };
        if head.kind == Kind::Swap || (head.kind == Kind::Write && !failed) {
            for (address, cargo) in addresses().zip(cargo) {
                self.words.write(pe, address, cargo.word.to_u64());
            }
        }
        let reply = |(k, &word): (usize, &u64)| Reply {
            kind: head.kind,
            ticket,
            failed,
            last: k + 1 == words.len(),
            word: word.into(),
        };
        words.iter().enumerate().map(reply).collect()
    }
}
