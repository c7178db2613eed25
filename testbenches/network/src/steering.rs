//! The reference model of one router: where a packet goes, and what becomes of its first flits.

use uncore_network::Flit;
use uncore_t3d::{Axis, RoutingTag};

/// Ways are numbered as in a steering flit.
#[derive(Clone, Copy)]
pub struct Steering {
    pub axes: usize,
    pub channels: usize,
}

impl Steering {
    pub fn node(self) -> usize {
        2 * self.axes * self.channels
    }

    /// The way and the flits by which a node's packet leaves.
    pub fn inject(self, tag: RoutingTag, payload: &[Flit]) -> (usize, Vec<Flit>) {
        let (mut way, mut flits) = (self.node(), payload.to_vec());
        for &axis in Axis::ALL[..self.axes].iter().rev() {
            let leg = tag.along(axis);
            if leg.hops.any() {
                flits.insert(0, Flit::new((16 * way + leg.hops.index()) as u16, false));
                let port = 2 * axis as usize + usize::from(leg.negative);
                way = port * self.channels + usize::from(leg.channel) % self.channels;
            }
        }
        (way, flits)
    }

    /// The same for a packet that came in by `way`.
    pub fn forward(self, way: usize, packet: &[Flit]) -> (usize, Vec<Flit>) {
        let (mut flits, data) = (packet.to_vec(), packet[0].data.index());
        let (left, then) = (data % 16, data / 16 % 16);
        if left == 1 && flits.len() > 1 {
            let dropped = flits.remove(0);
            flits[0].parity ^= dropped.parity != Flit::new(data as u16 % 256, false).parity;
            let axis = |way| way / (2 * self.channels);
            let allowed = then < self.node() && axis(then) > axis(way);
            return (if allowed { then } else { self.node() }, flits);
        }
        let tail = flits[0].tail;
        let bad = flits[0].parity != Flit::new(data as u16, tail).parity;
        flits[0] = Flit::new((data - left + (left + 15) % 16) as u16, tail);
        flits[0].parity ^= bad;
        (if tail { self.node() } else { way }, flits)
    }
}
