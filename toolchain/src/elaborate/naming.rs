//! Names in messages, and the names of modules.

use heck::ToSnakeCase;

use crate::netlist::Netlist;
use crate::verilog::{self, Identifiers};

/// `ports$2$valid` as Rust writes it: `ports[2].valid`.
pub fn source_name(path: &str) -> String {
    let mut name = String::new();
    for part in path.split('$') {
        if part.starts_with(|first: char| first.is_ascii_digit()) {
            name.extend(["[", part, "]"]);
        } else {
            name.extend([if name.is_empty() { "" } else { "." }, part]);
        }
    }
    name
}

/// The inverse of [`source_name`].
pub fn tree_name(source: &str) -> String {
    source.replace(['.', '['], "$").replace(']', "")
}

/// `Fifo` for `prim::fifo::Fifo<Bits<8>>`.
pub fn block_name(type_name: &str) -> &str {
    let path = type_name.split(['<', '>', ';']).next().unwrap_or(type_name);
    path.rsplit("::").next().unwrap_or(path)
}

/// The top module's name when the user gives none.
pub fn default_name<B>() -> String {
    let name = block_name(std::any::type_name::<B>()).to_snake_case();
    if verilog::is_top_name(&name) {
        name
    } else {
        "top".to_owned()
    }
}

/// Calls the modules `top`, `top__fifo`, `top__fifo_2` and so on. No top has a double
/// underscore in its name, so two exports never share a module's name.
pub fn name_modules(netlist: &mut Netlist, top: &str) {
    let mut suffixes = Identifiers::default();
    let (last, others) = netlist
        .modules
        .split_last_mut()
        .expect("the top is a module");
    last.name = top.to_owned();
    // Verilator refuses a signal that has the name of the top module.
    if let Some(signal) = last.signals.iter_mut().find(|signal| signal.name == top) {
        signal.name.push('_');
    }
    for module in others {
        let suffix = suffixes.unique(&module.block.to_snake_case());
        module.name = format!("{top}__{suffix}");
    }
}
