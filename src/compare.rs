//! `uncore compare`: the two coherence protocols, side by side.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use uncore_toolchain::file;

use crate::output::{print, print_json};

/// Measure the latency and the packets of dash and numaq, and print the page that compares them
#[derive(Args)]
pub struct Compare {
    /// Write comparison.md and its plots into this folder, and not to standard output
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Compare {
    pub fn run(self, json: bool) -> Result<bool> {
        let figures = uncore_comparison::measure()?;
        let files = uncore_comparison::files(&figures);
        if let Some(folder) = &self.out {
            for (path, contents) in &files {
                file::replace(&folder.join(path), contents.as_bytes())?;
            }
        }
        if json {
            print_json(&figures)?;
        } else if self.out.is_none() {
            print(|out| out.write_all(files[0].1.as_bytes()))?;
        }
        Ok(true)
    }
}
