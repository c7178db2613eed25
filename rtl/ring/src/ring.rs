use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamInRules, StreamOut, StreamOutRules, several};

use crate::cluster::Cluster;
use crate::{Interrupt, Request, Response, Shape, map};

/// The Elbrus-S register and interrupt ring, in one to four linked clusters.
///
/// Every list of ports runs through cluster 0, then cluster 1 and so on. Nodes (processors,
/// then switches) each have a request, a response, and copies of their state, their link
/// configuration and the cluster bounds (the bases, then the limits). Processors also have
/// interrupts and their memory bounds. Only a lone cluster has a link, which leads to cluster 1.
///
/// - Latency: on an idle ring of N elements, N + 14 cycles for a read and N + 11 for a write.
/// - Reset: every register is zero. `ready` rises 1 cycle later.
/// - Assumes: a request, or an interrupt on the link, stays until it is taken.
#[derive(LogicBlock, Contract, Default)]
pub struct Ring {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    /// A session is open in some cluster.
    pub busy: Signal<Out, Bit>,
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
    pub cluster: Vec<Cluster>,
    awake: Reg<Bit>,
    request_rules: Vec<StreamInRules<Request>>,
    response_rules: Vec<StreamOutRules<Response>>,
    link_rules: Vec<StreamInRules<Interrupt>>,
    _cpus: usize,
    _clusters: usize,
    _nodes: usize,
}

impl Ring {
    pub fn new(shape: Shape) -> Self {
        let nodes = shape.clusters() * shape.nodes();
        let cpus = shape.clusters() * shape.cpus();
        Self {
            request: several(nodes),
            response: several(nodes),
            interrupt: several(cpus),
            link_in: several(shape.open_links()),
            link_out: several(shape.open_links()),
            node_state: several(nodes),
            node_link: several(nodes),
            memory_base: several(cpus),
            memory_limit: several(cpus),
            cluster_bounds: several(nodes * map::cluster_bounds(shape).count()),
            cluster: (0..shape.clusters()).map(|_| Cluster::new(shape)).collect(),
            request_rules: several(nodes),
            response_rules: several(nodes),
            link_rules: several(shape.open_links()),
            _cpus: shape.cpus(),
            _clusters: shape.clusters(),
            _nodes: shape.nodes(),
            ..Self::default()
        }
    }
}

impl Logic for Ring {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, awake);
        self.awake.d.next = true;
        self.ready.next = self.awake.q.val();
        self.busy.next = false;
        for c in 0..self._clusters {
            child_setup!(self, cluster[c]);
            self.cluster[c].number.next = c.to_bits();
            self.busy.next = self.busy.val() || self.cluster[c].busy.val();
            for i in 0..self._nodes {
                StreamIn::<Request>::link(
                    &mut self.request[c * self._nodes + i],
                    &mut self.cluster[c].request[i],
                );
                StreamOut::<Response>::link(
                    &mut self.response[c * self._nodes + i],
                    &mut self.cluster[c].response[i],
                );
                self.node_state[c * self._nodes + i].next = self.cluster[c].node_state[i].val();
                self.node_link[c * self._nodes + i].next = self.cluster[c].node_link[i].val();
            }
            for i in 0..self._cpus {
                StreamOut::<Interrupt>::link(
                    &mut self.interrupt[c * self._cpus + i],
                    &mut self.cluster[c].interrupt[i],
                );
                self.memory_base[c * self._cpus + i].next = self.cluster[c].memory_base[i].val();
                self.memory_limit[c * self._cpus + i].next = self.cluster[c].memory_limit[i].val();
            }
            for i in 0..(2 * self._clusters * self._nodes) {
                self.cluster_bounds[c * 2 * self._clusters * self._nodes + i].next =
                    self.cluster[c].cluster_bounds[i].val();
            }
        }

        // A cluster's switches lead to the other clusters in ascending order.
        for a in 0..self._clusters {
            for b in 0..self._clusters {
                if a < b {
                    self.cluster[b].link_in[a].valid.next =
                        self.cluster[a].link_out[b - 1].valid.val();
                    self.cluster[b].link_in[a].data.next =
                        self.cluster[a].link_out[b - 1].data.val();
                    self.cluster[a].link_out[b - 1].ready.next =
                        self.cluster[b].link_in[a].ready.val();
                    self.cluster[a].link_in[b - 1].valid.next =
                        self.cluster[b].link_out[a].valid.val();
                    self.cluster[a].link_in[b - 1].data.next =
                        self.cluster[b].link_out[a].data.val();
                    self.cluster[b].link_out[a].ready.next =
                        self.cluster[a].link_in[b - 1].ready.val();
                }
            }
        }
        for i in 0..self.link_in.len() {
            StreamIn::<Interrupt>::link(&mut self.link_in[i], &mut self.cluster[0].link_in[i]);
            StreamOut::<Interrupt>::link(&mut self.link_out[i], &mut self.cluster[0].link_out[i]);
            child_setup!(self, link_rules[i]);
            self.link_rules[i].valid.next = self.link_in[i].valid.val();
            self.link_rules[i].ready.next = self.link_in[i].ready.val();
            self.link_rules[i].data.next = self.link_in[i].data.val();
        }

        for i in 0..self.request.len() {
            child_setup!(self, request_rules[i], response_rules[i]);
            self.request_rules[i].valid.next = self.request[i].valid.val();
            self.request_rules[i].ready.next = self.request[i].ready.val();
            self.request_rules[i].data.next = self.request[i].data.val();
            self.response_rules[i].valid.next = self.response[i].valid.val();
            self.response_rules[i].ready.next = self.response[i].ready.val();
            self.response_rules[i].data.next = self.response[i].data.val();
        }
    }
}
