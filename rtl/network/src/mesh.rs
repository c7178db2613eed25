//! Where a mesh's nodes sit, and the tags that lead between them.

use uncore_cells::prelude::*;
use uncore_prim::several;
use uncore_t3d::{Axis, Leg, RoutingTag};

const NUMBER_BITS: usize = 4;
const MOST_SIDE: usize = 4;

/// A mesh's nodes fill its rows in turn. Columns come in a power of two, so that the bits of a
/// node's number are its coordinates.
#[derive(Clone, Copy, Debug)]
pub struct MeshShape {
    nodes: usize,
}

impl MeshShape {
    pub const MOST_NODES: usize = 1 << NUMBER_BITS;

    /// # Panics
    /// If `nodes` is not from 1 to [`Self::MOST_NODES`].
    pub fn new(nodes: usize) -> Self {
        let most = Self::MOST_NODES;
        assert!(
            (1..=most).contains(&nodes),
            "a mesh has 1 to {most} nodes, not {nodes}"
        );
        Self { nodes }
    }

    pub fn columns(self) -> usize {
        match self.nodes {
            1 => 1,
            2..=8 => 2,
            _ => MOST_SIDE,
        }
    }

    pub fn rows(self) -> usize {
        self.nodes.div_ceil(self.columns())
    }

    /// The links between two nodes.
    pub fn hops(self, from: usize, to: usize) -> usize {
        let columns = self.columns();
        (from % columns).abs_diff(to % columns) + (from / columns).abs_diff(to / columns)
    }

    pub(crate) fn neighbour(self, place: usize, axis: Axis, down: bool) -> Option<usize> {
        let (stride, size) = match axis {
            Axis::X => (1, self.columns()),
            _ => (self.columns(), self.rows()),
        };
        let position = place / stride % size;
        if down {
            (position > 0).then(|| place - stride)
        } else {
            (position + 1 < size).then_some(place + stride)
        }
    }
}

/// Gives the tag that takes a packet between two nodes of a mesh, along X and then Y.
///
/// - Latency: none. Each bit of the tag depends on four inputs, so it is one LUT deep.
/// - Assumes: the mesh has both nodes.
#[derive(LogicBlock, Contract, Default)]
pub struct MeshTag {
    pub from: Signal<In, Bits<NUMBER_BITS>>,
    pub to: Signal<In, Bits<NUMBER_BITS>>,
    pub tag: Signal<Out, RoutingTag>,
    start: Signal<Local, Bits<NUMBER_BITS>>,
    end: Signal<Local, Bits<NUMBER_BITS>>,
    /// The start's coordinate × 4 + the end's, which indexes the three tables.
    pair: Signal<Local, Bits<NUMBER_BITS>>,
    leg: Signal<Local, Leg>,
    legs: Vec<Signal<Local, Leg>>,
    _column_bits: u64,
}

/// A bit for each pair of coordinates: it is an odd way, two hops or more, and downwards.
const ODD: u64 = 0x5A5A;
const FAR: u64 = 0x318C;
const DOWN: u64 = 0x7310;

impl MeshTag {
    /// # Panics
    /// If `nodes` is not from 1 to [`MeshShape::MOST_NODES`].
    pub fn new(nodes: usize) -> Self {
        Self {
            legs: several(2),
            _column_bits: MeshShape::new(nodes).columns().ilog2().into(),
            ..Self::default()
        }
    }
}

impl Logic for MeshTag {
    #[hdl_gen]
    fn update(&mut self) {
        self.start.next = self.from.val() & ((1_u64 << self._column_bits) - 1);
        self.end.next = self.to.val() & ((1_u64 << self._column_bits) - 1);
        for axis in 0..2 {
            self.pair.next = (self.start.val() << 2) | (self.end.val() & 3);
            self.leg.next.channel = false;
            self.leg.next.hops = bits::<4>(0)
                .replace_bit(0, bits::<16>(ODD).get_bit(self.pair.val().index()))
                .replace_bit(1, bits::<16>(FAR).get_bit(self.pair.val().index()));
            self.leg.next.negative = bits::<16>(DOWN).get_bit(self.pair.val().index());
            self.legs[axis].next = self.leg.val();
            self.start.next = self.from.val() >> self._column_bits;
            self.end.next = self.to.val() >> self._column_bits;
        }
        self.tag.next.x = self.legs[0].val();
        self.tag.next.y = self.legs[1].val();
        self.leg.next.hops = 0.into();
        self.leg.next.negative = false;
        self.tag.next.z = self.leg.val();
    }
}
