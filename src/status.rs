use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::de::DeserializeOwned;
use serde_json::json;
use uncore_signoff::status::Results;
use uncore_toolchain::file;

use crate::output::{print, print_json};

const FLOWS: [&str; 5] = ["test", "lint", "prove", "timing", "mutate"];

/// Write the status page from the saved JSON of test, lint, prove, timing and mutate
#[derive(Args)]
pub struct Status {
    /// The folder with test.json, lint.json and so on; a missing one shows as "not run"
    #[arg(value_name = "DIR", default_value = "out/sign-off")]
    results: PathBuf,
    /// Write the page here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Status {
    pub fn run(self, json: bool) -> Result<bool> {
        ensure!(
            FLOWS.iter().any(|flow| self.path(flow).exists()),
            "{} holds no results; save some, as in `uncore lint --json > {}`",
            self.results.display(),
            self.path("lint").display()
        );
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

    fn path(&self, flow: &str) -> PathBuf {
        self.results.join(format!("{flow}.json"))
    }

    fn read<T: DeserializeOwned>(&self, flow: &str) -> Result<Option<T>> {
        let path = self.path(flow);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.with_context(|| path.display().to_string())?,
        };
        serde_json::from_slice(&bytes).with_context(|| {
            format!(
                "{} is not what `uncore {flow} --json` prints",
                path.display()
            )
        })
    }
}
