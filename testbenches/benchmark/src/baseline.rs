//! Verilator at its fastest: no properties, no probes, and a plain loop around the model.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use uncore_toolchain::verilator::{Build, Recipe};
use uncore_toolchain::{Netlist, verilog};

use crate::{Plan, Run, Simulator, process};

/// Short C++ functions compile many times sooner, and run no slower.
const ARGUMENTS: &str = "-O3 --x-assign fast --x-initial fast -Wno-UNOPTTHREADS \
    --output-split-cfuncs 500 \
    -CFLAGS -march=native -MAKEFLAGS OPT_FAST=-O3 -MAKEFLAGS OPT_GLOBAL=-O3";

pub struct Baseline {
    model: Build,
    pub threads: usize,
}

impl Baseline {
    /// A model that `traces` must be given a wave.
    pub fn build(netlist: &Netlist, threads: usize, traces: bool, plan: &Plan) -> Result<Self> {
        // Our waves have no memories in them.
        let tracing = if traces {
            "--trace-vcd --trace-max-array 1"
        } else {
            ""
        };
        let recipe = Recipe {
            verilog: &verilog::write(netlist),
            header: None,
            glue: include_str!("baseline.cpp"),
            arguments: &format!(
                "{ARGUMENTS} --threads {threads} -CFLAGS -DTHREADS={threads} {tracing}"
            ),
        };
        let model = match plan.keeps_models {
            true => recipe.build_once()?,
            false => recipe.build()?,
        };
        Ok(Self { model, threads })
    }
}

impl Simulator for Baseline {
    fn run(&self, cycles: u64, wave: Option<&Path>) -> Result<Run> {
        let mut model = Command::new(&self.model.product);
        let finished = process::run(model.arg(cycles.to_string()).args(wave))?;
        let numbers: Option<Vec<u64>> = (finished.output.split_whitespace())
            .map(|word| word.parse().ok())
            .collect();
        let [nanoseconds, outputs @ ..]: [u64; 4] =
            (numbers.and_then(|all| all.try_into().ok()))
                .with_context(|| format!("the Verilator model printed {:?}", finished.output))?;
        Ok(Run {
            whole: self.model.time + finished.time,
            time: Duration::from_nanos(nanoseconds),
            peak_bytes: finished.peak_bytes,
            outputs,
        })
    }
}
