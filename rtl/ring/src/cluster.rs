use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::copy_rules::CopyRules;
use crate::map;
use crate::port::Port;
use crate::processor::Processor;
use crate::register_block::RegisterBlock;
use crate::seat::{DoorOut, OfferOut, WriteOut};
use crate::station::Station;
use crate::switch::Switch;
use crate::{Interrupt, Request, Response, RingArbiter, Shape};

/// One ring: a station for each processor, then for each switch, then for the register block.
///
/// Its ports are those of a `Ring` with one cluster, but with a link for each switch.
///
/// - Latency: on an idle ring of N elements, N + 14 cycles for a read and N + 11 for a write.
/// - Reset: no session, and every register and copy is zero.
#[derive(LogicBlock, Contract)]
pub struct Cluster {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub number: Signal<In, Bits<2>>,
    pub request: Vec<StreamIn<Request>>,
    pub response: Vec<StreamOut<Response>>,
    pub interrupt: Vec<StreamOut<Interrupt>>,
    pub link_in: Vec<StreamIn<Interrupt>>,
    pub link_out: Vec<StreamOut<Interrupt>>,
    pub node_state: Vec<Signal<Out, Bits<32>>>,
    pub node_link: Vec<Signal<Out, Bits<32>>>,
    pub memory_base: Vec<Signal<Out, Bits<32>>>,
    pub memory_limit: Vec<Signal<Out, Bits<32>>>,
    pub cluster_bounds: Vec<Signal<Out, Bits<32>>>,
    pub busy: Signal<Out, Bit>,
    pub arbiter: RingArbiter,
    pub stations: Vec<Station>,
    ports: Vec<Port>,
    processors: Vec<Processor>,
    switches: Vec<Switch>,
    register_block: RegisterBlock,
    copy_rules: Vec<CopyRules>,
    written: Signal<Local, Bit>,
    collision: Signal<Local, Bit>,
    one_writer_at_a_time: Assert,
    _cpus: usize,
    _nodes: usize,
    _bounds: usize,
}

impl Cluster {
    pub fn new(shape: Shape) -> Self {
        let ports = (0..shape.nodes()).map(|node| Port::new(shape, map::groups(shape, node)));
        let ports: Vec<_> = ports.collect();
        let rules = ports.iter().map(|port| CopyRules::new(port.values.len()));
        let bounds = map::cluster_bounds(shape).count();
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            number: Signal::default(),
            request: several(shape.nodes()),
            response: several(shape.nodes()),
            interrupt: several(shape.cpus()),
            link_in: several(shape.switches()),
            link_out: several(shape.switches()),
            node_state: several(shape.nodes()),
            node_link: several(shape.nodes()),
            memory_base: several(shape.cpus()),
            memory_limit: several(shape.cpus()),
            cluster_bounds: several(shape.nodes() * bounds),
            busy: Signal::default(),
            arbiter: RingArbiter::new(shape.elements()),
            stations: several(shape.elements()),
            copy_rules: rules.collect(),
            ports,
            processors: several(shape.cpus()),
            switches: (0..shape.switches()).map(|_| Switch::new(shape)).collect(),
            register_block: RegisterBlock::new(shape),
            written: Signal::default(),
            collision: Signal::default(),
            one_writer_at_a_time: Assert::default(),
            _cpus: shape.cpus(),
            _nodes: shape.nodes(),
            _bounds: bounds,
        }
    }
}

impl Logic for Cluster {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, arbiter, register_block);
        self.busy.next = self.arbiter.busy.val();
        for i in 0..self.stations.len() {
            child_setup!(self, stations[i]);
            self.stations[i].node.next = i.to_bits();
            self.stations[i].previous.next = self.stations[(i + self._nodes) % (self._nodes + 1)]
                .symbol
                .val();
            self.arbiter.request[i].next = self.stations[i].request.val();
            self.arbiter.finish[i].next = self.stations[i].finish.val();
            self.stations[i].grant.next = self.arbiter.grant[i].val();
            self.stations[i].expired.next = self.arbiter.expired.val();
            self.stations[i].busy.next = self.arbiter.busy.val();
        }

        for i in 0..self._nodes {
            child_setup!(self, ports[i]);
            self.ports[i].cluster.next = self.number.val();
            self.ports[i].node.next = i.to_bits();
            StreamIn::<Request>::link(&mut self.request[i], &mut self.ports[i].request);
            StreamOut::<Response>::link(&mut self.response[i], &mut self.ports[i].response);
            WriteOut::join(&mut self.stations[i].write, &mut self.ports[i].write);
            self.ports[i].reply.next = self.stations[i].reply.val();
            self.stations[i].found.next = false;
            self.stations[i].word.next = 0.into();
        }
        for i in 0..self._cpus {
            child_setup!(self, processors[i]);
            OfferOut::join(&mut self.ports[i].offer, &mut self.stations[i].offer);
            DoorOut::join(&mut self.stations[i].door, &mut self.processors[i].door);
            StreamOut::<Interrupt>::link(&mut self.interrupt[i], &mut self.processors[i].interrupt);
        }
        for i in 0..self.switches.len() {
            child_setup!(self, switches[i]);
            self.switches[i].cluster.next = self.number.val();
            OfferOut::join(
                &mut self.ports[self._cpus + i].offer,
                &mut self.switches[i].port,
            );
            OfferOut::join(
                &mut self.switches[i].offer,
                &mut self.stations[self._cpus + i].offer,
            );
            DoorOut::join(
                &mut self.stations[self._cpus + i].door,
                &mut self.switches[i].door,
            );
            StreamIn::<Interrupt>::link(&mut self.link_in[i], &mut self.switches[i].link_in);
            StreamOut::<Interrupt>::link(&mut self.link_out[i], &mut self.switches[i].link_out);
        }

        self.register_block.cluster.next = self.number.val();
        self.register_block.expiries.next = self.arbiter.expiries.val();
        OfferOut::join(
            &mut self.register_block.offer,
            &mut self.stations[self._nodes].offer,
        );
        DoorOut::join(
            &mut self.stations[self._nodes].door,
            &mut self.register_block.door,
        );
        WriteOut::join(
            &mut self.stations[self._nodes].write,
            &mut self.register_block.write,
        );
        self.register_block.look.next = self.stations[self._nodes].look.val();
        self.register_block.reads.next = self.stations[self._nodes].reads.val();
        self.stations[self._nodes].found.next = self.register_block.found.val();
        self.stations[self._nodes].word.next = self.register_block.word.val();

        for i in 0..self._nodes {
            self.node_state[i].next = self.ports[i].values[self._bounds].val();
            self.node_link[i].next = self.ports[i].values[self._bounds + 1].val();
            for j in 0..self._bounds {
                self.cluster_bounds[i * self._bounds + j].next = self.ports[i].values[j].val();
                self.copy_rules[i].copies[j].next = self.ports[i].values[j].val();
                self.copy_rules[i].registers[j].next = self.register_block.values[j].val();
            }
            self.copy_rules[i].reset.next = self.reset.val();
            self.copy_rules[i].busy.next = self.arbiter.busy.val();
            for j in 0..2 {
                self.copy_rules[i].copies[self._bounds + j].next =
                    self.ports[i].values[self._bounds + j].val();
                self.copy_rules[i].registers[self._bounds + j].next =
                    self.register_block.values[self._bounds + j * self._nodes + i].val();
            }
        }
        for i in 0..self._cpus {
            self.memory_base[i].next = self.ports[i].values[self._bounds + 2].val();
            self.memory_limit[i].next = self.ports[i].values[self._bounds + 3].val();
            for j in 0..2 {
                self.copy_rules[i].copies[self._bounds + 2 + j].next =
                    self.ports[i].values[self._bounds + 2 + j].val();
                self.copy_rules[i].registers[self._bounds + 2 + j].next =
                    self.register_block.values[self._bounds + 2 * self._nodes + j * self._cpus + i]
                        .val();
            }
        }

        self.written.next = false;
        self.collision.next = false;
        for i in 0..self.stations.len() {
            if self.stations[i].writes.val() {
                self.collision.next = self.collision.val() || self.written.val();
                self.written.next = true;
            }
        }
        self.one_writer_at_a_time.holds.next = !self.collision.val();
    }
}
