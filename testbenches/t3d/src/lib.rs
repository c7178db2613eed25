//! The designs of the T3D family, and their testbenches.

mod routing_lut;
mod translator;

use uncore_harness::{Parameter, Params};
use uncore_t3d::{Axis, Grid, Machine, MachineError};

pub use routing_lut::routing_lut;
pub use translator::translator;

/// `x`, `y` and `z`.
fn grid_parameters() -> [Parameter; 3] {
    let size = |name, axis: Axis, help| Parameter::number(name, 2, 1..=axis.most_nodes() as u64, help);
    [
        size("x", Axis::X, "logical nodes along X"),
        size("y", Axis::Y, "logical nodes along Y"),
        size("z", Axis::Z, "logical nodes along Z"),
    ]
}

fn grid(params: &Params) -> Grid {
    let [x, y, z] = ["x", "y", "z"].map(|name| params.count(name));
    Grid::new(x, y, z).expect("the parameters are legal")
}

/// The parameters of a machine's network.
pub fn machine_parameters() -> Vec<Parameter> {
    let spares = Parameter::number("spares", 1, 0..=Machine::MOST_SPARES as u64, "spare nodes");
    let gateway = Parameter::number("gateway", 0, 0..=1, "1 adds the I/O gateway");
    grid_parameters().into_iter().chain([spares, gateway]).collect()
}

pub fn machine(params: &Params) -> Result<Machine, MachineError> {
    Machine::new(grid(params), params.count("spares"), params.number("gateway") == 1)
}
