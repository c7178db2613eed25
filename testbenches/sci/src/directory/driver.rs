//! Gives the directory one event at a time, and compares its outcome with the model's.

use uncore_cells::prelude::{Bit, Bits};
use uncore_harness::{Bench, Check, Cycle, Mismatch, Operation, Rig, Value};
use uncore_sci::protocol::{Decision, Event};
use uncore_sci::{Directory, DirectoryShape, LINE};
use uncore_toolchain::{Error, Input, Options, Output, Sim, Wiring};

use super::reference::{Entries, Reaction};
use super::tables::{Outcome, Tables};
use super::{ID, name};

const LATENCY: u64 = 8;

pub fn start<const N: usize, const M: usize, const E: usize>(
    directory: Directory<N, M, E>,
    shape: DirectoryShape,
    options: &Options,
) -> Result<Rig, Error> {
    let mut wiring = Wiring::new(directory, |block| &mut block.clock);
    let reset = Some(wiring.input(|block| &mut block.reset));
    let bench = Box::new(Driver {
        ready: wiring.output(|block| &block.ready),
        start: wiring.input(|block| &mut block.start),
        event: wiring.input(|block| &mut block.event),
        line: wiring.input(|block| &mut block.line),
        may_ask: wiring.input(|block| &mut block.may_ask),
        nodes: [
            wiring.input(|block| &mut block.id),
            wiring.input(|block| &mut block.home),
            wiring.input(|block| &mut block.sender),
            wiring.input(|block| &mut block.argument),
        ],
        done: wiring.output(|block| &block.done),
        decision: wiring.output(|block| &block.decision),
        subject_home: wiring.output(|block| &block.subject_home),
        subject_line: wiring.output(|block| &block.subject_line),
        replaces: wiring.output(|block| &block.replaces),
        named: [0, 1, 2, 3, 4].map(|place| wiring.output(|block| &block.named[place])),
        tables: Tables::new(1 << shape.remote_bits),
        expected: None,
        latest: Outcome::default(),
    });
    let sim = wiring.start(options)?;
    Ok(Rig { sim, reset, bench })
}

struct Driver<const N: usize> {
    ready: Output<Bit>,
    start: Input<Bit>,
    event: Input<Event>,
    line: Input<Bits<LINE>>,
    may_ask: Input<Bit>,
    /// The id, home, sender and argument.
    nodes: [Input<Bits<N>>; 4],
    done: Output<Bit>,
    decision: Output<Decision>,
    subject_home: Output<Bits<N>>,
    subject_line: Output<Bits<LINE>>,
    replaces: Output<Bit>,
    named: [Output<Bits<N>>; 5],
    tables: Tables,
    /// The cycle of the event in hand, and what it should give.
    expected: Option<(u64, Outcome)>,
    /// What the outputs must hold between events.
    latest: Outcome,
}

impl<const N: usize> Driver<N> {
    fn outcome(&self, sim: &mut Sim) -> Outcome {
        let decision = sim.get(self.decision);
        let [previous, next, head, target, argument] = self.named.map(|node| sim.get_u64(node));
        let sends = decision.send != Event::Nothing;
        let reaction = Reaction {
            entries: Entries {
                cache: decision.cache,
                previous,
                next,
                memory: decision.memory,
                head,
            },
            recall: decision.recall,
            stores: decision.stores,
            grant: decision.grant,
            packet: sends.then_some((decision.send, target, argument)),
            carries: decision.carries,
        };
        Outcome {
            legal: decision.legal,
            reaction,
            subject: (
                sim.get_u64(self.subject_home),
                sim.get_u64(self.subject_line),
            ),
            replaces: sim.get(self.replaces),
        }
    }
}

impl<const N: usize> Bench for Driver<N> {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        sim.get(self.ready)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let numbers = [
            ID,
            operation.number(1),
            operation.number(3),
            operation.number(4),
        ];
        for (input, number) in self.nodes.into_iter().zip(numbers) {
            cycle.sim.set_u64(input, number);
        }
        cycle.sim.set_u64(self.event, operation.number(0));
        cycle.sim.set_u64(self.line, operation.number(2));
        cycle.sim.set_u64(self.may_ask, operation.number(5));
        self.expected = Some((cycle.sim.cycle(), self.tables.apply(operation)));
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        let starts = (self.expected).is_some_and(|(began, _)| began == cycle.sim.cycle());
        cycle.sim.set(self.start, starts);
        if self.expected.is_none() {
            // Between events the inputs mean nothing.
            let now = cycle.sim.cycle();
            cycle.sim.set_u64(self.event, now % 16);
            cycle.sim.set_u64(self.line, now % (1 << LINE));
            for (place, input) in (0..).zip(&self.nodes[1..]) {
                cycle.sim.set_u64(*input, (now + place) % 64);
            }
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let (now, done) = (cycle.sim.cycle(), cycle.sim.get(self.done));
        let due = (self.expected).take_if(|(began, _)| *began + LATENCY == now);
        if done != due.is_some() {
            return Err(Mismatch::new("`done`", !done, done));
        }
        self.latest = due.map_or(self.latest, |(_, outcome)| outcome);
        if self.expected.is_some() {
            return Ok(());
        }
        let actual = self.outcome(cycle.sim);
        cycle.compare(|| "the directory's outcome".to_owned(), self.latest, actual)?;
        if done {
            let state = actual.legal.then(|| name(actual.reaction.entries.cache));
            cycle.finish(0, Value::Word(state.unwrap_or("illegal".to_owned()).into()));
        }
        Ok(())
    }
}
