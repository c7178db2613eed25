//! Sizes of the machines besides their defaults.

use uncore_harness::{Design, Kind};

/// Settings for a system or its soak design.
pub struct Sizes {
    /// Small enough for the slow engines and for outside tools.
    pub tiny: &'static str,
    /// What `uncore bench` calls large.
    pub large: &'static str,
    /// Two machines, each with its number of nodes. The second has ten times as many, or as many
    /// as there can be.
    pub tenfold: [(usize, &'static str); 2],
}

/// A block has its defaults for all.
pub fn sizes(design: &Design) -> Sizes {
    let sizes = |tiny, large, tenfold| Sizes {
        tiny,
        large,
        tenfold,
    };
    match (design.kind != Kind::Block).then_some(design.family) {
        Some("ring") => sizes(
            "",
            "cpus=28 clusters=4",
            [(12, "cpus=11"), (120, "cpus=26 clusters=4")],
        ),
        Some("barrier") => sizes("", "pes=512", [(51, "pes=51"), (510, "pes=510")]),
        Some("t3d") => sizes(
            "y=1 z=1 spares=0",
            "x=8 y=4 z=2 spares=4",
            [(6, "x=3 y=2 z=1 spares=0"), (60, "x=5 y=4 z=3 spares=0")],
        ),
        Some("numaq") => sizes(
            "nodes=2 cpus=2",
            "nodes=16",
            [(4, "nodes=4"), (40, "nodes=40")],
        ),
        Some("dash") => sizes(
            "nodes=2 cpus=1",
            "nodes=16",
            [(2, "nodes=2"), (16, "nodes=16")],
        ),
        _ => sizes("", "", [(1, ""); 2]),
    }
}
