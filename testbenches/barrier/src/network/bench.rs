//! Drives the network's ports for the processors and the host, and compares them with the model.

use uncore_barrier::{BarrierNetwork, Command};
use uncore_harness::{Bench, Check, Cycle, Mismatch, Operation, Params, Rig, Value};
use uncore_toolchain::prelude::Bit;
use uncore_toolchain::{Error, Input, Options, Sim, Wiring};

use super::host::{Change, Host, Writes};
use super::model::NetworkModel;
use super::ports::Ports;
use crate::pe_model::{Status, WORDS};

/// How many PEs are compared in each cycle, in turn, besides those that should be changing.
const PATROL: usize = 8;

#[derive(Clone, Default)]
struct Visits {
    /// The last cycle in which the PE was compared.
    compared: u64,
    is_busy: bool,
}

enum HostStage {
    Idle,
    Writing(usize, Change, Writes),
    Decoding { witness: usize },
    Settling { witness: usize },
    Resetting,
}

struct NetworkBench {
    params: Params,
    reset: Input<Bit>,
    ports: Ports,
    pes: Vec<Visits>,
    host: Host,
    host_stage: HostStage,
    model: NetworkModel,
    /// The PEs that have a verb or a command in hand.
    busy: Vec<usize>,
    changed: Vec<usize>,
}

pub fn start(params: &Params, options: &Options) -> Result<Rig, Error> {
    let shape = crate::shape(params);
    let mut wiring = Wiring::new(BarrierNetwork::new(shape), |b| &mut b.clock);
    let reset = wiring.input(|b| &mut b.reset);
    let ports = Ports::wire(
        &mut wiring,
        shape,
        |b| &b.pes,
        |b| &mut b.pes,
        |b| &mut b.points,
    );
    let bench = Box::new(NetworkBench {
        params: params.clone(),
        reset,
        ports,
        pes: vec![Visits::default(); shape.pes()],
        host: Host::new(shape),
        host_stage: HostStage::Idle,
        model: NetworkModel::new(params),
        busy: Vec::new(),
        changed: Vec::new(),
    });
    Ok(Rig {
        sim: wiring.start(options)?,
        reset: Some(reset),
        bench,
    })
}

impl NetworkBench {
    fn give(&mut self, sim: &mut Sim, number: usize, command: Command, circuits: u16) {
        self.ports.give(sim, number, command, circuits);
        self.model.offer(number, command, circuits);
    }

    fn compare(&mut self, sim: &mut Sim, number: usize) -> Check {
        let pe = &mut self.pes[number];
        if std::mem::replace(&mut pe.compared, sim.cycle()) == sim.cycle() {
            return Ok(());
        }
        let (expected, actual) = (self.model.status(number), self.ports.read(sim, number));
        if expected == actual {
            return Ok(());
        }
        let values = |it: Status| it.words().into_iter().chain([it.interrupt.into()]);
        let names = WORDS.map(|(name, _)| name).into_iter().chain(["interrupt"]);
        let mut outputs = names.zip(values(expected).zip(values(actual)));
        let (name, (expected, actual)) = outputs.find(|(_, (a, b))| a != b).expect("one differs");
        let show = |word: u16| format!("{word:#06X}");
        Err(Mismatch::new(
            format!("pe{number}'s `{name}`"),
            show(expected),
            show(actual),
        ))
    }

    fn observe_pe(&mut self, cycle: &mut Cycle, number: usize) -> Check {
        self.compare(cycle.sim, number)?;
        let pe = &mut self.ports.pes[number];
        // The port has just been found equal to the model, and this saves reading it again.
        let Some(result) = pe.software.observe(pe.given, self.model.status(number)) else {
            return Ok(());
        };
        let task = pe.software.task.take().expect("only a task has a result");
        let (bound, now) = (self.model.bound(number, task.circuit), cycle.sim.cycle());
        let released = matches!(task.verb, "barrier" | "wait") && result == Value::OK;
        if released && task.start <= bound.last_arrival && now > bound.deadline {
            let what = format!(
                "the cycle of pe{number}'s release on circuit {}",
                task.circuit
            );
            return Err(Mismatch::new(
                what,
                format!("at most {}", bound.deadline),
                now,
            ));
        }
        cycle.checked();
        cycle.finish(number, result);
        Ok(())
    }

    /// Follows the design through a reset, which ends every verb in hand with an error.
    fn start_afresh(&mut self, cycle: &mut Cycle) {
        for (number, pe) in self.ports.pes.iter_mut().enumerate() {
            if std::mem::take(&mut pe.software).task.is_some() {
                cycle.finish(number, Value::ERROR);
            }
        }
        self.host = Host::new(crate::shape(&self.params));
        self.model = NetworkModel::new(&self.params);
        self.changed.extend(0..self.pes.len());
        cycle.finish(self.pes.len(), Value::OK);
    }

    /// Returns the change that this cycle makes.
    fn observe_host(&mut self, cycle: &mut Cycle) -> Option<(usize, Change)> {
        match std::mem::replace(&mut self.host_stage, HostStage::Idle) {
            HostStage::Writing(c, change, Writes { witness, .. }) => {
                self.host_stage = HostStage::Decoding { witness };
                return Some((c, change));
            }
            HostStage::Settling { witness }
                if self.ports.read(cycle.sim, witness).settling == 0 =>
            {
                cycle.finish(self.pes.len(), Value::OK);
            }
            HostStage::Decoding { witness } => self.host_stage = HostStage::Settling { witness },
            HostStage::Resetting => self.start_afresh(cycle),
            stage => self.host_stage = stage,
        }
        None
    }
}

impl Bench for NetworkBench {
    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        if operation.verb == "reset" {
            self.host_stage = HostStage::Resetting;
            return Ok(());
        }
        let (agent, c) = (operation.agent, operation.index(0));
        if let Some(pe) = self.pes.get_mut(agent) {
            self.ports.pes[agent]
                .software
                .begin(operation.verb, c, cycle.sim.cycle());
            if !std::mem::replace(&mut pe.is_busy, true) {
                self.busy.push(agent);
            }
            return Ok(());
        }
        let change = Change::of(operation);
        let possible = !matches!(&change, Change::Group(pes) if !self.model.admits(c, pes));
        let writes = self.host.prepare(c, &change);
        let what = || format!("whether `{operation}` is possible");
        cycle.compare(what, possible, writes.is_ok())?;
        match writes {
            Ok(writes) => self.host_stage = HostStage::Writing(c, change, writes),
            Err(why) => {
                cycle.note(agent, || why.to_string());
                cycle.finish(agent, Value::ERROR);
            }
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        let resetting = matches!(self.host_stage, HostStage::Resetting);
        cycle.sim.set(self.reset, resetting);
        self.ports.rest(cycle.sim);
        // The host's change must reach all its PEs in one cycle, so it goes first.
        if let HostStage::Writing(c, _, writes) = &mut self.host_stage {
            for &(port, word) in &writes.bypasses {
                self.ports.write(cycle.sim, port, word);
            }
            let circuit = 1 << *c;
            for (number, command) in std::mem::take(&mut writes.commands) {
                self.give(cycle.sim, number, command, circuit);
            }
        }
        for place in 0..self.busy.len() {
            let number = self.busy[place];
            if let Some((command, circuits)) = self.ports.next_command(number) {
                self.give(cycle.sim, number, command, circuits);
            }
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let (now, count) = (cycle.sim.cycle(), self.pes.len());
        (self.changed).extend((0..PATROL.min(count)).map(|k| (now as usize * PATROL + k) % count));
        while let Some(number) = self.changed.pop() {
            self.compare(cycle.sim, number)?;
        }
        for place in 0..self.busy.len() {
            self.observe_pe(cycle, self.busy[place])?;
        }
        self.busy.retain(|&number| {
            let pe = &mut self.pes[number];
            pe.is_busy = self.ports.pes[number].software.is_busy();
            pe.is_busy
        });
        let change = self.observe_host(cycle);
        self.model.edge(now, change, &mut self.changed);
        Ok(())
    }

    fn is_quiet(&mut self, _sim: &mut Sim) -> bool {
        self.busy.is_empty()
    }

    fn at_rest(&mut self, cycle: &mut Cycle) -> Check {
        (0..self.pes.len()).try_for_each(|number| self.compare(cycle.sim, number))
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        let software = &self.ports.pes.get(agent)?.software;
        let (what, c) = (software.waits_for()?, software.task?.circuit);
        Some(match self.model.straggler(agent, c) {
            Some(pe) if pe != agent => format!("{what}, which pe{pe} has not joined"),
            _ => what,
        })
    }
}
