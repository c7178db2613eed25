//! The block transfer engine, between two memories and a network that the bench plays.

use std::collections::VecDeque;

use uncore_harness::{
    Bench, Check, Cycle, Directed, Field, Language, Operation, Params, Rig, Testbench, Traffic,
    Value, Verb,
};
use uncore_node::{Action, BLT_UNIT, Blt, BltState, Fetched, MemoryOp, Reader, Register, Setting};
use uncore_toolchain::{Error, Input, Netlist, Options, Output, Sim, Wiring, elaborate};

use super::far_side::{FarSide, unit_ports};
use super::resettable::{Interruptible, rig};
use super::streams::{Sink, expect, sink};
use super::{finish, stage};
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
        let mut language = super::language(2, |class, verb| {
            matches!(verb.name, "read" | "write") || (class == "pe" && verb.name.starts_with("blt"))
        });
        let miscount = Verb::new("miscount", "starts a read of no packets, or of too many")
            .takes(Field::bits("PACKETS", 32))
            .check(|line| match line.number(0) {
                1..=65_536 => Err("that count is legal; use `blt-read`".to_owned()),
                _ => Ok(()),
            });
        language.verb(miscount.by(&["pe"]));
        language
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
            Directed::new("limits", limits(end)),
            Directed::new("longest", longest),
        ]
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        let mut wiring = Wiring::new(Blt::new(crate::memory_map(params)), |b| &mut b.clock);
        let reset = wiring.input(|b| &mut b.reset);
        let pes = [0, 1].map(|i| Pe {
            setting: wiring.input(move |b| &mut b.settings[i]),
            state: wiring.output(move |b| &b.states[i]),
            memory: sink!(wiring, |b| b.memories[i]),
            fetched: wiring.input(move |b| &mut b.fetched[i]),
            reading: VecDeque::new(),
            job: None,
            steps: VecDeque::new(),
            allowance: 0,
            gave: false,
        });
        let stage = stage(params);
        let bench = BltBench {
            stage,
            pes,
            far: FarSide::new(unit_ports!(wiring)),
            model: Model::new(stage),
            instant: Vec::new(),
        };
        Ok(rig(wiring.start(options)?, reset, bench))
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(Workload::for_the_engine(stage(params)))
    }
}

/// Transfers that just fit, and that just do not.
fn limits(end: u64) -> String {
    let mut text = "pe0 miscount 0\npe0 miscount 65537 -> error\n".to_owned();
    for (last, words) in [(end - 1, 1), (end - 4, 4)] {
        for (at, result) in [(last, "ok"), (last + 1, "error")] {
            text += &format!("pe0 blt-read 1 {at} 0 0 0 1 {words} -> {result}\n");
            text += &format!("pe1 blt-write 0 0 0 {at} 0 1 {words} -> {result}\n");
        }
    }
    text += &format!(
        "sync\npe0 write 0 {0} 0\npe0 blt-gather 1 0 {0} 0 0 1 4\n",
        end - 1
    );
    text += &format!("pe0 blt-gather 1 0 {} 0 0 2 4 -> error\n", end - 1);
    for bit in 2..32 {
        let power = 1_u64 << bit;
        text += &format!(
            "pe0 write 0 9 {}\npe0 blt-gather 0 0 9 0 0 1 1 -> error\n",
            power << 32
        );
        if power > 65_536 {
            text += &format!("pe0 miscount {power} -> error\n");
        }
        if power >= end {
            text += &format!("pe0 blt-read 1 {power} 0 0 0 1 1 -> error\n");
            text += &format!("pe0 blt-read 1 0 0 {power} 0 1 1 -> error\n");
            text += &format!("pe0 blt-gather 1 0 {power} 0 0 1 1 -> error\n");
        }
    }
    text
}

#[derive(Clone)]
struct Pe {
    setting: Input<Setting>,
    state: Output<BltState>,
    memory: Sink<MemoryOp>,
    fetched: Input<Fetched>,
    reading: VecDeque<Fetched>,
    job: Option<Job>,
    steps: VecDeque<Step>,
    /// The accesses to memory that the transfer may yet make.
    allowance: u64,
    /// The first step is on the port in this cycle.
    gave: bool,
}

#[derive(Clone)]
struct BltBench {
    stage: Stage,
    pes: [Pe; 2],
    far: FarSide,
    model: Model,
    instant: Vec<(usize, Job)>,
}

impl Pe {
    fn drive(&mut self, sim: &mut Sim, [waits, refuses, lags]: [bool; 3]) {
        let mut setting = Setting::default();
        if let Some(Step::Access(access)) = self.steps.front().filter(|_| !waits) {
            let value = access.word.to_u64().into();
            setting = Setting {
                valid: true,
                register: access.register,
                value,
            };
        }
        self.gave = setting.valid;
        sim.set(self.setting, setting);
        self.memory.drive(sim, refuses);
        let fetched = if lags { None } else { self.reading.pop_front() };
        let noise = Fetched {
            network: true,
            failed: true,
            word: 0x5A5A.into(),
            ..Fetched::default()
        };
        sim.set(self.fetched, fetched.unwrap_or(noise));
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

impl Interruptible for BltBench {
    fn busy_agents(&self) -> Vec<usize> {
        let pes = (0..2).filter(|&pe| self.pes[pe].job.is_some());
        pes.chain(self.instant.iter().map(|job| job.0)).collect()
    }
}

impl Bench for BltBench {
    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let (agent, job) = (operation.agent, Job::of(operation));
        self.model.begin(agent, &job, cycle.sim.cycle());
        if job.transfer().is_some() || job.verb == "miscount" {
            let transfer = match job.parts() {
                ("miscount", &[packets]) => Job {
                    verb: "blt-read",
                    arguments: vec![0, 0, 0, 0, 0, packets, 1],
                },
                _ => job.clone(),
            };
            let mut compiler = Compiler::default();
            compiler.numbering = self.far.machine.numbering;
            self.pes[agent].steps = compiler.steps(&transfer);
            self.pes[agent].allowance = job.transfer().map_or(0, |it| it.packets * (it.words + 1));
            self.pes[agent].job = Some(job);
        } else {
            self.instant.push((agent, job));
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        let moving = self.pes.iter().any(|pe| pe.memory.seen.is_some());
        self.far.drive(cycle, moving);
        for (i, pe) in self.pes.iter_mut().enumerate() {
            let stalls = [0, 2, 4].map(|site| cycle.stalls(site + i));
            pe.drive(cycle.sim, stalls);
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        self.far.observe(cycle.sim, BLT_UNIT as u64)?;
        for (agent, job) in std::mem::take(&mut self.instant) {
            if job.verb == "renumber" && self.pes.iter().any(|pe| pe.job.is_some()) {
                self.instant.push((agent, job));
                continue;
            }
            let result = (self.far.machine).at_once(&job, self.stage, cycle.sim.cycle());
            finish(&mut self.model, agent, &job, result, cycle)?;
        }
        for (i, pe) in self.pes.iter_mut().enumerate() {
            if let Some(op) = pe.memory.observe(cycle.sim)? {
                expect(
                    "whether the transfer has words left",
                    true,
                    pe.allowance > 0,
                )?;
                pe.allowance -= 1;
                cycle.progress();
                let (words, address) = (&mut self.far.machine.words, op.address.to_u64());
                let (word, damage) = words.read(i as u64, address);
                match op.action {
                    Action::Write => words.write(i as u64, address, op.word.to_u64()),
                    action => {
                        expect("the engine's access", Action::Read, action)?;
                        pe.reading.push_back(Fetched {
                            blt_data: op.reader == Reader::BltData,
                            blt_index: op.reader == Reader::BltIndex,
                            failed: damage > 1,
                            word: word.into(),
                            ..Fetched::default()
                        });
                    }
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
