use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};
use uncore_t3d::{Axis, Torus};

use crate::{CLASSES, Flit, Geometry, Router, TaggedFlit};

const PORTS: usize = Geometry::TORUS.ports();

/// The T3D's network: a router for each physical node, joined in the rings of a [`Torus`].
///
/// Where a node has no neighbour along an axis, its links lead back to itself.
///
/// - Latency: 4 cycles for each router that a packet passes, the first and the last included.
/// - Reset: empty.
/// - Assumes: no leg goes more than once round its ring, where a packet would wait for itself.
#[derive(LogicBlock, Contract, Default)]
pub struct Fabric {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Both by physical node × 2 + class.
    pub inject: Vec<StreamIn<TaggedFlit>>,
    pub eject: Vec<StreamOut<Flit>>,
    routers: Vec<Router>,
    /// The node that each port of each node leads to.
    _peers: Vec<usize>,
}

impl Fabric {
    pub fn new(torus: &Torus) -> Self {
        let peer = |link: usize| {
            let (node, port) = (link / PORTS, link % PORTS);
            let neighbour = torus.neighbour(node, Axis::ALL[port / 2], port % 2 == 1);
            neighbour.unwrap_or(node)
        };
        let nodes = torus.nodes();
        Self {
            inject: several(nodes * CLASSES),
            eject: several(nodes * CLASSES),
            routers: (0..nodes).map(|_| Router::new(Geometry::TORUS)).collect(),
            _peers: (0..nodes * PORTS).map(peer).collect(),
            ..Self::default()
        }
    }
}

impl Logic for Fabric {
    #[hdl_gen]
    fn update(&mut self) {
        for node in 0..self.routers.len() {
            child_setup!(self, routers[node]);
            for class in 0..CLASSES {
                StreamIn::<TaggedFlit>::link(
                    &mut self.inject[node * CLASSES + class],
                    &mut self.routers[node].inject[class],
                );
                StreamOut::<Flit>::link(
                    &mut self.eject[node * CLASSES + class],
                    &mut self.routers[node].eject[class],
                );
            }
            for port in 0..PORTS {
                self.routers[self._peers[node * PORTS + port]].link_in[port]
                    .valid
                    .next = self.routers[node].link_out[port].valid.val();
                self.routers[self._peers[node * PORTS + port]].link_in[port]
                    .flit
                    .next = self.routers[node].link_out[port].flit.val();
                self.routers[node].link_out[port].stop.next =
                    self.routers[self._peers[node * PORTS + port]].link_in[port]
                        .stop
                        .val();
            }
        }
    }
}
