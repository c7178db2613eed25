//! What the flows that take one design at a time have in common.

use serde::{Deserialize, Serialize};
use uncore_harness::{Design, Params, Result};
use uncore_toolchain::{Error, Netlist};

/// A design at one set of parameters.
#[derive(Clone)]
pub struct Subject<'a> {
    pub design: &'a Design,
    pub params: Params,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report<T> {
    pub passed: bool,
    pub runs: Vec<Run<T>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run<T> {
    pub design: String,
    /// The parameters that are not at their defaults, as `KEY=VALUE`.
    pub settings: Vec<String>,
    pub passed: bool,
    pub failure: Option<String>,
    /// The command that makes this run again.
    pub repeat: String,
    /// Absent if the design could not be built, or a tool failed.
    pub result: Option<T>,
}

impl<T> From<Vec<Run<T>>> for Report<T> {
    fn from(runs: Vec<Run<T>>) -> Self {
        let passed = !runs.is_empty() && runs.iter().all(|run| run.passed);
        Self { passed, runs }
    }
}

impl<T> Run<T> {
    /// Such as `ring cpus=2`.
    pub fn title(&self) -> String {
        let words = std::iter::once(&self.design).chain(&self.settings);
        words.cloned().collect::<Vec<_>>().join(" ")
    }
}

impl Subject<'_> {
    pub(crate) fn netlist(&self) -> Result<Netlist> {
        self.design.netlist(&self.params, &self.design.top_module())
    }

    /// Runs `flow`, whose result `judge` turns into a failure or none. Whatever goes wrong is a
    /// failure of the run, except a missing tool or a file that cannot be written.
    pub(crate) fn run<T>(
        &self,
        (command, options): (&str, &str),
        flow: impl FnOnce(&Netlist) -> Result<T>,
        judge: impl FnOnce(&T) -> Option<String>,
    ) -> Result<Run<T>> {
        let (failure, result) = match self.netlist().and_then(|netlist| flow(&netlist)) {
            Ok(result) => (judge(&result), Some(result)),
            Err(error) => (Some(as_failure(error)?), None),
        };
        Ok(self.conclude((command, &self.design.name, options), failure, result))
    }

    /// The record of a run of `uncore COMMAND NAMES OPTIONS` at these parameters.
    pub(crate) fn conclude<T>(
        &self,
        (command, names, options): (&str, &str, &str),
        failure: Option<String>,
        result: Option<T>,
    ) -> Run<T> {
        let settings = self.design.settings(&self.params);
        let given: String = settings
            .iter()
            .map(|setting| format!(" -p {setting}"))
            .collect();
        Run {
            design: self.design.name.clone(),
            settings,
            passed: failure.is_none(),
            failure,
            repeat: format!("uncore {command} {names}{given} {options}")
                .trim_end()
                .to_owned(),
            result,
        }
    }
}

/// The message of an error that fails a flow; the others end the command.
pub(crate) fn as_failure(error: uncore_harness::Error) -> Result<String> {
    match error {
        uncore_harness::Error::Toolchain(Error::MissingTool(_) | Error::File { .. }) => Err(error),
        error => Ok(error.to_string()),
    }
}
