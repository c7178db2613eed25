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
        "{wires}  {} {name}({});\n",
        module.name,
        connections.join(", ")
    )
}

/// A wrapper around `body` for a prover, which chooses the inputs of `module` freely, except
/// that with `starts_in_reset` its reset is high in the first cycle. `started` is low in that
/// cycle alone.
pub fn formal(module: &Module, starts_in_reset: bool, body: &str) -> String {
    let ports: String = inputs(module)
        .map(|port| format!(", in_{}", port.name))
        .collect();
    let declarations = declare("input", "in_", inputs(module));
    let reset = match module.reset.filter(|_| starts_in_reset) {
        Some(reset) => format!(
            "  always @* assume (started || in_{});\n",
            module.signals[reset].name
        ),
        None => String::new(),
    };
    format!(
        "module {WRAPPER}(clock{ports});\n  input clock;\n{declarations}  reg started = 0;\n  \
         always @(posedge clock) started <= 1;\n{reset}{body}endmodule\n"
    )
}
