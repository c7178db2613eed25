use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::json;
use uncore_toolchain::file;
use uncore_viewer::{Layout, Selection, Trace, Window, diagram, page};

use crate::choice::range;
use crate::output::{counted, print, print_json};
use crate::wave::warn;

/// Turn a VCD or an FST from any simulator into a page for reviewers, or a timing diagram
#[derive(Args)]
pub struct View {
    /// The wave to read
    file: PathBuf,
    /// The .html page or .svg diagram to write [default: the wave's name with .html]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Keep only this scope, such as tb.dut; may be repeated
    #[arg(long, value_name = "PATH")]
    scope: Vec<String>,
    /// Keep only these cycles, such as 100..200 or 5000..
    #[arg(long, value_name = "FIRST..LAST", value_parser = range)]
    cycles: Option<RangeInclusive<u64>>,
    /// Keep only these times, in the wave's own unit
    #[arg(long, value_name = "FIRST..LAST", value_parser = range, conflicts_with = "cycles")]
    time: Option<RangeInclusive<u64>>,
    /// Show this signal, or this agent's transactions, in place of the usual ones; may be repeated
    #[arg(long, value_name = "PATH")]
    signal: Vec<String>,
    /// Count cycles by this signal's rising edges [default: the topmost named like clock or clk]
    #[arg(long, value_name = "PATH")]
    clock: Option<String>,
}

impl View {
    pub fn run(self, json: bool) -> Result<bool> {
        let out = (self.out).unwrap_or_else(|| self.file.with_extension("html"));
        let ending = out.extension().unwrap_or_default().to_ascii_lowercase();
        let is_diagram = match ending.to_str() {
            Some("html" | "htm") => false,
            Some("svg") => true,
            _ => bail!(
                "{}: name it .html for a page, or .svg for a timing diagram",
                out.display()
            ),
        };
        ensure!(
            !same_file::is_same_file(&self.file, &out).unwrap_or(false),
            "{}: that is the wave itself; give -o another name",
            out.display()
        );
        let selection = Selection {
            scopes: self.scope,
            window: match (self.cycles, self.time) {
                (Some(cycles), _) => Window::Cycles(cycles),
                (_, Some(times)) => Window::Times(times),
                _ => Window::Whole,
            },
            clock: self.clock,
            ..Selection::for_page()
        };
        let trace = Trace::read(&self.file, &selection)?;
        let layout = match &self.signal[..] {
            [] => Layout::of(&trace),
            signals => Layout::chosen(&trace, signals)?,
        };
        let text = match is_diagram {
            true => diagram(&trace, &layout)?,
            false => page(&trace, &layout),
        };
        file::replace(&out, text.as_bytes())?;

        let (signals, cut_off) = (trace.variables.len(), trace.cut_off());
        if let Some(why) = &cut_off {
            warn(&format!("{}: {why}", self.file.display()));
        }
        if json {
            let (first, last) = trace.cycles().unzip();
            print_json(&json!({
                "files": [out.display().to_string()], "signals": signals,
                "first_cycle": first, "last_cycle": last, "cut_off": cut_off.is_some(),
            }))?;
        } else {
            let (signals, span) = (counted(signals, "signal"), trace.span());
            print(|to| writeln!(to, "wrote {}: {signals}, {span}", out.display()))?;
        }
        Ok(true)
    }
}
