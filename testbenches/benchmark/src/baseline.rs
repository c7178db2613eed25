//! Verilator at its fastest: no properties, no probes, and a plain loop around the model.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;
use uncore_toolchain::{Netlist, file, tool, verilog};

use crate::Run;

const ARGUMENTS: &str = "--cc --exe --build -j 0 -O3 --x-assign fast --x-initial fast --no-assert \
    --prefix Vdesign -Wno-UNOPTTHREADS -CFLAGS -march=native -MAKEFLAGS OPT_FAST=-O3 \
    -MAKEFLAGS OPT_GLOBAL=-O3 design.v main.cpp";
const LIMIT: Duration = Duration::from_secs(3600);

pub struct Baseline {
    folder: TempDir,
    build: Duration,
}

impl Baseline {
    pub fn build(netlist: &Netlist, threads: usize) -> Result<Self> {
        let start = Instant::now();
        let folder = tempfile::tempdir()?;
        file::replace(
            &folder.path().join("design.v"),
            verilog::write(netlist).as_bytes(),
        )?;
        file::replace(
            &folder.path().join("main.cpp"),
            include_bytes!("baseline.cpp"),
        )?;
        let mut verilator = tool::command("verilator")?;
        verilator
            .current_dir(&folder)
            .args(ARGUMENTS.split_whitespace());
        verilator.args([
            "--threads",
            &threads.to_string(),
            "-CFLAGS",
            &format!("-DTHREADS={threads}"),
        ]);
        tool::run(&mut verilator, LIMIT)?.success()?;
        let build = start.elapsed();
        Ok(Self { folder, build })
    }

    pub fn run(&self, cycles: u64) -> Result<Run> {
        let mut model = Command::new(self.folder.path().join("obj_dir/Vdesign"));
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
