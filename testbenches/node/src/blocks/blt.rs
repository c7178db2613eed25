//! The block transfer engine, between two memories and a network that the bench plays.

use std::collections::VecDeque;

use uncore_harness::{
    Bench, Check, Cycle, Directed, Language, Operation, Params, Rig, Testbench, Traffic, Value,
};
use uncore_node::{Action, Blt, BltSetting, BltState, Fetched, MemoryOp, Register};
use uncore_toolchain::{Error, Input, Netlist, Options, Output, Sim, Wiring, elaborate};

use super::far_side::FarSide;
use super::streams::{Sink, sink, source};
use super::{at_once, finish, stage};
use crate::job::Job;
use crate::model::Model;
use crate::program::{Compiler, Step};
use crate::scenarios::Stage;
use crate::traffic::Workload;

pub struct BltTestbench;

impl Testbench for BltTestbench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&Blt::new(crate::memory_map(params)), top_module)
    }

    fn language(&self, _params: &Params) -> Language {
        super::language(2, |class, verb| {
            matches!(verb.name, "read" | "write") || (class == "pe" && verb.name.starts_with("blt"))
        })
    }

    fn scenario(&self, _params: &Params) -> String {
        "pe0 write 0 0 1 2 3 4
        pe0 blt-write 3 10 5 0 0 20 4
        pe0 read 3 108 -> 4
        pe0 write 0 50 0x100000001 12
        pe0 blt-gather 2 10 50 60 1 2 1
        pe0 read 0 60 -> 2"
            .to_owned()
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        let end = stage(params).free_words;
        let faults = format!(
            "pe1 blt-read 4 0 1 0 1 30 1 -> error
            pe1 blt-read 2 {} 4 0 4 2 4 -> error
            pe1 blt-write 2 0 1 {end} 1 1 1 -> error
            sync
            host flip 2 7 0
            host flip 2 7 1
            sync
            pe0 blt-read 2 4 4 0 4 1 4 -> error
            sync
            host corrupt 0
            sync
            pe0 blt-write 3 0 1 0 1 40 1 -> error",
            end - 7
        );
        let longest = "pe0 write 0 9 7\npe0 blt-write 1 9 0 9 0 65536 1\npe0 read 1 9 -> 7";
        vec![
            Directed::new("faults", faults),
            Directed::new("longest", longest),
        ]
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        let mut wiring = Wiring::new(Blt::new(crate::memory_map(params)), |b| &mut b.clock);
        let reset = Some(wiring.input(|b| &mut b.reset));
        let pes = [0, 1].map(|i| Pe {
            setting: wiring.input(move |b| &mut b.settings[i]),
            state: wiring.output(move |b| &b.states[i]),
            memory: sink!(wiring, |b| b.memories[i]),
            fetched: wiring.input(move |b| &mut b.fetched[i]),
            reading: VecDeque::new(),
            job: None,
            steps: VecDeque::new(),
            gave: false,
        });
        let far = FarSide::new(
            sink!(wiring, |b| b.requests),
            sink!(wiring, |b| b.words),
            wiring.input(|b| &mut b.verdict),
            source!(wiring, |b| b.replies),
            wiring.input(|b| &mut b.recall),
        );
        let stage = stage(params);
        let bench = Box::new(BltBench {
            stage,
            pes,
            far,
            model: Model::new(stage),
            instant: Vec::new(),
        });
        Ok(Rig {
            sim: wiring.start(options)?,
            reset,
            bench,
        })
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(Workload::for_the_engine(stage(params)))
    }
}

struct Pe {
    setting: Input<BltSetting>,
    state: Output<BltState>,
    memory: Sink<MemoryOp>,
    fetched: Input<Fetched>,
    reading: VecDeque<Fetched>,
    job: Option<Job>,
    steps: VecDeque<Step>,
    /// The first step is on the port in this cycle.
    gave: bool,
}

struct BltBench {
    stage: Stage,
    pes: [Pe; 2],
    far: FarSide,
    model: Model,
    instant: Vec<(usize, Job)>,
}

impl Pe {
    fn drive(&mut self, sim: &mut Sim, [waits, refuses, lags]: [bool; 3]) {
        let mut setting = BltSetting::default();
        if let Some(Step::Access(access)) = self.steps.front().filter(|_| !waits) {
            let value = access.word.to_u64().into();
            setting = BltSetting {
                valid: true,
                register: access.register,
                value,
            };
        }
        self.gave = setting.valid;
        sim.set(self.setting, setting);
        self.memory.drive(sim, refuses);
        let fetched = if lags { None } else { self.reading.pop_front() };
        sim.set(self.fetched, fetched.unwrap_or_default());
    }

    /// Returns the transfer's result once it has been read.
    fn observe(&mut self, sim: &mut Sim) -> Option<Value> {
        let state = sim.get(self.state);
        let interrupts = matches!(state, BltState::Ready | BltState::Done | BltState::Failed);
        let done = self.gave || (interrupts && matches!(self.steps.front()?, Step::AwaitBlt));
        match done.then(|| self.steps.pop_front())?? {
            Step::Access(access) if access.register == Register::BltResult => {
                Some(if state == BltState::Done {
                    Value::OK
                } else {
                    Value::ERROR
                })
            }
            _ => None,
        }
    }
}

impl Bench for BltBench {
    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let (agent, job) = (operation.agent, Job::of(operation));
        self.model.begin(agent, &job, cycle.sim.cycle());
        if job.transfer().is_some() {
            self.pes[agent].steps = Compiler::default().steps(&job);
            self.pes[agent].job = Some(job);
        } else {
            self.instant.push((agent, job));
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        self.far.drive(cycle);
        for (i, pe) in self.pes.iter_mut().enumerate() {
            let stalls = [0, 2, 4].map(|site| cycle.stalls(site + i));
            pe.drive(cycle.sim, stalls);
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        self.far.observe(cycle.sim);
        for (agent, job) in std::mem::take(&mut self.instant) {
            let result = at_once(&job, self.stage, &mut self.far);
            finish(&mut self.model, agent, &job, result, cycle)?;
        }
        for (i, pe) in self.pes.iter_mut().enumerate() {
            if let Some(op) = pe.memory.observe(cycle.sim) {
                cycle.progress();
                let (word, damage) = self.far.words.read(i as u64, op.address.to_u64());
                match op.action {
                    Action::Write => {
                        self.far
                            .words
                            .write(i as u64, op.address.to_u64(), op.word.to_u64())
                    }
                    _ => pe.reading.push_back(Fetched {
                        reader: op.reader,
                        failed: damage > 1,
                        word: word.into(),
                    }),
                }
            }
            if let Some(result) = pe.observe(cycle.sim)
                && let Some(job) = pe.job.take()
            {
                finish(&mut self.model, i, &job, result, cycle)?;
            }
        }
        Ok(())
    }

    fn is_quiet(&mut self, _sim: &mut Sim) -> bool {
        self.far.is_quiet()
    }

    fn at_rest(&mut self, cycle: &mut Cycle) -> Check {
        self.model.rest(cycle.sim.cycle());
        Ok(())
    }
}
