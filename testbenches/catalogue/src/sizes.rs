//! Sizes of the machines besides their defaults.

use uncore_harness::{Design, Kind};

/// Settings for a system or its soak design.
pub struct Sizes {
    /// Small enough for the slow engines and for outside tools.
    pub tiny: &'static str,
    /// What `uncore bench` calls large.
    pub large: &'static str,
}

/// A block has its defaults for both.
pub fn sizes(design: &Design) -> Sizes {
    let (tiny, large) = match design.family {
        _ if design.kind == Kind::Block => ("", ""),
        "ring" => ("", "cpus=28 clusters=4"),
        "barrier" => ("", "pes=512"),
        "t3d" => ("y=1 z=1 spares=0", "x=8 y=4 z=2 spares=4"),
        "numaq" => ("nodes=2 cpus=2", "nodes=16"),
        "dash" => ("nodes=2 cpus=1", "nodes=16"),
        _ => ("", ""),
    };
    Sizes { tiny, large }
}
