use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use uncore_signoff::status::Results;
use uncore_toolchain::file;

use crate::output::{print, print_json};

const FLOWS: [&str; 5] = ["test", "lint", "prove", "timing", "mutate"];

/// Write the status page from the saved JSON of test, lint, prove, timing and mutate
#[derive(Args)]
pub struct Status {
    /// Folders with test.json, lint.json and so on; a missing one shows as "not run"
    #[arg(value_name = "DIR", default_value = "out/sign-off")]
    results: Vec<PathBuf>,
    /// Write the page here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Status {
    pub fn run(self, json: bool) -> Result<bool> {
        for folder in &self.results {
            ensure!(
                FLOWS.iter().any(|flow| path(folder, flow).exists()),
                "{} holds no results; save some, as in `uncore lint --json > {}`",
                folder.display(),
                path(folder, "lint").display()
            );
        }
        let results = Results {
            test: self.read("test")?,
            lint: self.read("lint")?,
            prove: self.read("prove")?,
            timing: self.read("timing")?,
            mutate: self.read("mutate")?,
        };
        let page = results.page(&uncore_catalogue::designs());
        if let Some(path) = &self.out {
            file::replace(path, page.as_bytes())?;
        }
        if json {
            print_json(&json!({ "page": page }))?;
        } else if self.out.is_none() {
            print(|out| out.write_all(page.as_bytes()))?;
        }
        Ok(true)
    }

    /// One flow's report, with the lists of all folders joined.
    fn read<T: DeserializeOwned>(&self, flow: &str) -> Result<Option<T>> {
        let mut joined: Option<Value> = None;
        for path in self.results.iter().map(|folder| path(folder, flow)) {
            let bytes = match std::fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => read.with_context(|| path.display().to_string())?,
            };
            let report = serde_json::from_slice(&bytes)
                .and_then(|report: Value| T::deserialize(&report).map(|_| report));
            let report = report.with_context(|| {
                format!(
                    "{} is not what `uncore {flow} --json` prints",
                    path.display()
                )
            })?;
            match &mut joined {
                Some(all) => append_lists(all, &report),
                None => joined = Some(report),
            }
        }
        Ok(joined.map(serde_json::from_value).transpose()?)
    }
}

fn path(folder: &Path, flow: &str) -> PathBuf {
    folder.join(format!("{flow}.json"))
}

fn append_lists(report: &mut Value, more: &Value) {
    for (key, field) in report.as_object_mut().into_iter().flatten() {
        if let (Value::Array(list), Value::Array(more)) = (field, &more[key]) {
            list.extend_from_slice(more);
        }
    }
}
