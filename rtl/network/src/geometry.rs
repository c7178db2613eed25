//! A router's ports and ways, and the turns that routing in the order of the axes allows.

use crate::CLASSES;

/// The most ways that a router has, and so the width of a set of them.
pub const WAYS: usize = 13;

/// What tells one router from another.
///
/// Port 2a leads up axis a, and port 2a + 1 down it. A *way* is a port and a channel, numbered
/// port × `channels` + channel; the way to and from the node comes last. A *lane* is one class
/// on one way, and on its link it is numbered class × `channels` + channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub(crate) axes: usize,
    pub(crate) channels: usize,
    pub(crate) classes: usize,
    pub(crate) has_patience_rules: bool,
}

impl Geometry {
    /// The T3D's: seven ports and four virtual channels.
    pub const TORUS: Self = Self::new(3, 2, CLASSES);
    /// DASH's: five ports, and one lane on each link.
    pub const MESH: Self = Self::new(2, 1, 1);

    /// Rings need two channels for their datelines; a mesh needs one.
    ///
    /// # Panics
    /// Unless there are 1 to 3 axes, 1 or 2 channels and 1 or 2 classes.
    pub const fn new(axes: usize, channels: usize, classes: usize) -> Self {
        assert!(
            matches!((axes, channels, classes), (1..=3, 1..=2, 1..=CLASSES)),
            "a router has 1 to 3 axes, 1 or 2 channels and 1 or 2 classes"
        );
        Self {
            axes,
            channels,
            classes,
            has_patience_rules: false,
        }
    }

    /// The ports with links.
    pub(crate) const fn ports(self) -> usize {
        2 * self.axes
    }

    /// The node's way, which is also the number of the others.
    pub(crate) const fn node(self) -> usize {
        self.ports() * self.channels
    }

    /// A packet goes straight on, to a later axis, or to the node.
    fn leads(self, from: usize, to: usize) -> bool {
        let axis = |way| way / (2 * self.channels);
        from == to || from == self.node() || axis(from) < axis(to)
    }

    /// The ways by which a packet may leave after it came by `from`.
    pub(crate) fn exits(self, from: usize) -> u64 {
        self.set(|to| self.leads(from, to))
    }

    /// The ways by which a packet may have come if it leaves by `to`.
    pub(crate) fn entries(self, to: usize) -> u64 {
        self.set(|from| self.leads(from, to))
    }

    fn set(self, has: impl Fn(usize) -> bool) -> u64 {
        (0..=self.node())
            .map(|way| u64::from(has(way)) << way)
            .sum()
    }
}
