//! A router's ports, ways and lanes.

use crate::CLASSES;

/// The most ways that a router has, and so the width of a set of them.
pub const WAYS: usize = 13;
/// The most channels that a class has on a link.
pub const CHANNELS: usize = 2;
/// The most that compete for one link, one lane or one funnel.
pub const RIVALS: usize = 4;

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
    /// See [`Router::with_rules`](crate::Router::with_rules).
    pub(crate) has_rules: bool,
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
            matches!(
                (axes, channels, classes),
                (1..=3, 1..=CHANNELS, 1..=CLASSES)
            ),
            "a router has 1 to 3 axes, 1 or 2 channels and 1 or 2 classes"
        );
        Self {
            axes,
            channels,
            classes,
            has_rules: false,
        }
    }

    /// A property that only a router with its rules has.
    pub(crate) fn if_ruled<T>(self, property: impl FnOnce() -> T) -> Vec<T> {
        Vec::from_iter(self.has_rules.then(property))
    }

    /// The ports with links.
    pub(crate) const fn ports(self) -> usize {
        2 * self.axes
    }

    /// The node's way, which is also the number of the others.
    pub(crate) const fn node(self) -> usize {
        self.ports() * self.channels
    }
}
