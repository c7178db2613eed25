use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::{Map, json};
use uncore_harness::{Design, Directed, Kind, Length, Outcome, Params, Scenario, Stimulus};
use uncore_regression::{quote, sim_command};
use uncore_toolchain::{Engine, Options};

use crate::choice::{Settings, Simulator, number};
use crate::handover::Handover;
use crate::output::{counted, print, print_json};
use crate::timeline::Timeline;
use crate::wave::Waves;

const DEFAULT_SEED: u64 = 1;
const DEFAULT_CYCLES: u64 = 10_000;

/// Run a design's built-in scenario, a scenario file or checked random traffic
#[derive(Args)]
pub struct Sim {
    /// The design to run
    name: String,
    #[command(flatten)]
    settings: Settings,
    /// Run this file's lines of `AGENT VERB ARG… [-> EXPECTED…]`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["directed", "seed", "length"])]
    scenario: Option<PathBuf>,
    /// Run another of the design's own scenarios; `uncore list NAME` shows them
    #[arg(long, value_name = "SCENARIO", conflicts_with_all = ["seed", "length"])]
    directed: Option<String>,
    /// Run random traffic from this seed [default: 1]
    #[arg(long, value_name = "N", value_parser = number)]
    seed: Option<u64>,
    /// Run random traffic for this many cycles, reset included [default: 10000]
    #[arg(long, value_name = "N", value_parser = number, group = "length")]
    cycles: Option<u64>,
    /// Run random traffic until at least this many operations are checked
    #[arg(long, value_name = "N", value_parser = number, group = "length")]
    operations: Option<u64>,
    /// Power up with noise in every register and memory, in place of zeros
    #[arg(long)]
    scramble: bool,
    #[command(flatten)]
    simulator: Simulator,
    #[command(flatten)]
    handover: Handover,
    #[command(flatten)]
    waves: Waves,
}

/// A finished run, as the command reports it.
#[derive(Serialize)]
struct Summary<'a> {
    passed: bool,
    failure: Option<String>,
    cycles: u64,
    seconds: serde_json::Value,
    outputs: Map<String, serde_json::Value>,
    ops: Timeline<'a>,
    checked: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unchecked_properties: Vec<String>,
    files: Vec<String>,
}

impl Sim {
    pub fn run(mut self, json: bool) -> Result<bool> {
        let design = uncore_catalogue::find(&self.name)?;
        if let (Kind::Soak, Some(seed)) = (design.kind, self.seed) {
            self.settings.params.push(format!("seed={seed}"));
        }
        let params = self.settings.of(&design)?;
        let engine = self.simulator.engine()?;
        let scenario = self.scenario(&design, &params)?;
        let stimulus = match &scenario {
            Some(scenario) => Stimulus::Scenario(scenario),
            None => self.random(&design, &params),
        };
        // Every engine writes the same wave, so the command in it names none.
        let command = sim_command(&design, &params, &self.spell(stimulus), Engine::default());
        let options = Options {
            engine,
            scramble: self.scramble.then_some(match stimulus {
                Stimulus::Random { seed, .. } => seed,
                Stimulus::Scenario(_) => DEFAULT_SEED,
            }),
            ..self
                .waves
                .add_to(self.handover.options(), &design, command)?
        };

        crate::stop_runs_on_ctrl_c()?;
        let mut outcome = design.run(&params, stimulus, &options)?;
        let mut files = self.waves.complete(&design, &options, &outcome.sim)?;

        let repeat = sim_command(&design, &params, &self.spell(stimulus), engine);
        let repeat = self.handover.repeat(repeat);
        files.extend(self.handover.write(&design, &outcome, &repeat)?);
        let summary = Summary::new(&mut outcome, scenario.as_ref(), &repeat, &files);
        if json {
            print_json(&summary)?;
        } else {
            let heading = format!("{} {params}", design.name);
            let heading = format!(
                "{}: {}, on {engine}",
                heading.trim_end(),
                self.describe(stimulus)
            );
            print(|out| summary.write(out, &heading, design.kind))?;
        }
        Ok(summary.passed)
    }

    fn scenario(&self, design: &Design, params: &Params) -> Result<Option<Scenario>> {
        let random = self.seed.or(self.cycles).or(self.operations).is_some();
        Ok(match (&self.scenario, &self.directed) {
            (Some(path), _) => Some(Scenario::read(design.language(params)?, path)?),
            (_, Some(name)) => Some(design.scenario(params, name)?),
            _ if random || design.kind == Kind::Soak => None,
            _ => Some(design.scenario(params, Directed::BUILT_IN)?),
        })
    }

    fn random(&self, design: &Design, params: &Params) -> Stimulus<'static> {
        let seed = match design.kind {
            Kind::Soak => params.number("seed"),
            Kind::Block | Kind::System => self.seed.unwrap_or(DEFAULT_SEED),
        };
        let cycles = Length::Cycles(self.cycles.unwrap_or(DEFAULT_CYCLES));
        let length = self.operations.map_or(cycles, Length::Checked);
        Stimulus::Random { seed, length }
    }

    /// The options that give `stimulus`.
    fn spell(&self, stimulus: Stimulus) -> String {
        let options = match (stimulus, &self.scenario, &self.directed) {
            (Stimulus::Random { seed, length }, ..) => match length {
                Length::Cycles(cycles) => format!("--seed {seed} --cycles {cycles}"),
                Length::Checked(count) => format!("--seed {seed} --operations {count}"),
            },
            (_, Some(path), _) => format!("--scenario {}", quote(path)),
            (_, _, Some(name)) => format!("--directed {name}"),
            _ => String::new(),
        };
        match self.scramble {
            true => format!("{options} --scramble").trim_start().to_owned(),
            false => options,
        }
    }

    fn describe(&self, stimulus: Stimulus) -> String {
        let name = self.directed.as_deref().unwrap_or(Directed::BUILT_IN);
        match (stimulus, &self.scenario) {
            (Stimulus::Random { seed, .. }, _) => format!("random traffic from seed {seed}"),
            (_, Some(path)) => path.display().to_string(),
            _ => format!("the {name} scenario"),
        }
    }
}

impl<'a> Summary<'a> {
    fn new(
        outcome: &'a mut Outcome,
        scenario: Option<&'a Scenario>,
        repeat: &str,
        files: &[PathBuf],
    ) -> Self {
        let outputs = outcome.sim.outputs().into_iter();
        let outputs = outputs.map(|(name, value)| (name, value.into()));
        let (build, run) = (outcome.build_time, outcome.run_time);
        Self {
            outputs: outputs.collect(),
            passed: outcome.failure.is_none(),
            failure: (outcome.failure.as_ref()).map(|why| format!("{why}\nrepeat with: {repeat}")),
            cycles: outcome.sim.cycle(),
            seconds: json!({ "build": build.as_secs_f64(), "run": run.as_secs_f64() }),
            ops: Timeline::new(scenario, &outcome.records),
            checked: outcome.checked,
            unchecked_properties: outcome.sim.unchecked_properties().to_vec(),
            files: (files.iter().map(|file| file.display().to_string())).collect(),
        }
    }

    fn write(&self, out: &mut dyn Write, heading: &str, kind: Kind) -> io::Result<()> {
        writeln!(out, "{heading}\n")?;
        let work = match self.ops.count() {
            0 => counted(self.checked, "checked operation"),
            count => {
                self.ops.write(out)?;
                writeln!(out)?;
                counted(count, "operation")
            }
        };
        if kind == Kind::Soak {
            for (name, value) in &self.outputs {
                writeln!(out, "{name:<10} {value}")?;
            }
            writeln!(out)?;
        }
        for property in &self.unchecked_properties {
            writeln!(out, "not checked, since the Verilog lacks it: {property}")?;
        }
        match &self.failure {
            Some(failure) => writeln!(out, "FAILED in {failure}")?,
            None => writeln!(out, "passed: {work} in {}", counted(self.cycles, "cycle"))?,
        }
        (self.files.iter()).try_for_each(|file| writeln!(out, "wrote {file}"))
    }
}
