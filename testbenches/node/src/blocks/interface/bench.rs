//! Drives what goes into the interface.

use std::collections::VecDeque;

use uncore_harness::{Bench, Check, Cycle, Operation, Random, Rig, Value};
use uncore_network::Flit;
use uncore_node::{
    BypassOrder, Cargo, Control, Head, Identity, Kind, NetworkInterface, Order, Register, Setting,
};
use uncore_t3d::{Machine, PartitionSetting, TableEntry};
use uncore_toolchain::prelude::Packed;
use uncore_toolchain::{Error, Input, Options, Output, Sim, Wiring};

use super::model::InterfaceModel;
use super::monitor::Monitor;
use super::packets::{FAULTS, Packet};
use super::{FIRST_LINK, HOST};
use crate::blocks::resettable::{Interruptible, rig};
use crate::blocks::streams::{Source, expect, source};
use crate::job::Job;
use crate::model::NodeBox;

/// A stream that has gaps when the scenario stalls.
#[derive(Clone)]
struct Feed<T> {
    port: Source<T>,
    backlog: VecDeque<T>,
}

impl<T: Packed> Feed<T> {
    fn new(port: Source<T>) -> Self {
        let backlog = VecDeque::new();
        Self { port, backlog }
    }

    fn drive(&mut self, cycle: &mut Cycle, site: usize) {
        if self.port.offer.is_none() && !cycle.stalls(site) {
            self.port.offer = self.backlog.pop_front();
        }
        self.port.drive(cycle.sim);
    }

    fn is_empty(&self) -> bool {
        self.port.offer.is_none() && self.backlog.is_empty()
    }
}

#[derive(Clone)]
struct InterfaceBench {
    control: Source<Control>,
    setting: Input<Setting>,
    bypass: Output<BypassOrder>,
    requests: [Source<Head>; 3],
    words: [Feed<Cargo>; 3],
    links: [Feed<Flit>; 2],
    /// Each unit's and each link's packet, and for a link whether it is spoiled, and its flits.
    packets: [(Packet, bool, usize); HOST],
    /// The agents with a verb in hand, and the jobs that wait for the host's change.
    busy: [bool; HOST + 1],
    held: VecDeque<(usize, Job)>,
    /// The values for the bypass register, in this cycle and the last.
    bypasses: [Option<u64>; 2],
    monitor: Monitor,
    model: InterfaceModel,
}

pub fn start(machine: &Machine, options: &Options) -> Result<Rig, Error> {
    let mut wiring = Wiring::new(NetworkInterface::new(machine), |b| &mut b.clock);
    let reset = wiring.input(|b| &mut b.reset);
    let bench = InterfaceBench {
        control: source!(wiring, |b| b.control),
        setting: wiring.input(|b| &mut b.setting),
        bypass: wiring.output(|b| &b.bypass),
        requests: [0, 1, 2].map(|u| source!(wiring, |b| b.requests[u])),
        words: [0, 1, 2].map(|u| Feed::new(source!(wiring, |b| b.words[u]))),
        links: [0, 1].map(|class| Feed::new(source!(wiring, |b| b.eject[class]))),
        packets: Default::default(),
        busy: Default::default(),
        held: VecDeque::new(),
        bypasses: [None; 2],
        monitor: Monitor::wire(&mut wiring),
        model: InterfaceModel::new(machine),
    };
    Ok(rig(wiring.start(options)?, reset, bench))
}

impl InterfaceBench {
    fn start_packet(&mut self, agent: usize, job: &Job) {
        let class = agent.saturating_sub(FIRST_LINK);
        let (mut packet, whom) = (Packet::new(class, &job.arguments), job.arguments[1]);
        let (head, mut random) = (&mut packet.head, Random::new(!job.arguments[4]));
        if agent < FIRST_LINK {
            (head.node, head.pe) = ((whom / 2).into(), whom % 2 == 1);
            (head.unit, head.is_virtual) = ((agent as u64).into(), job.verb == "request-virtual");
            (packet.words.iter_mut()).for_each(|cargo| cargo.poisoned = random.chance(5));
            self.requests[agent].offer = Some(*head);
            self.words[agent].backlog.extend(&packet.words);
            self.packets[agent].0 = packet;
            return;
        }
        let fault = FAULTS[job.arguments[5] as usize];
        let stray = u64::from(fault == "stray") << random.below(11);
        (head.node, head.source) = (self.model.identity.node ^ stray, whom.into());
        let may_be_poisoned = class == 1 || head.kind == Kind::Write;
        if let Some(cargo) = packet.words.first_mut() {
            cargo.poisoned = fault == "poisoned" && may_be_poisoned;
        }
        let flits = packet.damaged(class, fault, &mut random);
        let spoiled = matches!(fault, "parity" | "short" | "long");
        self.packets[agent] = (packet, spoiled, flits.len());
        self.links[class].backlog = flits.into();
    }

    fn start_change(&mut self, job: &Job) {
        let (mut control, model) = (Control::default(), &mut self.model);
        match job.parts() {
            ("bypass", &[value]) => return self.bypasses[0] = Some(value),
            ("route", &[node, entry]) => {
                (control.node, control.route) = (node.into(), TableEntry::from_word(entry));
                model.load(node, control.route);
            }
            ("identify", &[node]) => {
                (control.order, model.partition) = (Order::Identify, None);
                model.identity = Identity {
                    present: true,
                    node: node.into(),
                    ..Identity::default()
                };
            }
            ("partition", arguments @ &[x, y, z, x_bits, y_bits, z_bits]) => {
                (control.order, model.partition) = (Order::Identify, Some(NodeBox::of(arguments)));
                model.identity.partitioned = true;
                model.identity.virtual_node = ((x << 7 | y << 3 | z) ^ x_bits).into();
                model.identity.partition = PartitionSetting {
                    x: x.into(),
                    y: y.into(),
                    z: z.into(),
                    x_bits: x_bits.into(),
                    y_bits: y_bits.into(),
                    z_bits: z_bits.into(),
                };
            }
            _ => {
                control.order = Order::Corrupt;
                self.monitor.expect_a_spoiled_packet();
            }
        }
        if control.order == Order::Identify {
            control.identity = model.identity;
        }
        self.control.offer = Some(control);
    }

    fn is_at_rest(&self) -> bool {
        !self.busy.contains(&true) && self.words.iter().all(Feed::is_empty) && self.monitor.is_still
    }

    fn finish(&mut self, agent: usize, result: Value, cycle: &mut Cycle) {
        self.busy[agent] = false;
        cycle.checked();
        cycle.finish(agent, result);
    }

    fn observe_host(&mut self, cycle: &mut Cycle) -> Check {
        let order = cycle.sim.get(self.bypass);
        let value = order.level.to_u64() << 16 | order.circuits.to_u64();
        expect(
            "the bypass order",
            self.bypasses[1],
            order.write.then_some(value),
        )?;
        self.bypasses = [None, self.bypasses[0]];
        if self.control.observe(cycle.sim).is_some() || self.bypasses[1].is_some() {
            self.finish(HOST, Value::OK, cycle);
        }
        Ok(())
    }
}

impl Interruptible for InterfaceBench {
    fn busy_agents(&self) -> Vec<usize> {
        let started = (0..=HOST).filter(|&agent| self.busy[agent]);
        started.chain(self.held.iter().map(|held| held.0)).collect()
    }
}

impl Bench for InterfaceBench {
    fn begin(&mut self, operation: &Operation, _cycle: &mut Cycle) -> Check {
        self.held.push_back((operation.agent, Job::of(operation)));
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        while let Some((agent, job)) = self.held.pop_front() {
            if self.busy[HOST] || (agent == HOST && !self.is_at_rest()) {
                self.held.push_front((agent, job));
                break;
            }
            self.busy[agent] = true;
            match agent {
                HOST => self.start_change(&job),
                _ => self.start_packet(agent, &job),
            }
        }
        // Settings for the engine pass the interface by.
        let is_noise = self.bypasses[0].is_none() && cycle.stalls(0);
        let setting = Setting {
            valid: self.bypasses[0].is_some() || is_noise,
            register: [Register::Bypass, Register::BltPe][usize::from(is_noise)],
            value: self.bypasses[0].unwrap_or(0).into(),
        };
        cycle.sim.set(self.setting, setting);
        self.control.drive(cycle.sim);
        self.requests.iter().for_each(|port| port.drive(cycle.sim));
        (1..)
            .zip(&mut self.words)
            .for_each(|(site, feed)| feed.drive(cycle, site));
        (4..)
            .zip(&mut self.links)
            .for_each(|(site, feed)| feed.drive(cycle, site));
        self.monitor.drive(cycle);
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        if !self.busy[HOST] {
            self.monitor.check_identity(cycle.sim, &self.model)?;
        }
        if let Some((unit, result)) = self.monitor.observe(cycle.sim, &mut self.model)? {
            self.finish(unit, result, cycle);
        }
        for unit in 0..FIRST_LINK {
            self.words[unit].port.observe(cycle.sim);
            if self.requests[unit].observe(cycle.sim).is_some() {
                self.model.request(unit, self.packets[unit].0.clone());
            }
        }
        for class in 0..2 {
            if (self.links[class].port.observe(cycle.sim)).is_some_and(|flit| flit.tail) {
                let (packet, spoiled, flits) = &self.packets[FIRST_LINK + class];
                self.model.arrive(class, packet, *spoiled, *flits);
                self.finish(FIRST_LINK + class, Value::OK, cycle);
            }
        }
        self.observe_host(cycle)
    }

    fn is_quiet(&mut self, _sim: &mut Sim) -> bool {
        self.is_at_rest()
    }

    fn at_rest(&mut self, _cycle: &mut Cycle) -> Check {
        self.monitor.at_rest(&mut self.model)
    }
}
