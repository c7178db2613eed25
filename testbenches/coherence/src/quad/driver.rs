//! Wires the quad, and runs the bench's parts in the order in which each needs the others.

use std::collections::VecDeque;

use uncore_cells::Packed;
use uncore_cells::prelude::Bit;
use uncore_coherence::{Action, Order, Quad, Request};
use uncore_harness::{Bench, Check, Cycle, Mismatch, Operation, Rig, Value};
use uncore_toolchain::{Input, Options, Output, Sim, Wiring};

use super::caches::Caches;
use super::controller::Controller;
use super::misses::Misses;
use super::ports::Port;
use crate::processors::Progress;
use crate::{Layout, Processors, port_wires};

/// `drained` is low from this many cycles after a posted write's request, until this many after
/// it has landed.
const DRAINED_FALLS: u64 = 4;
const DRAINED_RISES: u64 = 2;

/// Where the bench holds back, or does the unusual thing. The processors' numbers come first.
#[derive(Clone, Copy)]
pub enum Site {
    Fresh = 4,
    Parked,
    Resume,
    Park,
    Lend,
    Order,
    Store,
    Stray,
    EarlyRequest,
}

impl Site {
    pub fn stalls(self, cycle: &Cycle) -> bool {
        cycle.stalls(self as usize)
    }
}

/// Bits that look random, for inputs that must not matter.
pub fn noise(cycle: u64) -> u64 {
    let stirred = cycle.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    stirred ^ stirred >> 31
}

pub fn start(layout: Layout, options: &Options) -> uncore_toolchain::Result<Rig> {
    let mut wiring = Wiring::new(Quad::new(layout.0), |quad| &mut quad.clock);
    let reset = wiring.input(|quad| &mut quad.reset);
    let bench = Box::new(Driver {
        layout,
        reset,
        ready: wiring.output(|quad| &quad.ready),
        drained: wiring.output(|quad| &quad.drained),
        processors: Processors::new(layout, port_wires!(wiring, layout.0.cpus)),
        ports: (0..layout.0.cpus).map(|_| Port::default()).collect(),
        caches: Caches::new(layout.0),
        misses: Misses::new(&mut wiring),
        controller: Controller::new(layout, &mut wiring),
        host: Host::Idle,
        sweep_began: u64::MAX,
        posted: 0,
        drained_changes: VecDeque::new(),
    });
    let sim = wiring.start(options)?;
    let reset = Some(reset);
    Ok(Rig { sim, reset, bench })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Host {
    Idle,
    Sharing,
    Replacing(u64),
    WaitingToReset,
    Resetting,
}

struct Driver {
    layout: Layout,
    reset: Input<Bit>,
    ready: Output<Bit>,
    drained: Output<Bit>,
    processors: Processors,
    ports: Vec<Port>,
    caches: Caches,
    misses: Misses,
    controller: Controller,
    host: Host,
    sweep_began: u64,
    /// The posted writes that `drained` shows, and the cycles in which that count changes.
    posted: i64,
    drained_changes: VecDeque<(u64, i64)>,
}

impl Driver {
    fn is_swept(&self, now: u64) -> bool {
        now >= self.sweep_began + (1 << self.layout.0.index_bits)
    }

    fn watch_port(&mut self, cpu: usize, sim: &mut Sim) -> Check {
        let (wires, now) = (self.processors.wires[cpu], sim.cycle());
        let (port, progress) = (&mut self.ports[cpu], self.processors.progress[cpu]);
        let idle = matches!(progress, Progress::Idle | Progress::Offering(_));
        let responds = sim.get(wires.answered);
        expect("a port's `request_ready`", idle, sim.get(wires.taken))?;
        expect("a response with no request", false, idle && responds)?;
        let mut ended = [None; 2];
        if sim.get(wires.landed) && !port.lanes[1].is_empty() {
            ended[1] = port.end(true, now, &mut self.caches)?;
            self.drained_changes.push_back((now + DRAINED_RISES, -1));
        }
        match progress {
            Progress::Offering(request) => {
                let before = port.lanes[1].len();
                port.accept(request, cpu, now, self.layout, &self.caches);
                if port.lanes[1].len() > before {
                    self.drained_changes.push_back((now + DRAINED_FALLS, 1));
                }
            }
            Progress::Waiting(_) if responds => {
                port.respond(now)?;
                ended[0] = port.end(false, now, &mut self.caches)?;
            }
            _ => {}
        }
        for miss in ended.into_iter().flatten() {
            self.misses.end(miss);
            self.controller.done(miss, now)?;
        }
        Ok(())
    }

    /// The store must now have the latest of the whole line.
    fn recalled(&mut self, order: Order, cycle: &mut Cycle) -> Check {
        let (store, reference) = (&mut self.controller.store, &mut self.processors.reference);
        let (address, mut result) = (order.miss.address.to_u64(), Value::OK);
        for word in 0..1 << self.layout.0.line_bits {
            let place = self.caches.line(address) + word;
            let what = || format!("the store's word {place:#X}");
            cycle.compare(what, reference.word(place), store.word(place))?;
            if let Host::Replacing(value) = self.host {
                let value = value * (2 * word + 1) % (1 << 32);
                store.words.insert(place, value);
                reference.swap(place, value);
            } else {
                result = store.word(address).into();
            }
        }
        self.host = Host::Idle;
        cycle.finish(self.layout.0.cpus, result);
        Ok(())
    }
}

impl Bench for Driver {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        self.sweep_began = self.sweep_began.min(sim.cycle());
        sim.get(self.ready)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let (host, action) = match operation.verb {
            "share" => (Host::Sharing, Action::Share),
            "replace" => (Host::Replacing(operation.number(2)), Action::Invalidate),
            "reset" => {
                self.host = Host::WaitingToReset;
                return Ok(());
            }
            _ => {
                self.processors.begin(operation);
                return Ok(());
            }
        };
        if operation.number(1) < self.layout.memory_bytes() {
            self.host = host;
            (self.controller).recall(action, Layout::address(operation), cycle.sim.cycle());
        } else {
            cycle.finish(operation.agent, Value::ERROR);
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        let now = cycle.sim.cycle();
        let still = self.is_quiet(cycle.sim) && self.drained_changes.is_empty();
        if self.host == Host::WaitingToReset && still {
            self.host = Host::Resetting;
        }
        cycle.sim.set(self.reset, self.host == Host::Resetting);
        self.processors.drive(cycle);
        for (wires, progress) in self.processors.wires.iter().zip(&self.processors.progress) {
            if !matches!(progress, Progress::Offering(_)) {
                let busy = !matches!(progress, Progress::Idle);
                let request = Request::unpack(&[noise(now), noise(!now)], 0);
                cycle.sim.set(wires.request, request);
                cycle
                    .sim
                    .set(wires.offer, busy && Site::EarlyRequest.stalls(cycle));
            }
        }
        self.misses.drive(cycle, !self.controller.will_answer());
        let swept = self.is_swept(now);
        self.controller.drive(cycle, swept);
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let now = cycle.sim.cycle();
        expect("`ready`", self.is_swept(now), cycle.sim.get(self.ready))?;
        if !self.is_swept(now) {
            expect(
                "`store` being zero after reset",
                true,
                self.controller
                    .sees_zeros(cycle.sim, now == self.sweep_began),
            )?;
        }
        let due = self.drained_changes.iter().filter(|change| change.0 == now);
        self.posted += due.map(|change| change.1).sum::<i64>();
        self.drained_changes.retain(|change| change.0 > now);
        expect("`drained`", self.posted == 0, cycle.sim.get(self.drained))?;
        for cpu in 0..self.ports.len() {
            self.watch_port(cpu, cycle.sim)?;
            if !self.is_swept(now) {
                self.ports[cpu].disturb();
            }
        }
        self.processors.observe(cycle)?;
        for miss in self
            .misses
            .observe(cycle, &mut self.ports)?
            .into_iter()
            .flatten()
        {
            if !Site::Park.stalls(cycle) {
                self.controller.answer(miss, cycle);
            }
        }
        let (caches, reference) = (&mut self.caches, &self.processors.reference);
        let ended = (self.controller).observe(cycle, caches, &mut self.ports, reference)?;
        if let Some(order) =
            ended.filter(|it| matches!(it.action, Action::Share | Action::Invalidate))
        {
            self.recalled(order, cycle)?;
        } else if self.host == Host::Resetting {
            (self.host, self.sweep_began) = (Host::Idle, now + 1);
            self.caches = Caches::new(self.layout.0);
            self.processors.reference.words = self.controller.store.words.clone();
            cycle.finish(self.layout.0.cpus, Value::OK);
        }
        Ok(())
    }

    fn is_quiet(&mut self, _sim: &mut Sim) -> bool {
        self.processors.is_idle() && self.controller.is_idle()
    }

    fn waits_for(&self, agent: usize) -> Option<String> {
        self.processors.waits_for(agent)
    }
}

fn expect(what: &str, expected: bool, actual: bool) -> Check {
    match expected == actual {
        true => Ok(()),
        false => Err(Mismatch::new(what, expected, actual)),
    }
}
