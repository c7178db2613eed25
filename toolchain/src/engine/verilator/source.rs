//! The Verilog that the engine runs, and the library that is built from it.

use std::path::{Path, PathBuf};

use crate::verilator::{DESIGN, Recipe};
use crate::{Error, Netlist, Result, verilog};

const HOOKS: &str = include_str!("hooks.h");
const GLUE: &str = include_str!("glue.cpp");
/// `FORMAL` brings in the properties' wires, which are then read as on any engine.
const ARGUMENTS: &str = "-DFORMAL --no-timing --public-flat-rw --x-assign 0 --x-initial 0 \
    -Wno-fatal -Wno-lint -Wno-style --output-split 0 -CFLAGS -fPIC -LDFLAGS -s -LDFLAGS -shared \
    -LDFLAGS -static-libstdc++ -MAKEFLAGS OPT_FAST=-O1 -MAKEFLAGS OPT_GLOBAL=-O0";

pub struct Source {
    /// What messages call it.
    pub title: String,
    pub top: String,
    /// It is a user's file, and may lack what the export has.
    pub is_edited: bool,
    text: String,
}

impl Source {
    pub fn export(netlist: &Netlist) -> Self {
        Self {
            title: format!("{}.v", netlist.name()),
            top: netlist.name().to_owned(),
            is_edited: false,
            text: verilog::write(netlist),
        }
    }

    /// The top module has the netlist's name or, as after `export --name`, the file's.
    pub fn read(path: &Path, netlist: &Netlist) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::at(path))?;
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}');
        let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let title = path.display().to_string();
        let top = [netlist.name(), &stem]
            .into_iter()
            .find(|name| words.windows(2).any(|pair| pair == ["module", name]))
            .ok_or_else(|| Error::Refused {
                instance: title.clone(),
                reason: format!(
                    "the top module must be called `{}`, or after the file",
                    netlist.name()
                ),
            })?;
        Ok(Self {
            title,
            top: top.to_owned(),
            is_edited: true,
            text: text.to_owned(),
        })
    }

    pub fn refusal(&self, reason: impl ToString) -> Error {
        Error::Refused {
            instance: self.title.clone(),
            reason: reason.to_string(),
        }
    }

    /// The library, from the user's cache folder or built into it.
    pub fn library(&self) -> Result<PathBuf> {
        let recipe = Recipe {
            verilog: &self.text,
            header: Some(HOOKS),
            glue: GLUE,
            arguments: &format!("{ARGUMENTS} --top-module {}", self.top),
        };
        match recipe.build_once() {
            Ok(build) => Ok(build.product),
            Err(missing @ Error::MissingTool(_)) => Err(missing),
            Err(error) => Err(self.refusal(error.to_string().replace(DESIGN, &self.title))),
        }
    }
}
