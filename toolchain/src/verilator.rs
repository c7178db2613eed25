//! Builds Verilog and C++ with Verilator.

use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;

use crate::{Error, Result, file, tool};

/// The name under which Verilator sees the design, and so names it in messages.
pub const DESIGN: &str = "design.v";

const COMMON: &str = "--cc --exe --build -j 0 --prefix Vdesign --no-assert -o product";
const LIMIT: Duration = Duration::from_secs(3600);

/// A program or a library, in a temporary folder that lasts as long as this does.
pub struct Build(TempDir);

impl Build {
    /// Compiles `verilog`, as the class `Vdesign`, with the C++ in `glue`. `header` comes
    /// before every C++ file, Verilator's own too. `arguments` is split at spaces.
    pub fn new(verilog: &str, header: &str, glue: &str, arguments: &str) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        for (name, text) in [(DESIGN, verilog), ("first.h", header), ("glue.cpp", glue)] {
            file::replace(&folder.path().join(name), text.as_bytes())?;
        }
        let mut verilator = tool::command("verilator")?;
        verilator
            .current_dir(&folder)
            .args(
                [COMMON, arguments]
                    .into_iter()
                    .flat_map(str::split_whitespace),
            )
            .args(["-CFLAGS", "-include../first.h", DESIGN, "glue.cpp"]);
        tool::run(&mut verilator, LIMIT)?.success()?;
        Ok(Self(folder))
    }

    pub fn product(&self) -> PathBuf {
        self.0.path().join("obj_dir/product")
    }
}

pub fn version() -> Result<String> {
    tool::run(tool::command("verilator")?.arg("--version"), LIMIT)?.success()
}
