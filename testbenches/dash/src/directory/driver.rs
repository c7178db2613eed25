//! Gives the directory one event at a time, and compares its outputs with the model's.

use uncore_cells::prelude::{Bit, Bits};
use uncore_coherence::Action;
use uncore_dash::protocol::{Decision, Favour};
use uncore_dash::{CLUSTER, Directory, DirectoryShape, Header, LINE, Set};
use uncore_harness::{Bench, Check, Cycle, Mismatch, Operation, Rig, Value};
use uncore_toolchain::{Error, Input, Options, Output, Sim, Wiring};

use super::model::{Model, Offer, Outputs};
use super::{name, offer};

/// Cycles from `start` to `done`, and to the last cycle before the next may come.
const LATENCY: u64 = 4;
const LAST: u64 = LATENCY + 2;

pub fn start(shape: DirectoryShape, id: u64, options: &Options) -> Result<Rig, Error> {
    let mut wiring = Wiring::new(Directory::new(shape), |block| &mut block.clock);
    let reset = Some(wiring.input(|block| &mut block.reset));
    let id_port = wiring.input(|block| &mut block.id);
    let bench = Box::new(Driver {
        ready: wiring.output(|block| &block.ready),
        start: wiring.input(|block| &mut block.start),
        job: wiring.input(|block| &mut block.job),
        may_ask: wiring.input(|block| &mut block.may_ask),
        favour: wiring.input(|block| &mut block.favour),
        can_forward: wiring.input(|block| &mut block.can_forward),
        can_invalidate: wiring.input(|block| &mut block.can_invalidate),
        done: wiring.output(|block| &block.done),
        decision: wiring.output(|block| &block.decision),
        at_home: wiring.output(|block| &block.at_home),
        subject_home: wiring.output(|block| &block.subject_home),
        subject_line: wiring.output(|block| &block.subject_line),
        others: wiring.output(|block| &block.others),
        count: wiring.output(|block| &block.count),
        owner: wiring.output(|block| &block.owner),
        creditor: wiring.output(|block| &block.creditor),
        wanted: wiring.output(|block| &block.wanted),
        retries: wiring.output(|block| &block.retries),
        free: wiring.output(|block| &block.free),
        model: Model::new(id, 1 << shape.remote_bits),
        current: None,
    });
    let mut sim = wiring.start(options)?;
    sim.set_u64(id_port, id);
    Ok(Rig { sim, reset, bench })
}

struct Driver {
    ready: Output<Bit>,
    start: Input<Bit>,
    job: Input<Header>,
    may_ask: Input<Bit>,
    favour: Input<Favour>,
    can_forward: Input<Bit>,
    can_invalidate: Input<Bit>,
    done: Output<Bit>,
    decision: Output<Decision>,
    at_home: Output<Bit>,
    subject_home: Output<Bits<CLUSTER>>,
    subject_line: Output<Bits<LINE>>,
    others: Output<Set>,
    count: Output<Bits<CLUSTER>>,
    owner: Output<Bits<CLUSTER>>,
    creditor: Output<Bits<CLUSTER>>,
    wanted: Output<Header>,
    retries: Output<Bit>,
    free: Output<Bit>,
    model: Model,
    /// The cycle in which the event in hand began, and what it should give.
    current: Option<(u64, Offer, Outputs)>,
}

impl Driver {
    /// The outputs that the model names. Until the request has moved on, it keeps its own.
    fn outputs(&self, sim: &mut Sim, expected: &Outputs, moved: bool) -> Outputs {
        let mut decision = sim.get(self.decision);
        if !decision.orders {
            decision.action = Action::default();
        }
        let mut outputs = Outputs {
            decision,
            at_home: sim.get(self.at_home),
            subject: (
                sim.get_u64(self.subject_home),
                sim.get_u64(self.subject_line),
            ),
            others: sim.get_u64(self.others),
            count: sim.get_u64(self.count),
            owner: expected.owner.map(|_| sim.get_u64(self.owner)),
            ..*expected
        };
        if moved {
            outputs.creditor = expected.creditor.map(|_| sim.get_u64(self.creditor));
            outputs.wanted = expected.wanted.map(|_| sim.get(self.wanted));
            (outputs.retries, outputs.free) = (sim.get(self.retries), sim.get(self.free));
        }
        outputs
    }
}

impl Bench for Driver {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        sim.get(self.ready)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let offer = self.model.amend(offer(|at| operation.number(at)));
        match self.model.apply(offer) {
            Some(outputs) => self.current = Some((cycle.sim.cycle(), offer, outputs)),
            None => cycle.finish(0, "illegal"),
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        let Some((began, offer, _)) = &self.current else {
            return;
        };
        let sim = &mut *cycle.sim;
        let age = sim.cycle() - began;
        sim.set(self.start, age == 0);
        sim.set(self.job, offer.job);
        sim.set(self.may_ask, offer.may_ask);
        // Outside the cycle in which they are read, these say something else.
        let other = [Favour::Another, Favour::Nobody, Favour::Requester][offer.favour as usize];
        sim.set(self.favour, if age == 1 { offer.favour } else { other });
        sim.set(self.can_forward, offer.can_forward == (age == 1));
        sim.set(self.can_invalidate, offer.can_invalidate == (age == 1));
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let age = (self.current.as_ref()).map(|(began, ..)| cycle.sim.cycle() - began);
        let (due, done) = (age == Some(LATENCY), cycle.sim.get(self.done));
        if due != done {
            return Err(Mismatch::new("`done`", due, done));
        }
        let (Some(age @ LATENCY..), Some((.., expected))) = (age, &self.current) else {
            return Ok(());
        };
        let actual = self.outputs(cycle.sim, expected, age > LATENCY);
        if age == LAST || actual != *expected {
            cycle.compare(|| "the directory's outputs".to_owned(), expected, &actual)?;
            let state = match actual.at_home {
                true => name(actual.decision.state),
                false => name(actual.decision.copy),
            };
            cycle.finish(0, Value::Word(state.into()));
            self.current = None;
        }
        Ok(())
    }
}
