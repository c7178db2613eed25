//! The support circuitry of PE 0, with a memory, a network and peers that the bench plays.

use std::collections::{BTreeMap, VecDeque};

use uncore_harness::{
    Bench, Check, Cycle, Directed, Language, Operation, Params, Rig, Testbench, Traffic, Value,
};
use uncore_memory::{Access, MemoryReply, MemoryRequest};
use uncore_node::{Action, Fetched, Identity, Letter, MemoryOp, Note, Reader, Support, Ticket};
use uncore_toolchain::prelude::Bit;
use uncore_toolchain::{Error, Input, Netlist, Options, Output, Sim, Wiring, elaborate};

use super::far_side::{FarSide, Words};
use super::streams::{Sink, Source, sink, source};
use super::{at_once, finish, stage};
use crate::job::Job;
use crate::model::Model;
use crate::processor::Processor;
use crate::program::Compiler;
use crate::scenarios::{self, Stage};
use crate::traffic::Workload;

pub struct SupportTestbench;

impl Testbench for SupportTestbench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&Support::new(crate::memory_map(params)), top_module)
    }

    fn language(&self, _params: &Params) -> Language {
        super::language(1, |class, verb| match class {
            "pe" => !verb.name.starts_with("blt"),
            _ => matches!(verb.name, "read" | "write" | "send"),
        })
    }

    fn scenario(&self, _params: &Params) -> String {
        "pe0 write 3 8 1 2
        pe0 swap-cached 3 9 5 -> 2
        pe0 read-ahead 0 0 -> 0
        pe0 prefetch 3 8
        pe0 pop -> 1
        pe1 write 0 4 7
        pe1 send 0 1 2 3 4
        pe0 receive -> 1 2 3 4
        pe0 read 0 4 -> 7"
            .to_owned()
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        scenarios::for_one_pe(stage(params))
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        let mut wiring = Wiring::new(Support::new(crate::memory_map(params)), |b| &mut b.clock);
        let (reset, stage) = (Some(wiring.input(|b| &mut b.reset)), stage(params));
        let identity = wiring.input(|b| &mut b.identity);
        let bench = Box::new(SupportBench {
            stage,
            processor: Processor::wire(&mut wiring, |b| &mut b.processor, |b| &b.processor),
            compiler: Compiler::default(),
            far: FarSide::new(
                sink!(wiring, |b| b.requests),
                sink!(wiring, |b| b.words),
                wiring.input(|b| &mut b.verdict),
                source!(wiring, |b| b.replies),
                wiring.input(|b| &mut b.recall),
            ),
            memory: Memory {
                requests: sink!(wiring, |b| b.memory),
                replies: wiring.input(|b| &mut b.memory_replies),
                reply: wiring.input(|b| &mut b.memory_reply),
                reading: VecDeque::new(),
            },
            client: source!(wiring, |b| b.clients[0]),
            letters: source!(wiring, |b| b.letters),
            notes: source!(wiring, |b| b.notes),
            fetched: wiring.output(|b| &b.fetched),
            ticket: wiring.output(|b| &b.ticket),
            waiting: wiring.output(|b| &b.waiting),
            visitors: VecDeque::new(),
            tickets: BTreeMap::new(),
            taken: 0,
            still: 0,
            model: Model::new(stage),
        });
        let mut sim = wiring.start(options)?;
        sim.set(
            identity,
            Identity {
                present: true,
                ..Identity::default()
            },
        );
        Ok(Rig { sim, reset, bench })
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(Workload::for_one_pe(stage(params)))
    }
}

struct Memory {
    requests: Sink<MemoryRequest>,
    replies: Input<Bit>,
    reply: Input<MemoryReply>,
    reading: VecDeque<MemoryReply>,
}

impl Memory {
    fn drive(&mut self, cycle: &mut Cycle) {
        let (refuses, lags) = (cycle.stalls(1), cycle.stalls(2));
        self.requests.drive(cycle.sim, refuses);
        let reply = if lags { None } else { self.reading.pop_front() };
        cycle.sim.set(self.replies, reply.is_some());
        cycle.sim.set(self.reply, reply.unwrap_or_default());
    }

    fn observe(&mut self, sim: &mut Sim, words: &mut Words) {
        let Some(request) = self.requests.observe(sim) else {
            return;
        };
        let pair = 2 * request.beat.to_u64();
        let [even, odd] = [pair, pair + 1].map(|address| words.read(0, address));
        let flags =
            |set: fn(u32) -> bool| (u64::from(set(even.1)) | u64::from(set(odd.1)) << 1).into();
        if request.access == Access::Read {
            let (corrected, failed) = (flags(|damage| damage == 1), flags(|damage| damage > 1));
            return self.reading.push_back(MemoryReply {
                even: even.0.into(),
                odd: odd.0.into(),
                corrected,
                failed,
            });
        }
        for (k, word) in [request.even, request.odd]
            .into_iter()
            .enumerate()
            .filter(|(k, _)| request.words.get_bit(*k))
        {
            match request.access {
                Access::Flip => words.flip(0, pair + k as u64, request.even.to_u64()),
                _ => words.write(0, pair + k as u64, word.to_u64()),
            }
        }
    }
}

struct SupportBench {
    stage: Stage,
    processor: Processor,
    compiler: Compiler,
    far: FarSide,
    memory: Memory,
    client: Source<MemoryOp>,
    letters: Source<Letter>,
    notes: Source<Note>,
    fetched: Output<Fetched>,
    ticket: Output<Ticket>,
    waiting: Output<Bit>,
    /// The jobs of the peers and the host. The first has had `taken` of its words taken.
    visitors: VecDeque<(usize, Job)>,
    taken: usize,
    tickets: BTreeMap<usize, Ticket>,
    /// Cycles for which memory has been asked nothing.
    still: u64,
    model: Model,
}

impl SupportBench {
    /// Takes the first visitor's job a step further, and returns its result at the end.
    fn visit(&mut self, sim: &mut Sim, agent: usize, job: &Job) -> Option<Value> {
        let moved = self.client.observe(sim).is_some() | self.letters.observe(sim).is_some();
        self.taken += usize::from(moved);
        let (action, address, words) = match job.parts() {
            ("send", &[0, ref words @ ..]) => return self.send(sim, agent, words, moved),
            ("send", &[pe, ..]) => {
                return Some(if pe < self.stage.pes as u64 {
                    Value::OK
                } else {
                    Value::ERROR
                });
            }
            ("read", &[0, address]) if address < self.stage.free_words => {
                (Action::Read, address, &[0][..])
            }
            (verb, &[0, address, ref words @ ..]) if address < self.stage.free_words => (
                if verb == "flip" {
                    Action::Flip
                } else {
                    Action::Write
                },
                address,
                words,
            ),
            _ => return Some(at_once(job, self.stage, &mut self.far)),
        };
        let (reader, address) = (Reader::Network, (address + self.taken as u64).into());
        self.client.offer = (words.get(self.taken)).map(|&word| MemoryOp {
            action,
            reader,
            address,
            word: word.into(),
        });
        let fetched = sim.get(self.fetched);
        match action {
            Action::Read if fetched.reader != reader => None,
            Action::Read if fetched.failed => Some(Value::ERROR),
            Action::Read => Some(fetched.word.to_u64().into()),
            _ => self.client.offer.is_none().then_some(Value::OK),
        }
    }

    /// A message that is sent back goes to the end of the line, with its ticket.
    fn send(&mut self, sim: &mut Sim, agent: usize, words: &[u64], moved: bool) -> Option<Value> {
        let (ticket, index) = (self.tickets.entry(agent).or_default(), self.taken as u64);
        match words.get(self.taken) {
            Some(_) if moved => return None,
            Some(&word) => {
                self.letters.offer = Some(Letter {
                    ticket: *ticket,
                    index: index.into(),
                    word: word.into(),
                })
            }
            None => {
                *ticket = sim.get(self.ticket);
                if *ticket == 0 {
                    return Some(Value::OK);
                }
                self.visitors.rotate_left(1);
                self.taken = 0;
            }
        }
        None
    }
}

impl Bench for SupportBench {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        self.processor.is_ready(sim)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let (agent, job) = (operation.agent, Job::of(operation));
        self.model.begin(agent, &job, cycle.sim.cycle());
        if agent == 0 {
            let steps = self.compiler.steps(&job);
            self.processor.begin(job, steps);
        } else {
            self.visitors.push_back((agent, job));
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        let dawdles = cycle.stalls(0);
        self.processor.drive(cycle.sim, dawdles);
        self.far.drive(cycle);
        self.memory.drive(cycle);
        self.client.drive(cycle.sim);
        self.letters.drive(cycle.sim);
        self.notes.drive(cycle.sim);
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let was_to_spoil = self.far.spoils;
        self.far.observe(cycle.sim);
        self.notes.observe(cycle.sim);
        if was_to_spoil && !self.far.spoils {
            self.notes.offer = Some(Note::default());
        }
        self.memory.observe(cycle.sim, &mut self.far.words);
        self.still = if self.memory.requests.seen || !self.visitors.is_empty() {
            0
        } else {
            self.still + 1
        };
        if let Some((job, result)) = self.processor.observe(cycle.sim)? {
            finish(&mut self.model, 0, &job, result, cycle)?;
        }
        if let Some((agent, job)) = self.visitors.front().cloned()
            && let Some(result) = self.visit(cycle.sim, agent, &job)
        {
            (self.taken, _) = (0, self.visitors.pop_front());
            finish(&mut self.model, agent, &job, result, cycle)?;
        }
        Ok(())
    }

    fn is_quiet(&mut self, sim: &mut Sim) -> bool {
        self.far.is_quiet() && self.still > 2 && !sim.get(self.waiting)
    }

    fn at_rest(&mut self, cycle: &mut Cycle) -> Check {
        self.model.rest(cycle.sim.cycle());
        Ok(())
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        self.processor.waits_for().filter(|_| agent == 0)
    }
}
