use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use uncore_toolchain::verilog;

use crate::choice::Settings;
use crate::output::{print, print_json};

/// Write a design as self-contained Verilog-2005
#[derive(Args)]
pub struct Export {
    /// The design to export
    #[arg(value_name = "NAME", required_unless_present = "all")]
    design: Option<String>,
    /// Export every design at its defaults
    #[arg(long, conflicts_with_all = ["design", "params", "name"])]
    all: bool,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// The name of the top module and its file, and the prefix of the other modules
    #[arg(long, value_name = "MODULE")]
    name: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

impl Export {
    pub fn run(self, json: bool) -> Result<bool> {
        let designs = match &self.design {
            Some(name) => vec![uncore_catalogue::find(name)?],
            None => uncore_catalogue::designs(),
        };
        // All are elaborated before any is written, so that a refusal changes no file.
        let mut netlists = Vec::new();
        for design in &designs {
            let top = self.name.clone().unwrap_or_else(|| design.top_module());
            netlists.push(design.netlist(&self.settings.of(design)?, &top)?);
        }
        let mut files = Vec::new();
        for netlist in &netlists {
            files.push(verilog::export(netlist, &self.out)?.display().to_string());
        }
        if json {
            print_json(&json!({ "files": files }))?;
        } else {
            print(|out| (files.iter()).try_for_each(|file| writeln!(out, "wrote {file}")))?;
        }
        Ok(true)
    }
}
