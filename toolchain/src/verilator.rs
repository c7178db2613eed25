//! Builds Verilog and C++ with Verilator.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::{Error, Result, file, tool};

/// The name under which Verilator sees the design, and so names it in messages.
pub const DESIGN: &str = "design.v";

const COMMON: &str = "--cc --exe --build -j 0 --prefix Vdesign --no-assert -o product";
/// g++ takes time in proportion to the number of a class's inner structs for each use of a member.
/// With Verilator's 64 members in each, a large model takes hours to compile in place of minutes.
/// The cube of this number must fit an `int`.
const FEW_STRUCTS: &str = "--comp-limit-members 1024";
const LIMIT: Duration = Duration::from_secs(4 * 3600);

/// Verilog, compiled as the class `Vdesign`, and the C++ around it.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub verilog: &'a str,
    /// It comes before every C++ file, Verilator's own too. That rules out the precompiled header
    /// of a model in several files, so it needs `--output-split 0`.
    pub header: Option<&'a str>,
    pub glue: &'a str,
    /// Split at spaces.
    pub arguments: &'a str,
}

/// A program or a library.
pub struct Build {
    pub product: PathBuf,
    /// How long it took to make, whenever that was.
    pub time: Duration,
    _folder: Option<TempDir>,
}

impl Recipe<'_> {
    /// Builds in a temporary folder, which lasts as long as the result does.
    pub fn build(self) -> Result<Build> {
        let start = Instant::now();
        let folder = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        let files = [
            (DESIGN, self.verilog),
            ("first.h", self.header.unwrap_or_default()),
            ("glue.cpp", self.glue),
        ];
        for (name, text) in files {
            file::replace(&folder.path().join(name), text.as_bytes())?;
        }
        let mut verilator = tool::command("verilator")?;
        verilator
            .current_dir(&folder)
            .args(COMMON.split_whitespace())
            .args(FEW_STRUCTS.split_whitespace())
            .args(self.arguments.split_whitespace())
            .args(
                self.header
                    .iter()
                    .flat_map(|_| ["-CFLAGS", "-include../first.h"]),
            )
            .args([DESIGN, "glue.cpp"]);
        tool::run(&mut verilator, LIMIT)?.success()?;
        Ok(Build {
            product: folder.path().join("obj_dir/product"),
            time: start.elapsed(),
            _folder: Some(folder),
        })
    }

    /// Takes the build from the user's cache folder, or makes it and keeps it there.
    pub fn build_once(self) -> Result<Build> {
        let version = version()?;
        let inputs = [
            &version,
            self.arguments,
            self.header.unwrap_or_default(),
            self.glue,
            self.verilog,
        ];
        let digest = Sha256::digest(inputs.join("\0"));
        let cache = dirs::cache_dir().ok_or_else(|| Error::Tool {
            tool: "verilator".to_owned(),
            reason: "has no cache folder to build in; set HOME".to_owned(),
        })?;
        let product = cache.join(format!("uncore/verilator/{digest:.32x}.bin"));
        let note = product.with_extension("ms");
        let noted = fs::read_to_string(&note).ok().filter(|_| product.exists());
        let time = match noted.and_then(|text| text.parse().ok()) {
            Some(milliseconds) => Duration::from_millis(milliseconds),
            None => {
                let build = self.build()?;
                let (made, failure) = (&build.product, || Error::at(&product));
                file::replace(&product, &fs::read(made).map_err(failure())?)?;
                let mode = made.metadata().map_err(failure())?.permissions();
                fs::set_permissions(&product, mode).map_err(failure())?;
                file::replace(&note, build.time.as_millis().to_string().as_bytes())?;
                build.time
            }
        };
        Ok(Build {
            product,
            time,
            _folder: None,
        })
    }
}

pub fn version() -> Result<String> {
    tool::run(tool::command("verilator")?.arg("--version"), LIMIT)?.success()
}
