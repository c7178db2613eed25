use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};
use uncore_t3d::{Axis, Torus};

use crate::{CLASSES, Flit, Geometry, MeshShape, Router, TaggedFlit};

/// The peer of a port that has none.
const NOBODY: usize = usize::MAX;

/// Routers and their links: the T3D's torus, or DASH's two meshes.
///
/// - Latency: 4 cycles for each router that a packet passes, the first and the last included.
/// - Reset: empty.
/// - Assumes: no leg goes more than once round its ring, where a packet would wait for itself.
#[derive(LogicBlock, Contract)]
pub struct Fabric {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Both by physical node × 2 + class.
    pub inject: Vec<StreamIn<TaggedFlit>>,
    pub eject: Vec<StreamOut<Flit>>,
    routers: Vec<Router>,
    no_packet: Constant<TaggedFlit>,
    /// The router that each port of each router leads to.
    _peers: Vec<usize>,
    _ports: usize,
    _streams: usize,
    _classes: usize,
}

impl Fabric {
    /// A router for each physical node, whose links both classes share. Where a node has no
    /// neighbour along an axis, its links lead back to itself.
    pub fn new(torus: &Torus) -> Self {
        let peer = |node, axis, down| torus.neighbour(node, axis, down).or(Some(node));
        Self::joined(Geometry::TORUS, torus.nodes(), torus.nodes(), peer)
    }

    /// A mesh for each class, in the [`MeshShape`] of `nodes`. What leaves by an edge is lost.
    ///
    /// # Panics
    /// If `nodes` is not from 1 to [`MeshShape::MOST_NODES`].
    pub fn mesh(nodes: usize) -> Self {
        let shape = MeshShape::new(nodes);
        let peer = |router, axis, down| {
            let place = shape.neighbour(router / CLASSES, axis, down)?;
            Some(place * CLASSES + router % CLASSES)
        };
        let routers = shape.columns() * shape.rows() * CLASSES;
        Self::joined(Geometry::MESH, nodes, routers, peer)
    }

    fn joined(
        geometry: Geometry,
        nodes: usize,
        routers: usize,
        peer: impl Fn(usize, Axis, bool) -> Option<usize>,
    ) -> Self {
        let ports = geometry.ports();
        let peer = |link| peer(link / ports, Axis::ALL[link % ports / 2], link % 2 == 1);
        let peers = (0..routers * ports).map(|link| peer(link).unwrap_or(NOBODY));
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            no_packet: Constant::new(TaggedFlit::default()),
            inject: several(nodes * CLASSES),
            eject: several(nodes * CLASSES),
            routers: (0..routers).map(|_| Router::new(geometry)).collect(),
            _peers: peers.collect(),
            _ports: ports,
            _streams: nodes * CLASSES,
            _classes: geometry.classes,
        }
    }
}

impl Logic for Fabric {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.inject.len() {
            StreamIn::<TaggedFlit>::link(
                &mut self.inject[i],
                &mut self.routers[i / self._classes].inject[i % self._classes],
            );
            StreamOut::<Flit>::link(
                &mut self.eject[i],
                &mut self.routers[i / self._classes].eject[i % self._classes],
            );
        }
        for r in 0..self.routers.len() {
            child_setup!(self, routers[r]);
            // These fill a mesh's last row, so that every packet can go along X first.
            if r * self._classes >= self._streams {
                self.routers[r].inject[0].valid.next = false;
                self.routers[r].inject[0].data.next = self.no_packet.val();
                self.routers[r].eject[0].ready.next = true;
            }
            for port in 0..self._ports {
                if self._peers[r * self._ports + port] == NOBODY {
                    self.routers[r].link_out[port].stop.next = 0.into();
                    self.routers[r].link_in[port + 1 - 2 * (port % 2)]
                        .valid
                        .next = 0.into();
                    self.routers[r].link_in[port + 1 - 2 * (port % 2)].flit.next =
                        self.no_packet.val().flit;
                } else {
                    self.routers[self._peers[r * self._ports + port]].link_in[port]
                        .valid
                        .next = self.routers[r].link_out[port].valid.val();
                    self.routers[self._peers[r * self._ports + port]].link_in[port]
                        .flit
                        .next = self.routers[r].link_out[port].flit.val();
                    self.routers[r].link_out[port].stop.next =
                        self.routers[self._peers[r * self._ports + port]].link_in[port]
                            .stop
                            .val();
                }
            }
        }
    }
}
