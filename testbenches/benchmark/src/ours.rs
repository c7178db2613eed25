//! Our engines, through the command that users call.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use uncore_harness::{Design, Params};
use uncore_toolchain::Engine;

use crate::{Run, Simulator, process};

pub struct Ours<'a> {
    pub program: &'a Path,
    pub design: &'a Design,
    pub params: &'a Params,
    pub engine: Engine,
}

impl Simulator for Ours<'_> {
    fn run(&self, cycles: u64, wave: Option<&Path>) -> Result<Run> {
        let mut command = Command::new(self.program);
        command.args([
            "sim",
            &self.design.name,
            "--json",
            "--engine",
            self.engine.name(),
        ]);
        command.args(["--cycles", &cycles.to_string()]);
        command.args(
            self.design
                .settings(self.params)
                .iter()
                .flat_map(|setting| ["-p", setting]),
        );
        if let Some(path) = wave {
            command.arg("--wave").arg(path);
        }
        let finished = process::run(&mut command)?;
        let report: Value = serde_json::from_str(&finished.output)?;
        let output = |name| {
            report["outputs"][name]
                .as_u64()
                .context("a soak output is missing")
        };
        let seconds = report["seconds"]["run"]
            .as_f64()
            .context("the run's time is missing")?;
        Ok(Run {
            whole: finished.time,
            time: Duration::from_secs_f64(seconds),
            peak_bytes: finished.peak_bytes,
            outputs: [
                output("completed")?,
                output("errors")?,
                output("signature")?,
            ],
        })
    }
}
