//! Takes what comes out of the interface, and compares it with the model.

use std::collections::VecDeque;

use uncore_harness::{Check, Cycle, Mismatch, Value};
use uncore_network::TaggedFlit;
use uncore_node::{
    Action, Fetched, Identity, Letter, MemoryOp, NetworkInterface, Note, Reply, Ticket, Verdict,
};
use uncore_toolchain::prelude::Bit;
use uncore_toolchain::{Input, Output, Sim, Wiring};

use super::model::{InterfaceModel, Outgoing, Step, answer, stored};
use crate::blocks::streams::{Sink, expect, sink};

#[derive(Clone)]
struct Pe {
    memory: Sink<MemoryOp>,
    fetched: Input<Fetched>,
    reading: VecDeque<Fetched>,
    letters: Sink<Letter>,
    ticket: Input<Ticket>,
    notes: Sink<Note>,
}

#[derive(Clone)]
pub struct Monitor {
    identity: Output<Identity>,
    destroyed: Output<Bit>,
    moving: Output<Bit>,
    verdicts: [Output<Verdict>; 3],
    replies: [Sink<Reply>; 3],
    pes: [Pe; 2],
    links: [(Sink<TaggedFlit>, Vec<TaggedFlit>); 2],
    /// The sound packets that have left since one was to be spoiled, until one is.
    unspoiled: Option<usize>,
    /// Since the last rest: cycles of `destroyed` without an error message, and with one.
    alarms: [usize; 2],
    pub is_still: bool,
}

impl Monitor {
    pub fn wire(wiring: &mut Wiring<NetworkInterface>) -> Self {
        Self {
            identity: wiring.output(|b| &b.identity),
            destroyed: wiring.output(|b| &b.destroyed),
            moving: wiring.output(|b| &b.moving),
            verdicts: [0, 1, 2].map(|u| wiring.output(move |b| &b.verdicts[u])),
            replies: [0, 1, 2].map(|u| sink!(wiring, |b| b.replies[u])),
            pes: [0, 1].map(|i| Pe {
                memory: sink!(wiring, |b| b.memories[i]),
                fetched: wiring.input(move |b| &mut b.fetched[i]),
                reading: VecDeque::new(),
                letters: sink!(wiring, |b| b.letters[i]),
                ticket: wiring.input(move |b| &mut b.tickets[i]),
                notes: sink!(wiring, |b| b.notes[i]),
            }),
            links: [0, 1].map(|class| (sink!(wiring, |b| b.inject[class]), Vec::new())),
            unspoiled: None,
            alarms: [0; 2],
            is_still: true,
        }
    }

    pub fn expect_a_spoiled_packet(&mut self) {
        self.unspoiled.get_or_insert(0);
    }

    /// Uses the stall sites from 10 on.
    pub fn drive(&mut self, cycle: &mut Cycle) {
        for (i, pe) in self.pes.iter_mut().enumerate() {
            let [refuses, lags, busy, slow] = [10, 12, 14, 16].map(|site| cycle.stalls(site + i));
            pe.memory.drive(cycle.sim, refuses);
            pe.letters.drive(cycle.sim, busy);
            pe.notes.drive_eagerly(cycle.sim, slow);
            let ticket = pe.letters.seen.map(|letter| answer(i, letter.ticket));
            cycle.sim.set(pe.ticket, ticket.unwrap_or_default());
            let noise = Fetched {
                processor: true,
                failed: true,
                word: 0x5A5A.into(),
                ..Fetched::default()
            };
            let fetched = (!lags).then(|| pe.reading.pop_front()).flatten();
            cycle.sim.set(pe.fetched, fetched.unwrap_or(noise));
        }
        for (site, replies) in (20..).zip(&mut self.replies) {
            replies.drive_eagerly(cycle.sim, cycle.stalls(site));
        }
        for (site, (link, _)) in (30..).zip(&mut self.links) {
            link.drive_eagerly(cycle.sim, cycle.stalls(site));
        }
    }

    pub fn check_identity(&self, sim: &mut Sim, model: &InterfaceModel) -> Check {
        expect("the identity", model.identity, sim.get(self.identity))
    }

    /// Returns the unit that has had its verdict, and its result.
    pub fn observe(
        &mut self,
        sim: &mut Sim,
        model: &mut InterfaceModel,
    ) -> Result<Option<(usize, Value)>, Mismatch> {
        let moving = sim.get(self.moving);
        expect(
            "`moving`, with a packet in hand",
            true,
            moving || !model.is_busy(),
        )?;
        self.is_still = !moving;
        (0..2).try_for_each(|class| self.observe_link(sim, class, model))?;
        (0..2).try_for_each(|pe| self.observe_pe(sim, pe, model))?;
        let has_note = self.pes.iter().any(|pe| sim.get(pe.notes.valid));
        let destroyed = sim.get(self.destroyed);
        expect(
            "`destroyed`, with an error message",
            true,
            destroyed || !has_note,
        )?;
        self.alarms[usize::from(has_note)] += usize::from(destroyed);

        let mut finished = None;
        for (unit, (replies, &verdict)) in self.replies.iter_mut().zip(&self.verdicts).enumerate() {
            if let Some(reply) = replies.observe(sim)? {
                expect("a reply", model.replies.pop_front(), Some((unit, reply)))?;
            }
            let verdict = sim.get(verdict);
            if verdict.accepted || verdict.refused {
                expect(
                    "a verdict",
                    model.verdicts.pop_front(),
                    Some((unit, verdict)),
                )?;
                finished = Some((
                    unit,
                    [Value::OK, Value::ERROR][usize::from(verdict.refused)].clone(),
                ));
            }
        }
        Ok(finished)
    }

    fn observe_link(&mut self, sim: &mut Sim, class: usize, model: &mut InterfaceModel) -> Check {
        let (link, flits) = &mut self.links[class];
        let Some(tagged) = link.observe(sim)? else {
            return Ok(());
        };
        let after = model.outgoing[class].front().map(|(_, after)| *after);
        let is_due = after.is_some_and(|after| after <= model.steps_taken());
        expect("whether a packet is due to leave", true, is_due)?;
        flits.push(tagged);
        if !tagged.flit.tail {
            return Ok(());
        }
        let flits = std::mem::take(flits);
        let actual = Outgoing {
            tag: flits[0].tag,
            flits: flits
                .iter()
                .map(|it| it.flit.data.to_u64() as u16)
                .collect(),
        };
        let expected = model.outgoing[class].pop_front().map(|(packet, _)| packet);
        expect("a packet", expected, Some(actual))?;
        let spoiled = flits
            .iter()
            .filter(|it| it.flit.data.xor() != it.flit.parity);
        match spoiled.count() {
            0 => self.unspoiled = self.unspoiled.map(|packets| packets + 1),
            count => {
                let allowed = usize::from(self.unspoiled.take().is_some());
                expect("a packet's flits with bad parity", allowed, count)?;
            }
        }
        Ok(())
    }

    fn observe_pe(&mut self, sim: &mut Sim, i: usize, model: &mut InterfaceModel) -> Check {
        let pe = &mut self.pes[i];
        let (op, letter) = (pe.memory.observe(sim)?, pe.letters.observe(sim)?);
        for step in op
            .map(Step::Memory)
            .into_iter()
            .chain(letter.map(Step::Letter))
        {
            expect(
                "a step of a request",
                model.steps.pop_front(),
                Some((i, step)),
            )?;
        }
        if let Some(op) = op.filter(|op| op.action != Action::Write) {
            let cargo = stored(i, op.address.to_u64());
            pe.reading.push_back(Fetched {
                network: true,
                failed: cargo.poisoned,
                word: cargo.word,
                ..Fetched::default()
            });
        }
        let Some(note) = pe.notes.observe(sim)? else {
            return Ok(());
        };
        // A head that was cut short could be anything, so it is the last to be considered.
        let class = [Some(note.head), None].into_iter().find_map(|head| {
            let loss = (head, i == 1, note.spoiled);
            (model.losses.iter()).position(|losses| losses.front() == Some(&loss))
        });
        let found = class.and_then(|class| model.losses[class].pop_front());
        expect("an error message", found.map(|_| note), Some(note))
    }

    pub fn at_rest(&mut self, model: &mut InterfaceModel) -> Check {
        expect(
            "sound packets where one was to be spoiled",
            0,
            self.unspoiled.unwrap_or(0),
        )?;
        let (refused, [alone, hidden]) =
            (model.refused_responses, std::mem::take(&mut self.alarms));
        model.refused_responses = 0;
        expect(
            "the refused responses that raised `destroyed`",
            refused,
            refused.clamp(alone, alone + hidden),
        )
    }
}
