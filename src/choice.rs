//! The arguments that choose designs and their parameters.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow};
use clap::Args;
use uncore_harness::{Design, Params, unknown};
use uncore_toolchain::Engine;

#[derive(Args)]
pub struct Settings {
    /// Set a parameter; `uncore list NAME` shows them
    #[arg(short, long = "param", value_name = "KEY=VALUE")]
    pub params: Vec<String>,
}

impl Settings {
    pub fn of(&self, design: &Design) -> Result<Params> {
        Ok(design.params(&self.params)?)
    }
}

#[derive(Args)]
pub struct Selection {
    /// Designs, or families such as `prim` and `ring-family` [default: all]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    #[command(flatten)]
    pub settings: Settings,
}

impl Selection {
    pub fn designs(&self) -> Result<Vec<Design>> {
        Ok(uncore_catalogue::select(&self.names)?)
    }

    /// The parameters that `-p` gives, or without it the defaults and every corner.
    pub fn corners(&self, design: &Design) -> Result<Vec<Params>> {
        if self.settings.params.is_empty() {
            Ok(design.all_corners()?)
        } else {
            Ok(vec![self.settings.of(design)?])
        }
    }
}

#[derive(Args)]
pub struct Simulator {
    /// The simulator: jit, rust-hdl or verilator
    #[arg(long, default_value = Engine::default().name())]
    engine: String,
}

impl Simulator {
    pub fn engine(&self) -> Result<Engine> {
        let names = Engine::ALL.map(Engine::name);
        (self.engine.parse()).map_err(|_| anyhow!(unknown("engine", &self.engine, names)))
    }
}

/// Reads an option's number as scenarios do: decimal, `0x` or `0b`, with optional `_`.
pub fn number(text: &str) -> Result<u64, String> {
    let number = uncore_harness::parse_number(text)?;
    u64::try_from(number).map_err(|_| "it is wider than 64 bits".to_owned())
}

/// Reads `FIRST..LAST`, with both included and either left out, or a single number.
pub fn range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let ends = ["..=", "..", ":", "-"]
        .iter()
        .find_map(|dots| text.split_once(dots));
    let (first, last) = ends.unwrap_or((text, text));
    let end = |text: &str, open| match text.trim() {
        "" => Ok(open),
        text => number(text),
    };
    let range = end(first, 0)?..=end(last, u64::MAX)?;
    if range.is_empty() {
        return Err("it ends before it starts; write it like 100..200".to_owned());
    }
    Ok(range)
}
