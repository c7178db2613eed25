use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_coherence::{Address, Request, Response};
use uncore_network::{CLASSES, Fabric, Flit, REQUEST, RESPONSE, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut, several};

use crate::{Cluster, Shape, View};

/// Clusters on a request mesh and a reply mesh, as in the Stanford DASH. Processors are listed
/// cluster by cluster.
///
/// A pulse on `inspect` makes every cluster show its entries for the line `inspected`.
///
/// - Latency: a miss takes 14 cycles within a cluster, and at most 50 to a neighbour's clean line.
/// - Reset: `ready` rises when the tables and memories are clear. Offer nothing before.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Dash {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    /// No posted write is unfinished, and no packet is under way.
    pub quiet: Signal<Out, Bit>,
    pub request: Vec<StreamIn<Request>>,
    pub response: Vec<StreamOut<Response>>,
    pub landed: Vec<Signal<Out, Bit>>,
    pub inspect: Signal<In, Bit>,
    pub inspected: Signal<In, Address>,
    pub view: Vec<Signal<Out, View>>,
    pub nodes: Copies<Cluster>,
    #[default(Fabric::mesh(1))]
    pub meshes: Fabric,
    all_quiet: Signal<Local, Bit>,
    _cpus: usize,
}

impl Dash {
    pub fn new(shape: Shape) -> Self {
        let processors = shape.nodes * shape.cpus;
        Self {
            request: several(processors),
            response: several(processors),
            landed: several(processors),
            view: several(shape.nodes),
            nodes: Copies::new(shape.nodes, move || Cluster::new(shape)),
            meshes: Fabric::mesh(shape.nodes),
            _cpus: shape.cpus,
            ..Self::default()
        }
    }
}

impl Logic for Dash {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, meshes);
        self.all_quiet.next = true;
        for n in 0..self.nodes.len() {
            child_setup!(self, nodes[n]);
            self.nodes[n].id.next = n.to_bits();
            for i in 0..self._cpus {
                StreamIn::<Request>::link(
                    &mut self.request[n * self._cpus + i],
                    &mut self.nodes[n].request[i],
                );
                StreamOut::<Response>::link(
                    &mut self.response[n * self._cpus + i],
                    &mut self.nodes[n].response[i],
                );
                self.landed[n * self._cpus + i].next = self.nodes[n].landed[i].val();
            }
            self.nodes[n].inspect.next = self.inspect.val();
            self.nodes[n].inspected.next = self.inspected.val();
            self.view[n].next = self.nodes[n].view.val();
            self.all_quiet.next = self.all_quiet.val() && self.nodes[n].quiet.val();

            StreamOut::<TaggedFlit>::join(
                &mut self.nodes[n].requests_out,
                &mut self.meshes.inject[n * CLASSES + REQUEST],
            );
            StreamOut::<TaggedFlit>::join(
                &mut self.nodes[n].replies_out,
                &mut self.meshes.inject[n * CLASSES + RESPONSE],
            );
            StreamOut::<Flit>::join(
                &mut self.meshes.eject[n * CLASSES + REQUEST],
                &mut self.nodes[n].requests_in,
            );
            StreamOut::<Flit>::join(
                &mut self.meshes.eject[n * CLASSES + RESPONSE],
                &mut self.nodes[n].replies_in,
            );
        }
        self.quiet.next = self.all_quiet.val();
        // The clusters are alike, and leave reset together.
        self.ready.next = self.nodes[0].ready.val();
    }
}
