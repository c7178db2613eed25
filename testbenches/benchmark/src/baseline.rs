//! Verilator at its fastest: no properties, no probes, and a plain loop around the model.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use uncore_toolchain::verilator::Build;
use uncore_toolchain::{Netlist, verilog};

use crate::{Run, Simulator, process};

const ARGUMENTS: &str = "-O3 --x-assign fast --x-initial fast -Wno-UNOPTTHREADS \
    -CFLAGS -march=native -MAKEFLAGS OPT_FAST=-O3 -MAKEFLAGS OPT_GLOBAL=-O3";

pub struct Baseline {
    model: Build,
    build: Duration,
    pub threads: usize,
}

impl Baseline {
    /// A model that `traces` must be given a wave.
    pub fn build(netlist: &Netlist, threads: usize, traces: bool) -> Result<Self> {
        let start = Instant::now();
        // Our waves have no memories in them.
        let tracing = if traces {
            "--trace-vcd --trace-max-array 1"
        } else {
            ""
        };
        let model = Build::new(
            &verilog::write(netlist),
            &format!("#define THREADS {threads}\n"),
            include_str!("baseline.cpp"),
            &format!("{ARGUMENTS} --threads {threads} {tracing}"),
        )?;
        let build = start.elapsed();
        Ok(Self {
            model,
            build,
            threads,
        })
    }
}

impl Simulator for Baseline {
    fn run(&self, cycles: u64, wave: Option<&Path>) -> Result<Run> {
        let mut model = Command::new(self.model.product());
        let finished = process::run(model.arg(cycles.to_string()).args(wave))?;
        let numbers: Option<Vec<u64>> = (finished.output.split_whitespace())
            .map(|word| word.parse().ok())
            .collect();
        let [nanoseconds, outputs @ ..]: [u64; 4] =
            (numbers.and_then(|all| all.try_into().ok()))
                .with_context(|| format!("the Verilator model printed {:?}", finished.output))?;
        Ok(Run {
            whole: self.build + finished.time,
            time: Duration::from_nanos(nanoseconds),
            peak_bytes: finished.peak_bytes,
            outputs,
        })
    }
}
