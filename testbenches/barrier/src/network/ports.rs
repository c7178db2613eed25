//! The network's ports, in any design that has them, with a processor's software at each PE.

use uncore_barrier::{BypassPort, Circuits, Command, PePort, TreeShape};
use uncore_toolchain::prelude::{Bit, Block};
use uncore_toolchain::{Input, Output, Sim, Wiring};

use super::processor::Processor;
use crate::pe_model::{Status, WORDS};

pub struct Pe {
    command: Input<Command>,
    circuits: Input<Circuits>,
    words: [Output<Circuits>; 7],
    interrupt: Output<Bit>,
    pub software: Processor,
    /// What its port carries in this cycle.
    pub given: Command,
}

pub struct Ports {
    pub pes: Vec<Pe>,
    points: Vec<(Input<Bit>, Input<Circuits>)>,
    /// The PEs and points whose ports must go idle in the next cycle.
    driven: Vec<usize>,
    written: Vec<usize>,
}

impl Ports {
    pub fn wire<B: Block + 'static>(
        wiring: &mut Wiring<B>,
        shape: TreeShape,
        seen: fn(&B) -> &[PePort],
        pes: fn(&mut B) -> &mut [PePort],
        points: fn(&mut B) -> &mut [BypassPort],
    ) -> Self {
        let pe = |i: usize| Pe {
            command: wiring.input(move |b| &mut pes(b)[i].command),
            circuits: wiring.input(move |b| &mut pes(b)[i].circuits),
            words: WORDS.map(|(_, word)| wiring.output(move |b| word(&seen(b)[i]))),
            interrupt: wiring.output(move |b| &seen(b)[i].interrupt),
            software: Processor::default(),
            given: Command::Idle,
        };
        let pes = (0..shape.pes()).map(pe).collect();
        let point = |p: usize| {
            let write = wiring.input(move |b| &mut points(b)[p].write);
            (write, wiring.input(move |b| &mut points(b)[p].circuits))
        };
        Self {
            pes,
            points: (0..shape.points().count()).map(point).collect(),
            driven: Vec::new(),
            written: Vec::new(),
        }
    }

    pub fn read(&self, sim: &mut Sim, number: usize) -> Status {
        let pe = &self.pes[number];
        let words = pe.words.map(|word| sim.get_u64(word) as u16);
        Status::new(words, sim.get(pe.interrupt))
    }

    /// Begins a cycle: idles the ports that the last one used.
    pub fn rest(&mut self, sim: &mut Sim) {
        for number in self.driven.drain(..) {
            self.pes[number].given = Command::Idle;
            sim.set(self.pes[number].command, Command::Idle);
        }
        for port in self.written.drain(..) {
            sim.set(self.points[port].0, false);
            sim.set_u64(self.points[port].1, 0);
        }
    }

    pub fn write(&mut self, sim: &mut Sim, port: usize, circuits: u16) {
        sim.set(self.points[port].0, true);
        sim.set_u64(self.points[port].1, circuits.into());
        self.written.push(port);
    }

    pub fn give(&mut self, sim: &mut Sim, number: usize, command: Command, circuits: u16) {
        let pe = &mut self.pes[number];
        sim.set(pe.command, command);
        sim.set_u64(pe.circuits, circuits.into());
        pe.given = command;
        self.driven.push(number);
    }

    /// The next command of the PE's software, unless the host has its port in this cycle.
    pub fn next_command(&mut self, number: usize) -> Option<(Command, u16)> {
        let pe = &mut self.pes[number];
        (pe.given == Command::Idle).then(|| pe.software.queue.pop_front())?
    }
}
