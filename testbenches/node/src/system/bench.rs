//! Boots a machine, runs its agents' verbs on its ports, and shows every result to the model.

use std::collections::BTreeSet;

use uncore_harness::{Bench, Check, Cycle, Operation, Params, Rig, Value};
use uncore_memory_bench::SdramChips;
use uncore_node::T3d;
use uncore_toolchain::prelude::Bit;
use uncore_toolchain::{Error, Options, Output, Sim, Wiring};

use super::barriers::Barriers;
use super::console::Console;
use super::host;
use crate::job::Job;
use crate::model::Model;
use crate::processor::Processor;
use crate::program::{Compiler, host_steps, register_access};
use crate::scenarios::Stage;

/// A transfer that has kept the network busy for this long a packet no longer counts as
/// getting on.
const CYCLES_PER_PACKET: u64 = 1000;

enum HostWork {
    Idle,
    AwaitsRest(Job),
    Writing(Job),
}

struct SystemBench {
    stage: Stage,
    ready: Output<Bit>,
    quiet: Output<Bit>,
    /// By physical PE. The gateway's port comes last.
    processors: Vec<(Processor, Compiler)>,
    chips: Vec<SdramChips>,
    console: Console,
    barriers: Barriers,
    model: Model,
    host: HostWork,
    /// The agents with work at a port, and those whose jobs wait for the host's change.
    busy: BTreeSet<usize>,
    held: Vec<(usize, Job)>,
    last_busy: u64,
    last_written: u64,
    transfers_end_by: u64,
}

pub fn start(params: &Params, options: &Options) -> Result<Rig, Error> {
    let (blueprint, stage) = (crate::simulated(params), Stage::new(params));
    let mut wiring = Wiring::new(T3d::new(&blueprint), |b| &mut b.clock);
    let reset = Some(wiring.input(|b| &mut b.reset));
    let (ports, memories) = (
        0..wiring.block().processors.len(),
        0..wiring.block().sdram.len(),
    );
    let processor = |i: usize| {
        let port = Processor::wire(
            &mut wiring,
            move |b| &mut b.processors[i],
            move |b| &b.processors[i],
        );
        (port, Compiler::default())
    };
    let bench = Box::new(SystemBench {
        stage,
        processors: ports.map(processor).collect(),
        chips: memories
            .map(|i| SdramChips::new(&mut wiring, move |b| &b.sdram[i], move |b| &mut b.sdram[i]))
            .collect(),
        ready: wiring.output(|b| &b.ready),
        quiet: wiring.output(|b| &b.quiet),
        barriers: Barriers::wire(&mut wiring, blueprint.tree(), &blueprint.machine),
        console: Console::wire(&mut wiring, blueprint.machine),
        model: Model::new(stage),
        host: HostWork::Idle,
        busy: BTreeSet::new(),
        held: Vec::new(),
        last_busy: 0,
        last_written: 0,
        transfers_end_by: 0,
    });
    Ok(Rig {
        sim: wiring.start(options)?,
        reset,
        bench,
    })
}

impl SystemBench {
    /// The agent's processor port, which for a PE is also its barrier port.
    fn port(&self, agent: usize) -> usize {
        (self.console.machine.physical_pe(agent)).unwrap_or(self.processors.len() - 1)
    }

    fn start_job(&mut self, agent: usize, job: Job, now: u64) {
        let port = self.port(agent);
        self.busy.insert(agent);
        if matches!(
            job.verb,
            "barrier" | "arrive" | "wait" | "arm" | "eureka" | "poll"
        ) {
            let software = &mut self.barriers.ports.pes[port].software;
            return software.begin(job.verb, job.arguments[0] as usize, now);
        }
        if let Some((register, value)) = register_access(&job) {
            self.barriers.overhear(port, register, value);
        }
        if let Some(transfer) = job.transfer() {
            self.transfers_end_by =
                self.transfers_end_by.max(now) + transfer.packets * CYCLES_PER_PACKET;
        }
        self.model.begin(agent, &job, now);
        let (processor, compiler) = &mut self.processors[port];
        let steps = if agent == self.stage.host() {
            host_steps(&job)
        } else {
            compiler.numbering.is_virtual = self.console.is_partitioned(agent / 2);
            compiler.steps(&job)
        };
        processor.begin(job, steps);
    }

    fn start_change(&mut self, job: Job, cycle: &mut Cycle) -> Check {
        let (agent, now) = (self.stage.host(), cycle.sim.cycle());
        self.model.begin(agent, &job, now);
        self.host = HostWork::Idle;
        match host::apply(
            &job,
            self.stage.free_words as usize,
            &mut self.console,
            &mut self.barriers,
        ) {
            Ok(()) => self.host = HostWork::Writing(job),
            Err(why) => {
                cycle.note(agent, || why);
                self.finish(agent, &job, Value::ERROR, cycle)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, agent: usize, job: &Job, result: Value, cycle: &mut Cycle) -> Check {
        let verdict = self.model.finish(agent, job, &result, cycle.sim.cycle());
        cycle.checked();
        cycle.finish(agent, result);
        verdict
    }

    fn is_at_rest(&self, sim: &mut Sim) -> bool {
        self.busy.is_empty()
            && sim.cycle() > self.last_busy + T3d::QUIET_LATENCY
            && sim.get(self.quiet)
    }

    /// Whether the last writes have been made, and the caches that they emptied are ready.
    fn is_set_up(&self, sim: &mut Sim, renamed: bool) -> bool {
        self.console.is_idle()
            && self.barriers.has_settled(sim)
            && (!renamed
                || (self.last_written + 3 < sim.cycle()
                    && self.processors.iter().all(|(port, _)| port.is_ready(sim))))
    }

    fn observe_host(&mut self, cycle: &mut Cycle) -> Check {
        match &self.host {
            HostWork::AwaitsRest(job) if self.is_at_rest(cycle.sim) => {
                self.model.rest(cycle.sim.cycle());
                self.start_change(job.clone(), cycle)
            }
            HostWork::Writing(job) if self.is_set_up(cycle.sim, host::needs_rest(job)) => {
                let job = job.clone();
                self.host = HostWork::Idle;
                self.finish(self.stage.host(), &job, Value::OK, cycle)?;
                for (agent, job) in std::mem::take(&mut self.held) {
                    self.start_job(agent, job, cycle.sim.cycle());
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

impl Bench for SystemBench {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        sim.get(self.ready) && self.is_set_up(sim, true)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let (agent, job) = (operation.agent, Job::of(operation));
        if matches!(&self.host, HostWork::Writing(change) if host::needs_rest(change)) {
            self.held.push((agent, job));
        } else if agent != self.stage.host() || matches!(job.verb, "read" | "write") {
            self.start_job(agent, job, cycle.sim.cycle());
        } else if host::needs_rest(&job) {
            self.host = HostWork::AwaitsRest(job);
        } else {
            return self.start_change(job, cycle);
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        self.chips.iter().for_each(|chips| chips.drive(cycle.sim));
        self.console.drive(cycle.sim);
        self.barriers.drive_host(cycle.sim);
        for &agent in &self.busy {
            let (port, dawdles) = (self.port(agent), cycle.stalls(agent));
            self.processors[port].0.drive(cycle.sim, dawdles);
            if agent != self.stage.host() {
                self.barriers.drive(cycle.sim, port);
            }
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let now = cycle.sim.cycle();
        (self.chips.iter_mut()).try_for_each(|chips| chips.observe(cycle.sim))?;
        if !self.console.is_idle() {
            self.console.observe(cycle.sim);
            self.last_written = now;
        }
        for agent in Vec::from_iter(self.busy.iter().copied()) {
            let (port, is_pe) = (self.port(agent), agent != self.stage.host());
            if let Some((job, result)) = self.processors[port].0.observe(cycle.sim)? {
                self.barriers.confirm(port, &result)?;
                if job.verb == "interrupts" {
                    self.barriers.confirm_interrupt(cycle.sim, port, &result)?;
                }
                self.finish(agent, &job, result, cycle)?;
            } else if is_pe && let Some(result) = self.barriers.observe(cycle.sim, port) {
                cycle.finish(agent, result);
            }
            let at_barrier = is_pe && self.barriers.ports.pes[port].software.is_busy();
            if self.processors[port].0.job.is_none() && !at_barrier {
                self.busy.remove(&agent);
            }
            self.last_busy = now;
        }
        if now < self.transfers_end_by && !cycle.sim.get(self.quiet) {
            cycle.progress();
        }
        self.observe_host(cycle)
    }

    fn is_quiet(&mut self, sim: &mut Sim) -> bool {
        self.is_at_rest(sim)
    }

    fn at_rest(&mut self, cycle: &mut Cycle) -> Check {
        self.transfers_end_by = 0;
        self.model.rest(cycle.sim.cycle());
        Ok(())
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        let port = self.port(agent);
        match (&self.host, agent == self.stage.host()) {
            (HostWork::AwaitsRest(_), true) => Some("every PE to come to rest".to_owned()),
            (HostWork::Writing(_), true) => None,
            (_, true) => self.processors[port].0.waits_for(),
            _ => (self.processors[port].0.waits_for())
                .or_else(|| self.barriers.ports.pes[port].software.waits_for()),
        }
    }
}
