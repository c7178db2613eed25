//! Properties. Each is a field of its block, named as a sentence, whose `holds` input the
//! block drives. It is sampled on every rising edge at which the block's `reset` is low.
//! Logic that feeds only properties is kept from synthesis.

use rust_hdl::prelude::*;

use crate::origin::{Origin, publish};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PropertyKind {
    Assert,
    Assume,
    Cover,
}

impl PropertyKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Assert => "assertion",
            Self::Assume => "assumption",
            Self::Cover => "cover point",
        }
    }
}

macro_rules! property {
    ($(#[$doc:meta])* $kind:ident) => {
        $(#[$doc])*
        #[derive(LogicBlock, Default)]
        pub struct $kind {
            pub holds: Signal<In, Bit>,
        }

        impl Logic for $kind {
            fn update(&mut self) {}

            fn timing(&self) -> Vec<TimingInfo> {
                publish(Origin::Property(PropertyKind::$kind))
            }
        }
    };
}

property! {
    /// A promise of the block. Simulation checks it and the proof flow proves it.
    Assert
}

property! {
    /// A rule for the block's inputs. Simulation checks it. A proof assumes it in the top
    /// block, and in blocks without outputs that the top block holds; elsewhere it is proved.
    Assume
}

property! {
    /// A situation that tests must reach, and that a proof must show to be reachable.
    Cover
}
