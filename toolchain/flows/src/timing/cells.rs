//! The synthesized netlist: how large it is, and which Rust signal each cell stands for.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::Value;
use uncore_toolchain::Netlist;
use uncore_toolchain::netlist::{Driver, ModuleId};

use super::Area;
use crate::wrapping::{self, DUT, WRAPPER};

/// What Yosys's `write_json` gives.
#[derive(Deserialize)]
pub(super) struct Cells {
    modules: HashMap<String, CellModule>,
}

#[derive(Deserialize)]
struct CellModule {
    cells: HashMap<String, Cell>,
    netnames: BTreeMap<String, Net>,
}

#[derive(Deserialize)]
struct Cell {
    #[serde(rename = "type")]
    kind: String,
    connections: HashMap<String, Vec<Value>>,
}

#[derive(Deserialize)]
struct Net {
    bits: Vec<Value>,
}

/// What a flattened Verilog name is in Rust.
struct Source {
    name: String,
    holds_state: bool,
}

/// The Rust names of the routed design's cells.
pub(super) struct Names {
    sources: HashMap<String, Source>,
    /// The signal that each cell drives, where synthesis kept one.
    driven: HashMap<String, String>,
}

impl Cells {
    /// The size of the design alone; `None` if synthesis did not keep it apart.
    pub fn area(&self, netlist: &Netlist) -> Option<Area> {
        let mut area = Area::default();
        let cells = &self.modules.get(netlist.name())?.cells;
        cells.values().for_each(|cell| area.add(&cell.kind));
        Some(area)
    }

    pub fn names(&self, netlist: &Netlist) -> Names {
        let mut names = Names {
            sources: HashMap::new(),
            driven: HashMap::new(),
        };
        let dut = format!("{DUT}.");
        names.add_module(netlist, netlist.top_id(), &dut, "");
        for port in wrapping::inputs(netlist.top()) {
            names.add(
                format!("in_{}", port.name),
                format!("input {}", port.source),
                true,
            );
        }
        for port in wrapping::outputs(netlist.top()) {
            names.add(
                format!("caught_{}", port.name),
                format!("output {}", port.source),
                true,
            );
        }
        for (module, prefix) in [(WRAPPER, ""), (netlist.name(), &dut)] {
            if let Some(module) = self.modules.get(module) {
                names.add_cells(module, prefix);
            }
        }
        names
    }
}

impl Names {
    /// The signal that a cell drives. The router splits cells, and names the parts `CELL$PART`.
    pub fn signal(&self, cell: &str) -> Option<&str> {
        self.driven.get(cell.split('$').next()?).map(String::as_str)
    }

    /// The register or memory that a clocked cell belongs to. Cells that synthesis made up are
    /// named after a neighbour, which is then the best there is.
    pub fn state<'a>(&'a self, cell: &'a str) -> &'a str {
        let neighbour = || {
            let mut ends = cell.rmatch_indices(['.', '_', '$', '[']);
            ends.find_map(|(end, _)| Some(self.sources.get(&cell[..end])?.name.as_str()))
        };
        self.signal(cell).or_else(neighbour).unwrap_or(cell)
    }

    fn add(&mut self, verilog: String, name: String, holds_state: bool) {
        self.sources.insert(verilog, Source { name, holds_state });
    }

    fn add_module(&mut self, netlist: &Netlist, module: ModuleId, verilog: &str, rust: &str) {
        let module = &netlist.modules[module];
        for signal in &module.signals {
            let holds_state = matches!(signal.driver, Driver::Register(_) | Driver::Memory(_));
            let name = format!("{rust}{}", signal.source);
            self.add(format!("{verilog}{}", signal.name), name, holds_state);
        }
        for memory in &module.memories {
            self.add(
                format!("{verilog}{}", memory.name),
                format!("{rust}{}", memory.name),
                true,
            );
        }
        for child in &module.instances {
            let (verilog, rust) = (
                format!("{verilog}{}.", child.name),
                format!("{rust}{}.", child.source),
            );
            self.add_module(netlist, child.module, &verilog, &rust);
        }
    }

    fn add_cells(&mut self, module: &CellModule, prefix: &str) {
        let mut by_bit: HashMap<u64, &Source> = HashMap::new();
        for (name, net) in &module.netnames {
            let Some(source) = self.sources.get(&format!("{prefix}{name}")) else {
                continue;
            };
            for bit in net.bits.iter().filter_map(Value::as_u64) {
                let known = by_bit.entry(bit).or_insert(source);
                if source.holds_state && !known.holds_state {
                    *known = source;
                }
            }
        }
        for (name, cell) in &module.cells {
            let output = ["Q", "Z"]
                .iter()
                .find_map(|port| cell.connections.get(*port)?.first());
            if let Some(source) = output.and_then(|bit| by_bit.get(&bit.as_u64()?)) {
                self.driven
                    .insert(format!("{prefix}{name}"), source.name.clone());
            }
        }
    }
}
