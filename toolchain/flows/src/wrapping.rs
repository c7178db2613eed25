//! Pieces of the Verilog modules that the flows put around a design.

use uncore_toolchain::netlist::{Module, Role, Signal, Type};

/// The outermost module. Its three underscores keep it apart from every exported name.
pub const WRAPPER: &str = "uncore___wrapper";

/// The design's instance in the wrapper.
pub const DUT: &str = "dut";

/// The inputs but the clock.
pub fn inputs(module: &Module) -> impl Iterator<Item = &Signal> {
    let ports = module.ports().map(|(_, port)| port);
    ports.filter(|port| port.role == Role::Input && port.ty != Type::Clock)
}

pub fn outputs(module: &Module) -> impl Iterator<Item = &Signal> {
    let ports = module.ports().map(|(_, port)| port);
    ports.filter(|port| port.role == Role::Output)
}

/// A line `KIND [MSB:0] PREFIXname;` for each port.
pub fn declare<'a>(kind: &str, prefix: &str, ports: impl Iterator<Item = &'a Signal>) -> String {
    let line =
        |port: &Signal| format!("  {kind} [{}:0] {prefix}{};\n", port.width() - 1, port.name);
    ports.map(line).collect()
}

/// `PREFIXa, PREFIXb`, for a concatenation.
pub fn list<'a>(prefix: &str, ports: impl Iterator<Item = &'a Signal>) -> String {
    let names: Vec<String> = ports.map(|port| format!("{prefix}{}", port.name)).collect();
    names.join(", ")
}

/// An instance of `module` on `clock`, with each input on `in_NAME` and each output on
/// `OUTPUT_PREFIXNAME`, which it declares.
pub fn instance(module: &Module, name: &str, output_prefix: &str) -> String {
    let connection = |(_, port): (_, &Signal)| match (port.role, &port.ty) {
        (Role::Input, Type::Clock) => format!(".{}(clock)", port.name),
        (Role::Input, _) => format!(".{0}(in_{0})", port.name),
        _ => format!(".{0}({output_prefix}{0})", port.name),
    };
    let connections: Vec<String> = module.ports().map(connection).collect();
    let wires = declare("wire", output_prefix, outputs(module));
    format!(
        "{wires}  {} {name}(\n    {}\n  );\n",
        module.name,
        connections.join(",\n    ")
    )
}

/// What a prover may do with the reset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reset {
    Free,
    /// High in the first cycle, and free afterwards.
    AtFirst,
    OnlyAtFirst,
    Never,
}

/// A wrapper around `body` for a prover, which chooses the other inputs of `module` freely.
/// `started` is low in the first cycle alone.
pub fn formal(module: &Module, reset: Reset, body: &str) -> String {
    let is_reset = |port: &&Signal| {
        module
            .reset
            .is_some_and(|id| module.signals[id].name == port.name)
    };
    let free = || inputs(module).filter(|port| !is_reset(port));
    let ports: String = free().map(|port| format!(", in_{}", port.name)).collect();
    let declarations = declare("input", "in_", free());
    let value = match reset {
        Reset::Free => "again",
        Reset::AtFirst => "!started || again",
        Reset::OnlyAtFirst => "!started",
        Reset::Never => "0",
    };
    let drive = |port: &Signal| format!("  wire in_{} = {value};\n", port.name);
    let reset: String = inputs(module).filter(is_reset).map(drive).collect();
    format!(
        "module {WRAPPER}(clock, again{ports});\n  input clock, again;\n{declarations}  \
         reg started = 0;\n  always @(posedge clock) started <= 1;\n{reset}{body}endmodule\n"
    )
}
