//! Runs that cross to other flows: ours as a Verilog testbench, and their Verilog in ours.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use uncore_flows::testbench;
use uncore_harness::{Design, Directed, Kind, Length, Outcome, Params, Setting, Stimulus};
use uncore_regression::quote;
use uncore_toolchain::{Netlist, Options, file};

/// A recording holds every port in every cycle, so `export` makes none past this many ports.
const MOST_PORTS: usize = 5000;
/// How much random traffic `export` records. A system's built-in scenario is a wider tour.
const LENGTH: Length = Length::Checked(100);

#[derive(Args)]
pub struct Handover {
    /// Run this edited export in place of our own; needs --engine verilator
    #[arg(long, value_name = "FILE", conflicts_with_all = ["out", "testbench"])]
    verilog: Option<PathBuf>,
    /// Write the run, if it passes, as a self-checking Verilog testbench
    #[arg(long, value_name = "FILE")]
    testbench: Option<PathBuf>,
}

impl Handover {
    pub fn options(&self) -> Options {
        Options {
            verilog: self.verilog.clone(),
            record: self.testbench.is_some(),
            ..Options::default()
        }
    }

    /// Completes the command that repeats the run.
    pub fn repeat(&self, command: String) -> String {
        match &self.verilog {
            Some(path) => format!("{command} --verilog {}", quote(path)),
            None => command,
        }
    }

    /// Writes the testbench, if there is to be one, and gives its path.
    pub fn write(&self, design: &Design, run: &Outcome, repeat: &str) -> Result<Option<PathBuf>> {
        let (Some(path), None) = (&self.testbench, &run.failure) else {
            return Ok(None);
        };
        let text = recorded(design, run, repeat)
            .context("--testbench: the run has no cycle after its reset; make it longer")?;
        file::replace(path, text.as_bytes())?;
        Ok(Some(path.clone()))
    }
}

fn recorded(design: &Design, run: &Outcome, origin: &str) -> Option<String> {
    let unknowns = uncore_signoff::lint::unknowns(design);
    let top = run.sim.netlist().top();
    testbench::write(top, run.sim.recording()?, unknowns, origin)
}

/// The testbench that goes with an export, or why there is none.
pub fn testbench_of(
    design: &Design,
    params: &Params,
    netlist: &Netlist,
    origin: &str,
) -> Result<Result<String, String>> {
    if netlist.top().ports().count() > MOST_PORTS {
        let why = format!("it has over {MOST_PORTS} ports; `sim --testbench` makes one");
        return Ok(Err(why));
    }
    if matches!(params.get("size"), Some(Setting::Word(size)) if size == "full") {
        let why = "at size=full, clearing its memories takes too long to replay";
        return Ok(Err(why.to_owned()));
    }
    let scenario;
    let random = |seed| Stimulus::Random {
        seed,
        length: LENGTH,
    };
    let stimulus = match design.kind {
        Kind::Block => random(1),
        Kind::Soak => random(params.number("seed")),
        Kind::System => {
            scenario = design.scenario(params, Directed::BUILT_IN)?;
            Stimulus::Scenario(&scenario)
        }
    };
    let options = Options {
        name: Some(netlist.name().to_owned()),
        record: true,
        ..Options::default()
    };
    let run = design.run(params, stimulus, &options)?;
    Ok(match &run.failure {
        Some(failure) => Err(format!("its run fails in {failure}")),
        None => recorded(design, &run, origin).ok_or("its run is empty".to_owned()),
    })
}
