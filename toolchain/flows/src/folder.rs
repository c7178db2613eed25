//! The temporary folder in which the tools work.
//!
//! Tools run inside it and see only plain relative names, so no path of the user's passes
//! through a script or a shell.

use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tempfile::TempDir;
use uncore_toolchain::tool::{self, Finished};
use uncore_toolchain::{Error, Netlist, Result, verilog};

/// The export's name in a folder.
pub const DESIGN: &str = "design.v";

/// How long a tool may run when its job sets no limit of its own.
pub const PATIENCE: Duration = Duration::from_secs(3600);

/// The environment variable that names a place where the folders are made, and stay.
const KEEP: &str = "UNCORE_KEEP_WORK";

pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Result<Self> {
        let kept = std::env::var_os(KEEP).filter(|parent| !parent.is_empty());
        let parent = kept.clone().map_or_else(std::env::temp_dir, PathBuf::from);
        std::fs::create_dir_all(&parent).map_err(Error::at(&parent))?;
        let folder = tempfile::Builder::new()
            .prefix("uncore-")
            .disable_cleanup(kept.is_some())
            .tempdir_in(&parent);
        Ok(Self(folder.map_err(Error::at(&parent))?))
    }

    /// A new folder that holds the export of `netlist` as [`DESIGN`].
    pub fn with_export(netlist: &Netlist) -> Result<Self> {
        let folder = Self::empty()?;
        folder.write(DESIGN, &verilog::write(netlist))?;
        Ok(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path(name);
        std::fs::write(&path, text).map_err(Error::at(&path))
    }

    /// A file that `tool` should have written.
    pub fn read(&self, tool: &str, name: &str) -> Result<String> {
        std::fs::read_to_string(self.path(name))
            .map_err(|cause| unexpected(tool, &format!("{name}: {cause}")))
    }

    pub fn read_json<T: DeserializeOwned>(&self, tool: &str, name: &str) -> Result<T> {
        serde_json::from_str(&self.read(tool, name)?)
            .map_err(|cause| unexpected(tool, &format!("{name}: {cause}")))
    }

    pub fn run(&self, name: &str, arguments: &[&str], limit: Duration) -> Result<Finished> {
        let mut command = tool::command(name)?;
        // Tools paste the name of their own scratch folder into commands unquoted, so it is this
        // one, by a relative name. Yosys still makes that absolute for ABC, which drops quotes.
        let has_quote = self.0.path().to_string_lossy().contains(['\'', '"']);
        command
            .current_dir(&self.0)
            .env("TMPDIR", if has_quote { "/tmp" } else { "." });
        tool::run(command.args(arguments), limit)
    }

    /// Runs a Yosys script, and returns its warnings.
    pub fn yosys(&self, script: &str) -> Result<String> {
        self.run("yosys", &["-q", "-p", script], PATIENCE)?
            .success()
    }
}

/// The error for output that is not what `tool` is known to give.
pub fn unexpected(tool: &str, output: &str) -> Error {
    let lines: Vec<&str> = output.lines().collect();
    let tail = lines[lines.len().saturating_sub(12)..].join("\n");
    Error::Tool {
        tool: tool.to_owned(),
        reason: format!("gave unexpected output: {tail}"),
    }
}

/// Fails at once if any of `tools` is missing, rather than after the others have run.
pub fn require(tools: &[&str]) -> Result<()> {
    tools
        .iter()
        .try_for_each(|name| tool::command(name).map(drop))
}
