use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde_json::json;
use uncore_flows::companions::{Description, File};
use uncore_harness::{Design, Params};
use uncore_toolchain::{file, verilog};

use crate::choice::Settings;
use crate::handover;
use crate::output::{print, print_json};

/// Write a design as self-contained Verilog-2005, with what other flows need beside it
///
/// That is a file list, a FuseSoC core, clock constraints, an instantiation template, a data
/// sheet, a C header and a self-checking testbench.
#[derive(Args)]
pub struct Export {
    /// The design to export
    #[arg(value_name = "NAME", required_unless_present = "all")]
    design: Option<String>,
    /// Export every design at its defaults
    #[arg(long, conflicts_with_all = ["design", "params", "name", "bus"])]
    all: bool,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// The name of the top module and its files, and the prefix of the other modules
    #[arg(long, value_name = "MODULE")]
    name: Option<String>,
    /// Put an APB or AXI4-Lite port on each of a machine's processor ports
    #[arg(long)]
    bus: bool,
    /// Write the Verilog and nothing else
    #[arg(long)]
    verilog_only: bool,
    #[command(flatten)]
    settings: Settings,
}

struct Bundle {
    files: Vec<File>,
    /// What is left out, and why.
    note: Option<String>,
}

impl Export {
    pub fn run(self, json: bool) -> Result<bool> {
        let designs = match &self.design {
            Some(name) => vec![uncore_catalogue::find(name)?],
            None => uncore_catalogue::designs(),
        };
        // All are made before any is written, so that a refusal changes no file.
        let bundles = designs.par_iter().map(|design| self.bundle(design));
        let (mut files, mut notes) = (Vec::new(), Vec::new());
        for bundle in bundles.collect::<Result<Vec<_>>>()? {
            for (path, text) in bundle.files {
                let path = self.out.join(path);
                file::replace(&path, text.as_bytes())?;
                files.push(path.display().to_string());
            }
            notes.extend(bundle.note);
        }
        if json {
            print_json(&json!({ "files": files, "notes": notes }))?;
        } else {
            let lines = files.iter().map(|file| format!("wrote {file}"));
            let mut lines = lines.chain(notes);
            print(|out| lines.try_for_each(|line| writeln!(out, "{line}")))?;
        }
        Ok(true)
    }

    fn bundle(&self, design: &Design) -> Result<Bundle> {
        let params = self.settings.of(design)?;
        let usual = || design.top_module() + if self.bus { "_bus" } else { "" };
        let top = self.name.clone().unwrap_or_else(usual);
        let mut register_map = design.register_map.to_vec();
        let (netlist, typed) = if self.bus {
            let attached = uncore_bus_bench::attach(design, &params, &top)?;
            register_map.extend(attached.port.register_map);
            (attached.netlist, attached.tops.to_vec())
        } else {
            let netlist = design.netlist(&params, &top)?;
            let typed = vec![netlist.top().clone()];
            (netlist, typed)
        };
        let mut bundle = Bundle {
            files: vec![(format!("{top}.v"), verilog::write(&netlist))],
            note: None,
        };
        if !self.verilog_only {
            let command = self.command(design, &params);
            let testbench = match self.bus {
                true => Err("no scenario drives its bus ports".to_owned()),
                false => handover::testbench_of(design, &params, &netlist, &command)?,
            };
            let why = testbench.as_ref().err();
            bundle.note = why.map(|why| format!("{top} has no testbench: {why}"));
            let description = Description {
                top: netlist.top(),
                typed: &typed,
                summary: &design.summary,
                command: &command,
                mhz: design.target_mhz,
                parameters: parameters(design, &params),
                register_map,
                testbench: testbench.ok(),
            };
            bundle.files.extend(description.files());
        }
        Ok(bundle)
    }

    /// The command that exports `design` again, less its folder.
    fn command(&self, design: &Design, params: &Params) -> String {
        let mut words = vec![format!("uncore export {}", design.name)];
        words.extend(design.settings(params).iter().map(|it| format!("-p {it}")));
        words.extend(self.name.iter().map(|name| format!("--name {name}")));
        words.extend(self.bus.then(|| "--bus".to_owned()));
        words.join(" ")
    }
}

fn parameters(design: &Design, params: &Params) -> Vec<[String; 4]> {
    let rows = design.parameters.iter().map(|it| {
        let value = params.get(it.name()).map(ToString::to_string);
        let name = format!("`{}`", it.name());
        [
            name,
            value.unwrap_or_default(),
            it.choices(),
            it.help.into(),
        ]
    });
    rows.collect()
}
