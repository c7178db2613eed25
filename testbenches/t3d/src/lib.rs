//! The designs of the T3D family, and their testbenches.

mod routing_lut;
mod translator;

use uncore_harness::{Design, Parameter, Params, Result};
use uncore_t3d::{Axis, Grid, Machine};

pub use routing_lut::routing_lut;
pub use translator::translator;

/// Gives `design` the parameters `x`, `y` and `z`.
pub fn with_grid(design: Design) -> Design {
    let size =
        |name, axis: Axis, help| Parameter::number(name, 2, 1..=axis.most_nodes() as u64, help);
    design
        .parameter(size("x", Axis::X, "logical nodes along X"))
        .parameter(size("y", Axis::Y, "logical nodes along Y"))
        .parameter(size("z", Axis::Z, "logical nodes along Z"))
}

/// The grid of a design that has those parameters.
pub fn grid(params: &Params) -> Grid {
    let [x, y, z] = ["x", "y", "z"].map(|name| params.count(name));
    Grid::new(x, y, z).expect("the parameters are legal")
}

/// The machine that `KEY=VALUE` settings describe: a routing table's parameters, and `spares`.
pub fn machine(settings: &[String]) -> Result<(Machine, Params)> {
    let spares = Parameter::number("spares", 1, 0..=Machine::MOST_SPARES as u64, "spare nodes");
    let mut design = routing_lut().parameter(spares);
    design.name = "the machine".to_owned();
    let params = design.params(settings)?;
    let machine = Machine::new(
        grid(&params),
        params.count("spares"),
        params.number("gateway") == 1,
    );
    Ok((machine.expect("the parameters are legal"), params))
}
