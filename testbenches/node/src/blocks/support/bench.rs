//! Runs each agent's verbs at the port where it belongs.

use std::collections::{BTreeMap, VecDeque};

use uncore_harness::{Bench, Check, Cycle, Operation, Params, Rig, Value};
use uncore_node::{Identity, Note, Reader, Register, Support};
use uncore_toolchain::prelude::{Bit, Packed};
use uncore_toolchain::{Error, Input, Options, Output, Sim, Wiring};

use super::memory::Memory;
use super::neighbours::{NeighbourPorts, Neighbours};
use super::visitors::{Client, Senders};
use crate::blocks::far_side::{FarSide, unit_ports};
use crate::blocks::resettable::{Interruptible, rig};
use crate::blocks::streams::{Source, sink, source};
use crate::blocks::{finish, stage};
use crate::job::Job;
use crate::model::Model;
use crate::processor::Processor;
use crate::program::{Compiler, register_access};
use crate::scenarios::Stage;

/// The cycles for which the processor waits after a new identity, until its port shows that.
const RENAMING: u64 = 3;
/// No job leaves memory alone for this long before its last access.
const STILL: u64 = 6;
/// The error messages for lost requests, in turn.
pub const NOTES: [u64; 2] = [0x4000, 0x3FFF_FFFF_FFFF_BFFF];

#[derive(Clone)]
struct SupportBench {
    stage: Stage,
    processor: Processor,
    compiler: Compiler,
    far: FarSide,
    memory: Memory,
    neighbours: Neighbours,
    clients: [Client; 3],
    senders: Senders,
    notes: Source<Note>,
    identity: Input<Identity>,
    pe: Input<Bit>,
    renamed: Input<Bit>,
    moving: Output<Bit>,
    waiting: Output<Bit>,
    /// The jobs that never reach PE 0's ports.
    elsewhere: Vec<(usize, Job)>,
    losses: usize,
    renaming: u64,
    was_moving: bool,
    /// Cycles for which memory has had nothing to do.
    still: u64,
    model: Model,
}

pub fn start(params: &Params, options: &Options) -> Result<Rig, Error> {
    let mut wiring = Wiring::new(Support::new(crate::memory_map(params)), |b| &mut b.clock);
    let (reset, stage) = (wiring.input(|b| &mut b.reset), stage(params));
    let fetched = wiring.output(|b| &b.fetched);
    let bench = SupportBench {
        stage,
        processor: Processor::wire(&mut wiring, |b| &mut b.processor, |b| &b.processor),
        compiler: Compiler::default(),
        far: FarSide::new(unit_ports!(wiring)),
        memory: Memory {
            requests: sink!(wiring, |b| b.memory),
            replies: wiring.input(|b| &mut b.memory_replies),
            reply: wiring.input(|b| &mut b.memory_reply),
            reading: VecDeque::new(),
            lag: 0,
        },
        neighbours: Neighbours::new(NeighbourPorts {
            blt_state: wiring.input(|b| &mut b.blt_state),
            setting: wiring.output(|b| &b.setting),
            view: wiring.input(|b| &mut b.barrier),
            orders: sink!(wiring, |b| b.barrier_orders),
        }),
        clients: [0, 1, 2].map(|i| Client {
            port: source!(wiring, |b| b.clients[i]),
            fetched,
            reader: [Reader::Network, Reader::BltData, Reader::BltIndex][i],
            line: VecDeque::new(),
            progress: 0,
        }),
        senders: Senders {
            port: source!(wiring, |b| b.letters),
            ticket: wiring.output(|b| &b.ticket),
            line: VecDeque::new(),
            taken: 0,
            tickets: BTreeMap::new(),
            batches: Some(VecDeque::new()),
            returned: 0,
        },
        notes: source!(wiring, |b| b.notes),
        identity: wiring.input(|b| &mut b.identity),
        pe: wiring.input(|b| &mut b.pe),
        renamed: wiring.input(|b| &mut b.renamed),
        moving: wiring.output(|b| &b.moving),
        waiting: wiring.output(|b| &b.waiting),
        elsewhere: Vec::new(),
        losses: 0,
        renaming: 0,
        was_moving: false,
        still: 0,
        model: Model::new(stage),
    };
    Ok(rig(wiring.start(options)?, reset, bench))
}

impl SupportBench {
    /// The result of a job that never reaches PE 0's ports, once it can be done.
    fn do_elsewhere(&mut self, agent: usize, job: &Job, now: u64) -> Option<Value> {
        let machine = &mut self.far.machine;
        match job.parts() {
            ("receive", _) => return machine.mail[agent].pop_front().map(Value::from),
            ("send", &[pe, ref words @ ..]) => {
                let mail = machine.mail.get_mut(pe as usize);
                let sent = mail.map(|mail| mail.push_back(words.to_vec()));
                return Some(sent.map_or(Value::ERROR, |()| Value::OK));
            }
            ("lag", &[cycles]) => {
                self.memory.lag = cycles;
                return Some(Value::OK);
            }
            ("renumber", _) if self.processor.job.is_some() => return None,
            ("renumber", _) => self.renaming = RENAMING,
            _ => {}
        }
        Some(machine.at_once(job, self.stage, now))
    }

    fn observe_processor(&mut self, cycle: &mut Cycle) -> Check {
        self.neighbours.observe(cycle.sim)?;
        let Some((job, result)) = self.processor.observe(cycle.sim)? else {
            return Ok(());
        };
        if register_access(&job) == Some((Register::Returned, None)) {
            self.senders.check_returned(&result)?;
        }
        if (self.neighbours).judge(&job, &result, self.far.machine.numbering)? {
            cycle.checked();
            cycle.finish(0, result);
            return Ok(());
        }
        finish(&mut self.model, 0, &job, result, cycle)
    }
}

impl Interruptible for SupportBench {
    fn busy_agents(&self) -> Vec<usize> {
        let lines = self.clients.iter().flat_map(|client| &client.line);
        let jobs = lines.chain(&self.senders.line).chain(&self.elsewhere);
        let processor = self.processor.job.iter().map(|_| 0);
        jobs.map(|(agent, _)| *agent).chain(processor).collect()
    }
}

impl Bench for SupportBench {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        self.processor.is_ready(sim)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let (agent, job) = (operation.agent, Job::of(operation));
        self.model.begin(agent, &job, cycle.sim.cycle());
        match job.parts() {
            ("surround", &[engine, seed]) => {
                self.neighbours.surround(engine, seed);
                cycle.finish(agent, Value::OK);
            }
            _ if agent == 0 => {
                self.compiler.numbering = self.far.machine.numbering;
                let steps = self.compiler.steps(&job);
                self.processor.begin(job, steps);
            }
            ("send", &[0, ..]) => self.senders.line.push_back((agent, job)),
            ("read" | "write" | "flip", &[0, address, ..]) if address < self.stage.free_words => {
                self.clients[agent % 3].line.push_back((agent, job));
            }
            _ => self.elsewhere.push((agent, job)),
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        let [logical, other] = self.far.machine.numbering.keys;
        let identity = Identity {
            present: true,
            node: (logical / 2).into(),
            partitioned: true,
            virtual_node: (other / 2).into(),
            ..Identity::default()
        };
        cycle.sim.set(self.identity, identity);
        cycle.sim.set(self.pe, logical % 2 == 1);
        cycle.sim.set(self.renamed, self.renaming == RENAMING);
        let dawdles = cycle.stalls(0) || self.renaming > 0;
        self.renaming = self.renaming.saturating_sub(1);
        self.processor.drive(cycle.sim, dawdles);
        self.far.drive(cycle, self.was_moving);
        self.memory.drive(cycle);
        self.neighbours.drive(cycle);
        (self.clients.iter()).for_each(|client| client.port.drive(cycle.sim));
        self.senders.port.drive(cycle.sim);
        self.notes.drive(cycle.sim);
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let was_to_spoil = self.far.machine.spoils;
        (self.far).observe(cycle.sim, self.far.machine.numbering.keys[0] % 2)?;
        self.notes.observe(cycle.sim);
        if was_to_spoil && !self.far.machine.spoils {
            self.notes.offer = Some(Note::unpack(&[NOTES[self.losses % 2]], 0));
            self.losses += 1;
        }
        self.memory.observe(cycle.sim, &mut self.far.machine)?;
        let visited = self.clients.iter().any(|client| !client.line.is_empty());
        self.still = (self.still + 1) * u64::from(self.memory.is_idle() && !visited);
        self.was_moving = cycle.sim.get(self.moving);
        self.observe_processor(cycle)?;

        let mut finished = Vec::from_iter(self.senders.observe(cycle.sim, self.far.is_holding())?);
        finished.extend((self.clients.iter_mut()).filter_map(|client| client.observe(cycle.sim)));
        for (agent, job) in std::mem::take(&mut self.elsewhere) {
            match self.do_elsewhere(agent, &job, cycle.sim.cycle()) {
                Some(result) => finished.push((agent, job, result)),
                None => self.elsewhere.push((agent, job)),
            }
        }
        let judge = |(agent, job, result)| finish(&mut self.model, agent, &job, result, cycle);
        finished.into_iter().try_for_each(judge)
    }

    fn is_quiet(&mut self, sim: &mut Sim) -> bool {
        self.far.is_quiet() && self.still > STILL && !self.was_moving && !sim.get(self.waiting)
    }

    fn at_rest(&mut self, cycle: &mut Cycle) -> Check {
        self.model.rest(cycle.sim.cycle());
        Ok(())
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        self.processor.waits_for().filter(|_| agent == 0)
    }
}
