//! Verilator at its fastest: no properties, no probes, and a plain loop around the model.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use uncore_toolchain::verilator::Build;
use uncore_toolchain::{Netlist, tool, verilog};

use crate::Run;

const ARGUMENTS: &str = "-O3 --x-assign fast --x-initial fast -Wno-UNOPTTHREADS \
    -CFLAGS -march=native -MAKEFLAGS OPT_FAST=-O3 -MAKEFLAGS OPT_GLOBAL=-O3";
const LIMIT: Duration = Duration::from_secs(3600);

pub struct Baseline {
    model: Build,
    build: Duration,
}

impl Baseline {
    pub fn build(netlist: &Netlist, threads: usize) -> Result<Self> {
        let start = Instant::now();
        let model = Build::new(
            &verilog::write(netlist),
            &format!("#define THREADS {threads}\n"),
            include_str!("baseline.cpp"),
            &format!("{ARGUMENTS} --threads {threads}"),
        )?;
        let build = start.elapsed();
        Ok(Self { model, build })
    }

    pub fn run(&self, cycles: u64) -> Result<Run> {
        let mut model = Command::new(self.model.product());
        let log = tool::run(model.arg(cycles.to_string()), LIMIT)?.success()?;
        let numbers: Option<Vec<u64>> = log
            .split_whitespace()
            .map(|word| word.parse().ok())
            .collect();
        let [nanoseconds, outputs @ ..]: [u64; 4] =
            (numbers.and_then(|all| all.try_into().ok()))
                .with_context(|| format!("the Verilator model printed {log:?}"))?;
        Ok(Run {
            build: self.build,
            time: Duration::from_nanos(nanoseconds),
            outputs,
        })
    }
}
