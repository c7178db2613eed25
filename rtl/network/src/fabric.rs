use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamInRules, StreamOut, several};
use uncore_t3d::{Axis, Torus};

use crate::{CLASSES, Flit, Geometry, MeshShape, Router, TaggedFlit};

/// The peer of a port that has none.
const NOBODY: usize = usize::MAX;

/// Routers and their links: the T3D's torus, or DASH's two meshes.
///
/// Whatever the tags say, no packets wait for each other in a circle.
///
/// - Latency: 9 cycles to a neighbour, 4 for each further hop, and 3 more for each turn.
/// - Reset: empty.
/// - Assumes: a flit, once offered, stays until it is taken.
#[derive(LogicBlock, Contract)]
pub struct Fabric {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Both by physical node × 2 + class.
    pub inject: Vec<StreamIn<TaggedFlit>>,
    pub eject: Vec<StreamOut<Flit>>,
    routers: Copies<Router>,
    inject_rules: Vec<StreamInRules<TaggedFlit>>,
    no_packet: Constant<TaggedFlit>,
    /// The router that each port of each router leads to.
    _peers: Vec<usize>,
    /// For each port of each router, the channels whose terminus it is.
    _termini: Vec<usize>,
    _ports: usize,
    _streams: usize,
    _classes: usize,
}

impl Fabric {
    /// A router for each physical node, whose links both classes share. Where a node has no
    /// neighbour along an axis, its links lead back to itself.
    pub fn new(torus: &Torus) -> Self {
        let peer = |node, axis, down| torus.neighbour(node, axis, down).or(Some(node));
        let mut fabric = Self::joined(Geometry::TORUS, torus.nodes(), torus.nodes(), peer);
        for (link, channels) in fabric._termini.iter_mut().enumerate() {
            let (node, axis, down) = port_of(Geometry::TORUS, link);
            let ends = |channel| usize::from(torus.is_terminus(node, axis, down, channel));
            *channels = ends(false) | ends(true) << 1;
        }
        fabric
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
        let peers = (0..routers * ports).map(|link| {
            let (router, axis, down) = port_of(geometry, link);
            peer(router, axis, down).unwrap_or(NOBODY)
        });
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            no_packet: Constant::new(TaggedFlit::default()),
            inject: several(nodes * CLASSES),
            eject: several(nodes * CLASSES),
            routers: Copies::new(routers, move || Router::new(geometry)),
            inject_rules: several(nodes * CLASSES),
            _peers: peers.collect(),
            _termini: vec![0; routers * ports],
            _ports: ports,
            _streams: nodes * CLASSES,
            _classes: geometry.classes,
        }
    }
}

/// The router, axis and direction of an entry of the tables.
fn port_of(geometry: Geometry, link: usize) -> (usize, Axis, bool) {
    let (router, port) = (link / geometry.ports(), link % geometry.ports());
    (router, Axis::ALL[port / 2], port % 2 == 1)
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
            child_setup!(self, inject_rules[i]);
            self.inject_rules[i].valid.next = self.inject[i].valid.val();
            self.inject_rules[i].ready.next = self.inject[i].ready.val();
            self.inject_rules[i].data.next = self.inject[i].data.val();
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
                self.routers[r].terminus[port].next =
                    self._termini[r * self._ports + port].to_bits();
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
