//! The rings that join the physical nodes.

use crate::{Axis, Grid, Place};

/// The physical network. A ring lists the grid's nodes by their coordinate, then its extra
/// nodes: the spares and the gateway. Its dateline lies between its last node and its first.
#[derive(Clone, Debug)]
pub struct Torus {
    rings: Vec<Vec<usize>>,
    /// For each node and axis, its ring and its position there.
    seats: Vec<[Option<(usize, usize)>; 3]>,
    anchors: Vec<Anchors>,
}

/// Where a node meets the grid. For the grid's own nodes, both are the node's place.
#[derive(Clone, Copy, Debug)]
struct Anchors {
    x_ring: Place,
    z_ring: Place,
}

impl Torus {
    /// Extra node n sits in the X ring at Y = n mod y, Z = ⌊n / y⌋ mod z, and in the Z ring at
    /// that Y and X = ⌊n / y⌋ mod x. So no ring gets a second before each has one.
    pub(crate) fn new(grid: Grid, extras: usize) -> Self {
        let [x, y, z] = Axis::ALL.map(|axis| grid.size(axis));
        let places = (0..).map_while(|node| grid.place(node));
        let own = places.map(|place| Anchors {
            x_ring: place,
            z_ring: place,
        });
        let extra = (0..extras).map(|n| Anchors {
            x_ring: Place {
                x: 0,
                y: n % y,
                z: n / y % z,
            },
            z_ring: Place {
                x: n / y % x,
                y: n % y,
                z: 0,
            },
        });
        let anchors: Vec<Anchors> = own.chain(extra).collect();

        let mut rings: Vec<Vec<usize>> = Vec::new();
        let mut seats: Vec<[Option<(usize, usize)>; 3]> = vec![[None; 3]; anchors.len()];
        for (node, anchors) in anchors.iter().enumerate() {
            let in_y = grid.place(node).map(|place| (Axis::Y, place));
            let in_x_and_z = [(Axis::X, anchors.x_ring), (Axis::Z, anchors.z_ring)];
            for (axis, place) in in_x_and_z.into_iter().chain(in_y) {
                let start = Place::from_fn(|a| if a == axis { 0 } else { place.along(a) });
                let first = grid.number(start).expect("anchors are in the grid");
                let ring = seats[first][axis as usize].map_or(rings.len(), |(ring, _)| ring);
                rings.resize(rings.len().max(ring + 1), Vec::new());
                seats[node][axis as usize] = Some((ring, rings[ring].len()));
                rings[ring].push(node);
            }
        }
        Self {
            rings,
            seats,
            anchors,
        }
    }

    /// The number of physical nodes.
    pub fn nodes(&self) -> usize {
        self.seats.len()
    }

    /// The ring through `node` along `axis`, and the node's position in it.
    /// An extra node has no Y ring.
    pub fn ring(&self, node: usize, axis: Axis) -> Option<(&[usize], usize)> {
        let (ring, position) = self.seats[node][axis as usize]?;
        Some((&self.rings[ring], position))
    }

    /// The node one hop away. A ring of one node has no links.
    pub fn neighbour(&self, node: usize, axis: Axis, negative: bool) -> Option<usize> {
        let (ring, position) = self.ring(node, axis).filter(|(ring, _)| ring.len() > 1)?;
        let step = if negative { ring.len() - 1 } else { 1 };
        Some(ring[(position + step) % ring.len()])
    }

    /// Whether a leg that reaches `node` in this direction and on this channel must end there.
    ///
    /// Each channel of each ring has one such node, so that its links cannot wait for each other
    /// in a circle. Channel 0's is just past the dateline, and channel 1's half a ring further.
    /// No shortest leg passes either.
    pub fn is_terminus(&self, node: usize, axis: Axis, negative: bool, channel: bool) -> bool {
        self.ring(node, axis).is_none_or(|(ring, position)| {
            let past_the_dateline = if negative {
                ring.len() - 1 - position
            } else {
                position
            };
            past_the_dateline == if channel { ring.len() / 2 } else { 0 }
        })
    }

    /// A place on the X ring by which packets leave `node`.
    pub fn exit(&self, node: usize) -> Place {
        self.anchors[node].x_ring
    }

    /// A place on the Z ring by which packets reach `node`.
    pub fn entrance(&self, node: usize) -> Place {
        self.anchors[node].z_ring
    }
}
