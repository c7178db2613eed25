//! Verilator at its fastest: no properties, no probes, and a plain loop around the model.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use uncore_toolchain::netlist::Hierarchy;
use uncore_toolchain::verilator::{Build, Recipe};
use uncore_toolchain::verilog;

use crate::{Plan, Run, Simulator, process};

const OPTIONS: &str = "-O3 --x-assign fast --x-initial fast -Wno-UNOPTTHREADS";
const COMPILER: &str = "-CFLAGS -march=native -MAKEFLAGS OPT_FAST=-O3 -MAKEFLAGS OPT_GLOBAL=-O3";
/// A design of more instances than this gets short C++ functions. They compile many times sooner,
/// and at that size run no slower.
const MOST_UNSPLIT: usize = 400;

pub struct Baseline {
    model: Build,
    pub threads: usize,
}

impl Baseline {
    /// A model that `traces` must be given a wave.
    pub fn build(design: &Hierarchy, threads: usize, traces: bool, plan: &Plan) -> Result<Self> {
        // Our waves have no memories in them.
        let tracing = if traces {
            "--trace-vcd --trace-max-array 1 --output-split-ctrace 500"
        } else {
            ""
        };
        let splitting = if design.places.len() > MOST_UNSPLIT {
            "--output-split-cfuncs 500"
        } else {
            ""
        };
        let threading = format!("--threads {threads} -CFLAGS -DTHREADS={threads}");
        let recipe = Recipe {
            verilog: &verilog::write(&design.netlist),
            header: None,
            glue: include_str!("baseline.cpp"),
            arguments: &format!("{OPTIONS} {splitting} {COMPILER} {threading} {tracing}"),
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
