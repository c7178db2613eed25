//! Drivers and monitors of the streams and the links.

use std::collections::VecDeque;

use uncore_harness::{Cycle, Mismatch, Value};
use uncore_network::{CHANNELS, Flit, LANES, Router, STOP_DELAY, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut};
use uncore_t3d::RoutingTag;
use uncore_toolchain::prelude::*;

/// An agent: what it has yet to send, and whether its exit takes flits.
#[derive(Default)]
pub struct Terminal {
    pub agent: usize,
    pub flits: VecDeque<Flit>,
    pub tag: RoutingTag,
    pub at_terminus: bool,
    pub may_pause: bool,
    /// Its operation goes on after the packet has gone in.
    pub lingers: bool,
    pub blocked_until: u64,
}

impl Terminal {
    fn offers(&self, cycle: &Cycle) -> bool {
        !(self.flits.is_empty() || self.may_pause && cycle.stalls(2 * self.agent))
    }

    fn refuses(&self, cycle: &Cycle) -> bool {
        cycle.sim.cycle() < self.blocked_until || cycle.stalls(2 * self.agent + 1)
    }

    /// Gives up the packet in hand.
    pub fn reset(&mut self, cycle: &mut Cycle) {
        while !self.flits.is_empty() {
            self.flit_has_gone(cycle);
        }
    }

    fn flit_has_gone(&mut self, cycle: &mut Cycle) {
        self.flits.pop_front();
        // Only the first flit's tag may count.
        self.tag = RoutingTag::unpack(&[cycle.sim.cycle().wrapping_mul(0x9E37_79B9)], 0);
        if self.flits.is_empty() && !self.lingers {
            cycle.finish(self.agent, Value::OK);
        }
    }
}

type BothStreams<B> = fn(&B) -> (&[StreamIn<TaggedFlit>], &[StreamOut<Flit>]);

/// One class of one node: its way in and its way out.
pub struct Streams {
    offer: Input<Bit>,
    offered: Input<TaggedFlit>,
    taken: Output<Bit>,
    arrives: Output<Bit>,
    arrival: Output<Flit>,
    take: Input<Bit>,
    offering: bool,
    taking: bool,
}

impl Streams {
    pub fn new<B: Block + 'static>(
        wiring: &mut Wiring<B>,
        index: usize,
        inject: fn(&mut B) -> &mut Vec<StreamIn<TaggedFlit>>,
        eject: fn(&mut B) -> &mut Vec<StreamOut<Flit>>,
        outputs: BothStreams<B>,
    ) -> Self {
        Self {
            offer: wiring.input(move |block| &mut inject(block)[index].valid),
            offered: wiring.input(move |block| &mut inject(block)[index].data),
            taken: wiring.output(move |block| &outputs(block).0[index].ready),
            arrives: wiring.output(move |block| &outputs(block).1[index].valid),
            arrival: wiring.output(move |block| &outputs(block).1[index].data),
            take: wiring.input(move |block| &mut eject(block)[index].ready),
            offering: false,
            taking: false,
        }
    }

    pub fn reset(&mut self) {
        self.offering = false;
    }

    pub fn drive(&mut self, terminal: &Terminal, cycle: &mut Cycle) {
        if !self.offering && terminal.offers(cycle) {
            let (flit, tag) = (terminal.flits[0], terminal.tag);
            cycle.sim.set(self.offered, TaggedFlit { flit, tag });
            self.offering = true;
        }
        cycle.sim.set(self.offer, self.offering);
        self.taking = !terminal.refuses(cycle);
        cycle.sim.set(self.take, self.taking);
    }

    /// Gives the flit that comes out, if any.
    pub fn observe(&mut self, terminal: &mut Terminal, cycle: &mut Cycle) -> Option<Flit> {
        if self.offering && cycle.sim.get(self.taken) {
            self.offering = false;
            terminal.flit_has_gone(cycle);
        }
        (self.taking && cycle.sim.get(self.arrives)).then(|| cycle.sim.get(self.arrival))
    }
}

/// Both links of a port, with a terminal for each lane.
pub struct Links {
    send: Input<Bits<LANES>>,
    sent: Input<Flit>,
    terminus: Input<Bits<CHANNELS>>,
    channels: usize,
    stopped: Output<Bits<LANES>>,
    arrives: Output<Bits<LANES>>,
    arrival: Output<Flit>,
    stop: Input<Bits<LANES>>,
    /// Oldest first. The sender runs on for as long as the rules allow.
    stops_seen: [u64; STOP_DELAY],
    sending: Option<usize>,
}

impl Links {
    pub fn new(wiring: &mut Wiring<Router>, port: usize, channels: usize) -> Self {
        Self {
            send: wiring.input(move |router| &mut router.link_in[port].valid),
            sent: wiring.input(move |router| &mut router.link_in[port].flit),
            terminus: wiring.input(move |router| &mut router.terminus[port]),
            channels,
            stopped: wiring.output(move |router| &router.link_in[port].stop),
            arrives: wiring.output(move |router| &router.link_out[port].valid),
            arrival: wiring.output(move |router| &router.link_out[port].flit),
            stop: wiring.input(move |router| &mut router.link_out[port].stop),
            stops_seen: [0; STOP_DELAY],
            sending: None,
        }
    }

    pub fn drive(&mut self, lanes: &[Terminal], cycle: &mut Cycle) {
        // Long turns, so that a lane can fill its buffer.
        let first = cycle.sim.cycle() as usize / 16;
        let mut order = (0..lanes.len()).map(|place| (first + place) % lanes.len());
        self.sending =
            order.find(|&lane| self.stops_seen[0] >> lane & 1 == 0 && lanes[lane].offers(cycle));
        let noise = Flit::unpack(&[cycle.sim.cycle().wrapping_mul(0x9E37_79B9) >> 8], 0);
        cycle.sim.set(
            self.sent,
            self.sending.map_or(noise, |lane| lanes[lane].flits[0]),
        );
        cycle
            .sim
            .set_u64(self.send, self.sending.map_or(0, |lane| 1 << lane));
        // Only the flit's own channel may count, so the other says the opposite.
        let terminus = self.sending.map_or(0, |lane| {
            let own = 1 << (lane % self.channels);
            if lanes[lane].at_terminus {
                own
            } else {
                3 - own
            }
        });
        cycle.sim.set_u64(self.terminus, terminus);
        let refusals = lanes.iter().enumerate();
        let stop = refusals
            .map(|(lane, it)| u64::from(it.refuses(cycle)) << lane)
            .sum();
        cycle.sim.set_u64(self.stop, stop);
    }

    /// Gives the flit that comes out, if any, and its lane.
    pub fn observe(
        &mut self,
        lanes: &mut [Terminal],
        cycle: &mut Cycle,
    ) -> Result<Option<(usize, Flit)>, Mismatch> {
        let [stopped, arrives] = [self.stopped, self.arrives].map(|it| cycle.sim.get_u64(it));
        let strays = (stopped | arrives) >> lanes.len();
        if strays != 0 {
            return Err(Mismatch::new(
                "the bits of lanes that a link lacks",
                0,
                strays,
            ));
        }
        self.stops_seen.rotate_left(1);
        self.stops_seen[STOP_DELAY - 1] = stopped;
        if let Some(lane) = self.sending {
            lanes[lane].flit_has_gone(cycle);
        }
        let lane = arrives.checked_ilog2();
        Ok(lane.map(|lane| (lane as usize, cycle.sim.get(self.arrival))))
    }
}
