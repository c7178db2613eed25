//! The reference model of one router: where a packet goes, and what becomes of its header.

use uncore_network::Flit;
use uncore_t3d::{Axis, RoutingTag};

/// Where each axis's leg starts in a header.
pub const LEG_AT: [usize; 3] = [0, 4, 10];

/// Ways are numbered (2 × axis + downwards) × `channels` + channel, and the node's is last.
#[derive(Clone, Copy)]
pub struct Steering {
    pub axes: usize,
    pub channels: usize,
}

impl Steering {
    pub fn node(self) -> usize {
        2 * self.axes * self.channels
    }

    /// The way of a leg's six bits, unless it has no hops.
    fn way(self, axis: usize, leg: usize) -> Option<usize> {
        let (hops, downwards, channel) = (leg % 16, leg / 16 % 2, leg / 32 % 2);
        (hops > 0).then_some((2 * axis + downwards) * self.channels + channel % self.channels)
    }

    /// The way and the flits by which a node's packet leaves.
    pub fn inject(self, tag: RoutingTag, payload: &[Flit]) -> (usize, Vec<Flit>) {
        let legs = Axis::ALL.map(|axis| tag.along(axis)).map(|leg| {
            leg.hops.index() + 16 * usize::from(leg.negative) + 32 * usize::from(leg.channel)
        });
        let header = (legs[0] % 16) | legs[1] << LEG_AT[1] | legs[2] << LEG_AT[2];
        match (0..self.axes).find_map(|axis| self.way(axis, legs[axis])) {
            Some(way) => (way, [&[Flit::new(header as u16, false)], payload].concat()),
            None => (self.node(), payload.to_vec()),
        }
    }

    /// The same for a packet that came in by `way`.
    pub fn forward(self, way: usize, at_terminus: bool, packet: &[Flit]) -> (usize, Vec<Flit>) {
        let (axis, mut flits) = (way / (2 * self.channels), packet.to_vec());
        let header = packet[0].data.index();
        let damaged = packet[0].parity != Flit::new(header as u16, false).parity;
        let (hops, one_hop) = ((header >> LEG_AT[axis]) % 16, 1 << LEG_AT[axis]);
        let counted = header - hops * one_hop + (hops + 15) % 16 * one_hop;
        flits[0] = Flit::new(counted as u16, false);
        let exit = if hops == 1 || at_terminus {
            (axis + 1..self.axes).find_map(|later| self.way(later, header >> LEG_AT[later]))
        } else {
            Some(way)
        };
        if exit.is_none() {
            flits.remove(0);
        }
        flits[0].parity ^= damaged;
        (exit.unwrap_or(self.node()), flits)
    }
}
