use std::panic::{AssertUnwindSafe, catch_unwind};

use uncore_harness::{Design, Error, Length, Outcome, Params, Result, Stimulus};
use uncore_toolchain::{Engine, Options};

/// How much random traffic to run at each corner.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub first_seed: u64,
    pub seeds: u64,
    /// The least number of checked operations for each seed.
    pub operations: u64,
    /// Whether the engine can run [`Test::Scrambled`].
    pub scrambles: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            first_seed: 1,
            seeds: 3,
            operations: 1000,
            scrambles: true,
        }
    }
}

impl Plan {
    /// The scenarios and then the seeds of `design` at `params`. At its defaults, where it must
    /// clear all that it relies on, the first seed also runs scrambled.
    pub fn cases<'a>(&self, design: &'a Design, params: &Params) -> Vec<Case<'a>> {
        let scenarios = design.scenarios(params).into_iter();
        let scenarios = scenarios.map(|scenario| Test::Scenario(scenario.name));
        let seeds = (0..self.seeds).map(|offset| Test::Seed {
            seed: self.first_seed.wrapping_add(offset),
            operations: self.operations,
        });
        let case = |test| Case {
            design,
            params: params.clone(),
            test,
        };
        let scrambles = self.scrambles && self.seeds > 0 && design.settings(params).is_empty();
        let scrambled = scrambles.then_some(Test::Scrambled {
            seed: self.first_seed,
            operations: self.operations,
        });
        scenarios.chain(seeds).chain(scrambled).map(case).collect()
    }

    /// The cases at the defaults and at every corner.
    pub fn all_cases<'a>(&self, design: &'a Design) -> Result<Vec<Case<'a>>> {
        let corners = design.all_corners()?;
        let cases = corners.iter().flat_map(|params| self.cases(design, params));
        Ok(cases.collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// One of the design's own scenarios.
    Scenario(&'static str),
    Seed {
        seed: u64,
        operations: u64,
    },
    /// A seed, from a power-up with noise in every register and memory.
    Scrambled {
        seed: u64,
        operations: u64,
    },
}

/// One run.
#[derive(Clone)]
pub struct Case<'a> {
    pub design: &'a Design,
    pub params: Params,
    pub test: Test,
}

pub struct Verdict {
    pub failure: Option<String>,
    /// Absent if the design could not be built, or its bench panicked.
    pub outcome: Option<Outcome>,
}

impl Case<'_> {
    /// Such as `cpus=2 seed 7`: unique among a design's cases.
    pub fn name(&self) -> String {
        let mut words = self.design.settings(&self.params);
        words.push(match self.test {
            Test::Scenario(name) => name.to_owned(),
            Test::Seed { seed, .. } => format!("seed {seed}"),
            Test::Scrambled { seed, .. } => format!("scrambled seed {seed}"),
        });
        words.join(" ")
    }

    /// The command that makes the same run.
    pub fn command(&self, engine: Engine) -> String {
        let stimulus = match self.test {
            Test::Scenario(name) => format!("--directed {name}"),
            Test::Seed { seed, operations } => format!("--seed {seed} --operations {operations}"),
            Test::Scrambled { seed, operations } => {
                format!("--seed {seed} --operations {operations} --scramble")
            }
        };
        sim_command(self.design, &self.params, &stimulus, engine)
    }

    /// Whatever goes wrong is the verdict's failure, except a missing tool or an unusable file.
    pub fn run(&self, options: &Options) -> Result<Verdict> {
        use uncore_toolchain::Error::{File, MissingTool};
        let failure = match catch_unwind(AssertUnwindSafe(|| self.outcome(options))) {
            Ok(Ok(outcome)) => {
                return Ok(Verdict {
                    failure: outcome.failure.as_ref().map(ToString::to_string),
                    outcome: Some(outcome),
                });
            }
            Ok(Err(error @ Error::Toolchain(MissingTool(_) | File { .. }))) => return Err(error),
            Ok(Err(error)) => error.to_string(),
            Err(panic) => {
                let formatted = panic.downcast_ref::<String>().map(String::as_str);
                let message = formatted.or(panic.downcast_ref::<&str>().copied());
                format!("the bench panicked: {}", message.unwrap_or("no message"))
            }
        };
        Ok(Verdict {
            failure: Some(failure),
            outcome: None,
        })
    }

    fn outcome(&self, options: &Options) -> Result<Outcome> {
        let Self { design, params, .. } = self;
        let random = |seed, operations| Stimulus::Random {
            seed,
            length: Length::Checked(operations),
        };
        match self.test {
            Test::Scenario(name) => {
                let scenario = design.scenario(params, name)?;
                design.run(params, Stimulus::Scenario(&scenario), options)
            }
            Test::Seed { seed, operations } => {
                design.run(params, random(seed, operations), options)
            }
            Test::Scrambled { seed, operations } => {
                // Noise that a reset clears is no toggle that a test has earned.
                let options = Options {
                    scramble: Some(seed),
                    coverage: false,
                    ..options.clone()
                };
                design.run(params, random(seed, operations), &options)
            }
        }
    }
}

/// Runs `cases` in order, and gives the place and the failure of the first that fails.
pub fn first_failure(cases: &[Case], options: &Options) -> Result<Option<(usize, String)>> {
    for (place, case) in cases.iter().enumerate() {
        if let Some(failure) = case.run(options)?.failure {
            return Ok(Some((place, failure)));
        }
    }
    Ok(None)
}

/// An `uncore sim` command line, with `stimulus` as its last options.
pub fn sim_command(design: &Design, params: &Params, stimulus: &str, engine: Engine) -> String {
    let mut command = format!("uncore sim {}", design.name);
    for setting in design.settings(params) {
        command += &format!(" -p {setting}");
    }
    if engine != Engine::default() {
        command += &format!(" --engine {engine}");
    }
    format!("{command} {stimulus}").trim_end().to_owned()
}

/// A path or an argument as one word for the shell.
pub fn quote(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(&word).unwrap_or_default().into_owned()
}
