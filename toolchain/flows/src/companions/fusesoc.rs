//! A core file for FuseSoC.

use super::Description;
use crate::testbench;

pub fn core(export: &Description) -> String {
    let (name, origin) = (&export.top.name, export.origin());
    let (version, summary) = (env!("CARGO_PKG_VERSION"), serde_json::json!(export.summary));
    let (mut files, mut target) = (String::new(), String::new());
    if export.testbench.is_some() {
        let (path, top) = (export.testbench_path(), testbench::name(export.top));
        files = format!("  testbench:\n    files: [{path}]\n    file_type: verilogSource\n");
        target = format!(
            r#"  sim:
    description: Replays a recorded run in Icarus, and checks every output
    filesets: [rtl, testbench]
    flow: sim
    flow_options: {{tool: icarus}}
    toplevel: "{top}"
"#
        );
    }
    format!(
        r#"CAPI=2:
# {origin}
name: "uncore:export:{name}:{version}"
description: {summary}

filesets:
  rtl:
    files: [{name}.v]
    file_type: verilogSource
{files}
targets:
  default:
    filesets: [rtl]
    toplevel: "{name}"
  lint:
    description: Verilator, with every warning
    filesets: [rtl]
    flow: lint
    flow_options: {{tool: verilator, verilator_options: [-Wall]}}
    toplevel: "{name}"
{target}  synth:
    description: Yosys, for the Lattice ECP5
    filesets: [rtl]
    flow: generic
    flow_options: {{tool: yosys, arch: ecp5, output_format: json}}
    toplevel: "{name}"
"#
    )
}
