//! Plays the link's user, and joins the link to the model of the ring.

use std::collections::VecDeque;

use uncore_cells::prelude::{Bit, Bits};
use uncore_harness::{Bench, Check, Cycle, Operation, Rig, Value};
use uncore_sci::NODE;
use uncore_sci::link::{Link, LinkShape, SEQUENCE, SLOT, Symbol};
use uncore_toolchain::{Input, Options, Output, Result, Sim, Wiring};

use super::packet::{Packet, compose};
use super::ring::{ID, Ring, take_one};

/// The receiving side of the requests or the responses.
struct Queue {
    valid: Output<Bit>,
    symbol: Output<Symbol>,
    ready: Input<Bit>,
    partial: Packet,
}

struct Sending {
    response: bool,
    symbols: VecDeque<u16>,
    may_start: bool,
}

pub fn start(shape: LinkShape, options: &Options) -> Result<Rig> {
    let mut wiring = Wiring::new(Link::new(shape), |link| &mut link.clock);
    let reset = Some(wiring.input(|link| &mut link.reset));
    let bench = Box::new(Driver {
        nodes: shape.nodes as u16,
        id: wiring.input(|link| &mut link.id),
        ready: wiring.output(|link| &link.ready),
        link_in: wiring.input(|link| &mut link.link_in),
        link_out: wiring.output(|link| &link.link_out),
        room: [
            wiring.output(|link| &link.request_room),
            wiring.output(|link| &link.response_room),
        ],
        send_valid: wiring.input(|link| &mut link.send_valid),
        send_response: wiring.input(|link| &mut link.send_response),
        send: wiring.input(|link| &mut link.send),
        queues: [
            Queue {
                valid: wiring.output(|link| &link.requests.valid),
                symbol: wiring.output(|link| &link.requests.data),
                ready: wiring.input(|link| &mut link.requests.ready),
                partial: Packet::new(),
            },
            Queue {
                valid: wiring.output(|link| &link.responses.valid),
                symbol: wiring.output(|link| &link.responses.data),
                ready: wiring.input(|link| &mut link.responses.ready),
                partial: Packet::new(),
            },
        ],
        ring: Ring::new(shape),
        sending: None,
        undelivered: Default::default(),
    });
    let sim = wiring.start(options)?;
    Ok(Rig { sim, reset, bench })
}

struct Driver {
    nodes: u16,
    id: Input<Bits<NODE>>,
    ready: Output<Bit>,
    link_in: Input<Symbol>,
    link_out: Output<Symbol>,
    room: [Output<Bit>; 2],
    send_valid: Input<Bit>,
    send_response: Input<Bit>,
    send: Input<Symbol>,
    queues: [Queue; 2],
    ring: Ring,
    sending: Option<Sending>,
    undelivered: [Vec<Packet>; 2],
}

const GAPS: usize = 2;

impl Bench for Driver {
    fn is_ready(&mut self, sim: &mut Sim) -> bool {
        sim.set_u64(self.id, ID.into());
        sim.get(self.ready)
    }

    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let (agent, first) = (
            operation.agent,
            operation.arguments.first().map_or(0, |&it| it as u64),
        );
        let packet =
            |target, source| compose(target, source, operation.index(1), operation.number(2));
        let own = agent as u16 + 1;
        let mut result = Value::OK;
        match operation.verb {
            "request" | "respond" => {
                let (symbols, response) = (packet(first as u16, ID), operation.verb == "respond");
                let mut expected = symbols.clone();
                expected[1] |= u16::from(response) << SLOT;
                self.ring.unsent.push(expected);
                self.sending = Some(Sending {
                    response,
                    symbols: symbols.into(),
                    may_start: false,
                });
                return Ok(());
            }
            "send" => {
                self.undelivered[first as usize % 2].push(packet(ID, own));
                self.ring.send(agent, first as u16, packet(ID, own));
                return Ok(());
            }
            "pass" => {
                let stray = !(1..=u64::from(self.nodes)).contains(&first);
                self.ring
                    .pass((!stray).then_some(agent), packet(first as u16, own));
                if !stray {
                    return Ok(());
                }
                result = "none".into();
            }
            "refuse" => self.ring.refusals = first,
            "lose" => self.ring.losses = first,
            "damage" => self.ring.damage = Some((first as usize, 1 << operation.number(1))),
            "stretch" => self.ring.stretches = true,
            "listen" => {
                self.ring.listener = Some((agent, cycle.sim.cycle()));
                return Ok(());
            }
            "hold" => self.ring.hops_in = first,
            _ => result = self.ring.hops_out.into(),
        }
        cycle.finish(agent, result);
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        cycle
            .sim
            .set_u64(self.link_in, self.ring.next_symbol(cycle.sim.cycle()));
        for (class, queue) in self.queues.iter().enumerate() {
            cycle.sim.set(queue.ready, !cycle.stalls(class));
        }
        let sending = (self.sending.as_mut()).filter(|it| it.may_start && !cycle.stalls(GAPS));
        cycle.sim.set(self.send_valid, sending.is_some());
        if let Some(Sending {
            response, symbols, ..
        }) = sending
        {
            let data = symbols.pop_front().map_or(0, u64::from);
            cycle.sim.set(self.send_response, *response);
            cycle
                .sim
                .set_u64(self.send, data | u64::from(!symbols.is_empty()) << 16);
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        if let Some(sending) = &mut self.sending {
            sending.may_start |= cycle.sim.get(self.room[usize::from(sending.response)]);
        }
        if self.sending.take_if(|it| it.symbols.is_empty()).is_some() {
            cycle.finish(0, Value::OK);
        }
        for (class, queue) in self.queues.iter_mut().enumerate() {
            if !cycle.stalls(class) && cycle.sim.get(queue.valid) {
                let symbol = cycle.sim.get(queue.symbol);
                queue.partial.push(symbol.data.to_u16());
                cycle.progress();
                if !symbol.flag {
                    self.ring.verdicts.deliver(class);
                    let mut packet = std::mem::take(&mut queue.partial);
                    packet
                        .iter_mut()
                        .skip(1)
                        .take(1)
                        .for_each(|command| *command %= 1 << SEQUENCE);
                    take_one(
                        &mut self.undelivered[class],
                        &packet,
                        "a packet received",
                        cycle,
                    )?;
                }
            }
        }
        let symbol = cycle.sim.get_u64(self.link_out);
        self.ring.receive(symbol, cycle)
    }

    fn is_quiet(&mut self, _sim: &mut Sim) -> bool {
        self.ring.is_quiet() && self.undelivered.iter().all(Vec::is_empty)
    }
}
