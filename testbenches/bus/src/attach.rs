//! A machine with a bus port on each processor, for export.

use std::collections::HashSet;

use uncore_harness::{Design, Error, Params, Result};
use uncore_toolchain::netlist::{Module, Role, Signal};
use uncore_toolchain::{Netlist, Part, join};

/// The inputs that all ports share with the machine, and its output that they and the user read.
const SHARED: [&str; 2] = ["clock", "reset"];
const READY: &str = "ready";

pub struct Attached {
    pub netlist: Netlist,
    pub port: Design,
    /// The machine's and the port's own top modules, whose types software needs.
    pub tops: [Module; 2],
}

/// Ports are numbered as the machine's are. The bus of port 3 is `apb_3_…` or `axi_3_…`.
pub fn attach(design: &Design, params: &Params, top_module: &str) -> Result<Attached> {
    // The port, and the signal of which the machine has one for each port.
    let (port, counted) = match design.name.as_str() {
        "ring" => (crate::apb_ring(), "request_valid"),
        "t3d" => (crate::axi_t3d(), "barriers_command"),
        "numaq" | "dash" => (crate::axi_coherent(), "request_valid"),
        name => {
            return Err(Error::BadInput(format!(
                "{name} has no processors for bus ports; choose ring, t3d, numaq or dash"
            )));
        }
    };
    let designs = [
        design.netlist(params, top_module)?,
        port.netlist(&port.params_at("")?, top_module)?,
    ];
    let tops = [&designs[0], &designs[1]].map(|netlist| netlist.top().clone());
    let own = |module: &Module| Vec::from_iter(module.ports().map(|(_, it)| it.name.clone()));
    let known: HashSet<String> = own(&tops[0]).into_iter().collect();
    let count = (0..)
        .take_while(|&i| known.contains(&numbered(counted, i)))
        .count();

    let mut parts = vec![Part {
        name: "machine".to_owned(),
        design: 0,
        nets: own(&tops[0]).into_iter().map(Some).collect(),
    }];
    parts.extend((0..count).map(|i| {
        let net = |(_, signal): (_, &Signal)| match signal.name.as_str() {
            name if SHARED.contains(&name) || name == READY => Some(name.to_owned()),
            name if name.starts_with("interrupt_") => {
                Some(numbered(name, ring_processor(params, count, i)?))
            }
            name => Some(numbered(name, i)),
        };
        Part {
            name: format!("port_{i}"),
            design: 1,
            nets: tops[1].ports().map(net).collect(),
        }
    }));
    let doc = format!(
        "`{}` with an `{}` on each of its {count} processor ports. Its other ports pass through.\n",
        design.name, port.name
    );
    let mut netlist = join(top_module, &doc, &designs, &parts)?;
    let top = netlist.top_id();
    for signal in &mut netlist.modules[top].signals {
        if signal.name == READY {
            signal.role = Role::Output;
        }
    }
    Ok(Attached {
        netlist,
        port,
        tops,
    })
}

/// `request_3_valid` for `request_valid`, and `irq_3` for `irq`.
fn numbered(name: &str, index: usize) -> String {
    match name.split_once('_') {
        Some((bundle, wire)) => format!("{bundle}_{index}_{wire}"),
        None => format!("{name}_{index}"),
    }
}

/// Which of a ring's processors a node is. A switch takes no interrupts.
fn ring_processor(params: &Params, nodes: usize, node: usize) -> Option<usize> {
    let (cpus, each) = (params.count("cpus"), nodes / params.count("clusters"));
    (node % each < cpus).then(|| node / each * cpus + node % each)
}
