//! A coherent machine with nothing wired but its processor ports.

use uncore_cells::prelude::Bit;
use uncore_harness::Params;
use uncore_toolchain::{Input, Options, Output, Result, Sim};

use crate::{Layout, PortWires};

/// A simulation that has not yet been reset. Its other inputs stay zero.
pub struct BareMachine {
    pub layout: Layout,
    pub reset: Input<Bit>,
    pub ready: Output<Bit>,
    pub ports: Vec<PortWires>,
    pub sim: Sim,
}

pub type StartBare = fn(&Params, &Options) -> Result<BareMachine>;

/// Starts a [`BareMachine`] from a block with `clock`, `reset`, `ready` and processor ports, given
/// its [`Layout`] and the simulation's options. It can return early with the error.
#[macro_export]
macro_rules! bare_machine {
    ($block:expr, $layout:expr, $options:expr) => {{
        let mut wiring = uncore_toolchain::Wiring::new($block, |block| &mut block.clock);
        Ok($crate::BareMachine {
            layout: $layout,
            reset: wiring.input(|block| &mut block.reset),
            ready: wiring.output(|block| &block.ready),
            ports: $crate::port_wires!(wiring, $layout.processors()),
            sim: wiring.start($options)?,
        })
    }};
}
