//! Clock rate, size and critical paths on an FPGA, from Yosys and nextpnr's timing model.

mod cells;
mod delays;
mod part;

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use uncore_toolchain::netlist::Module;
use uncore_toolchain::{Netlist, Result};

use crate::folder::{self, DESIGN, Folder, PATIENCE, unexpected};
use crate::wrapping::{self, DUT, WRAPPER};
use cells::{Cells, Names};
use delays::Delays;
pub use part::Part;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The rate that the placer aims for.
    pub target_mhz: u32,
    /// The design is placed and routed with each seed from 1 to this.
    pub seeds: NonZeroU32,
    /// How many of the slowest paths to report.
    pub paths: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timing {
    pub part: Part,
    pub device: String,
    /// Of an even number of seeds, the slower of the middle two.
    pub median_mhz: f64,
    pub seed_mhz: Vec<f64>,
    #[serde(flatten)]
    pub area: Area,
    /// The slowest paths of the median seed, the critical one first. Paths into the same
    /// register of copies of one block count as one.
    pub paths: Vec<Path>,
}

/// The size of the design without its wrapper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    /// Four-input LUTs, with those that serve as carry logic or RAM.
    pub luts: usize,
    pub flip_flops: usize,
    pub block_rams: usize,
}

/// A path between registers, in the Rust names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Path {
    pub mhz: f64,
    /// The LUTs and carry cells on the way.
    pub levels: usize,
    pub from: String,
    /// The signals on the way that synthesis kept.
    pub through: Vec<String>,
    pub to: String,
}

/// Synthesizes the design once, then places and routes it with each seed, on rayon's pool.
pub fn measure(netlist: &Netlist, part: Part, settings: &Settings) -> Result<Timing> {
    folder::require(&["yosys", part.router()])?;
    let folder = Folder::with_export(netlist)?;
    folder.write("wrapper.v", &wrapper(netlist.top()))?;
    folder.write(part::NEXUS_PINS.0, part::NEXUS_PINS.1)?;
    folder.yosys(&format!(
        "read_verilog {DESIGN} wrapper.v; setattr -set keep_hierarchy 1 {WRAPPER}/{DUT}; \
         {} -top {WRAPPER} -json cells.json",
        part.synthesis()
    ))?;
    let cells: Cells = folder.read_json("yosys", "cells.json")?;
    let area = (cells.area(netlist)).ok_or_else(|| unexpected("yosys", "the design is gone"))?;
    let (device, selection) = part.device(&area);

    let seed_mhz: Vec<f64> = (1..=settings.seeds.get())
        .into_par_iter()
        .map(|seed| route(&folder, part, &selection, settings.target_mhz, seed))
        .collect::<Result<_>>()?;
    let mut ranked: Vec<(u32, f64)> = (1..).zip(seed_mhz.iter().copied()).collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (seed, median_mhz) = ranked[(ranked.len() - 1) / 2];

    let sdf = folder.read(part.router(), &format!("{seed}.sdf"))?;
    let delays = Delays::parse(&sdf).map_err(|line| unexpected(part.router(), line))?;
    Ok(Timing {
        part,
        device: device.to_owned(),
        median_mhz,
        seed_mhz,
        area,
        paths: slowest_paths(&delays, &cells.names(netlist), settings.paths),
    })
}

/// A shift register feeds every input and a register catches every output, so that the paths
/// through the ports are timed too.
fn wrapper(top: &Module) -> String {
    let mut text = format!("module {WRAPPER}(input clock, input serial);\n");
    text += &wrapping::declare("reg", "in_", wrapping::inputs(top));
    text += &wrapping::declare("(* keep *) reg", "caught_", wrapping::outputs(top));
    text += &wrapping::instance(top, DUT, "out_");
    let inputs = wrapping::list("in_", wrapping::inputs(top));
    if !inputs.is_empty() {
        text += &format!("  always @(posedge clock) {{{inputs}}} <= {{{inputs}, serial}};\n");
    }
    for port in wrapping::outputs(top) {
        text += &format!(
            "  always @(posedge clock) caught_{0} <= out_{0};\n",
            port.name
        );
    }
    text + "endmodule\n"
}

#[derive(Deserialize)]
struct RouterReport {
    fmax: HashMap<String, ClockRate>,
}

#[derive(Deserialize)]
struct ClockRate {
    achieved: f64,
}

/// Places and routes with one seed, and gives the rate in MHz.
fn route(folder: &Folder, part: Part, device: &str, target_mhz: u32, seed: u32) -> Result<f64> {
    let arguments = format!(
        "{device} --json cells.json --freq {target_mhz} --seed {seed} --timing-allow-fail \
         --report {seed}.json --sdf {seed}.sdf --quiet"
    );
    let arguments: Vec<&str> = arguments.split(' ').collect();
    folder.run(part.router(), &arguments, PATIENCE)?.success()?;
    let report: RouterReport = folder.read_json(part.router(), &format!("{seed}.json"))?;
    match Vec::from_iter(report.fmax.values())[..] {
        [clock] => Ok(round_down(clock.achieved)),
        ref clocks => Err(unexpected(
            part.router(),
            &format!("it timed {} clocks", clocks.len()),
        )),
    }
}

/// To a tenth of a MHz, and never up to a target that was missed.
fn round_down(mhz: f64) -> f64 {
    (mhz * 10.0).floor() / 10.0
}

fn slowest_paths(delays: &Delays, names: &Names, count: usize) -> Vec<Path> {
    let mut seen = HashSet::new();
    let named = delays.paths().into_iter().filter_map(|path| {
        let [from, logic @ .., to] = &path.cells[..] else {
            return None;
        };
        let through = logic.iter().filter_map(|cell| names.signal(cell));
        Some(Path {
            mhz: round_down(1e6 / path.picoseconds as f64),
            levels: logic.len(),
            from: names.state(from).to_owned(),
            through: through.map(str::to_owned).collect(),
            to: names.state(to).to_owned(),
        })
    });
    let distinct =
        named.filter(|path| seen.insert(path.to.replace(|c: char| c.is_ascii_digit(), "")));
    distinct.take(count).collect()
}
