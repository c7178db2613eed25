use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use uncore_viewer::{Comparison, Rules, Selection, Trace, compare};

use crate::output::{counted, print, print_json, table};
use crate::wave::warn;

/// The most signals that are listed as text.
const LISTED: usize = 10;

/// Name the first cycle and signal at which two waves differ
#[derive(Args)]
pub struct Diff {
    /// A VCD or an FST
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// Compare only what is below this scope [default: the top scope]
    #[arg(long, value_name = "PATH")]
    scope: Option<String>,
    /// The same scope in B, if it has another path there
    #[arg(long, value_name = "PATH")]
    scope_b: Option<String>,
    /// Compare the values that each rising edge sees, so that periods and delays do not matter
    #[arg(long)]
    by_cycle: bool,
    /// Pass over signals and cycles that only one wave has
    #[arg(long)]
    common: bool,
    /// Count cycles by this signal's rising edges [default: the topmost named like clock or clk]
    #[arg(long, value_name = "PATH")]
    clock: Option<String>,
}

impl Diff {
    pub fn run(self, json: bool) -> Result<bool> {
        let read = |path: &PathBuf, scope: Option<&String>| {
            let selection = Selection {
                scopes: Vec::from_iter(scope.cloned()),
                clock: self.clock.clone(),
                ..Selection::default()
            };
            Trace::read(path, &selection).inspect(|trace| {
                if let Some(why) = trace.cut_off() {
                    warn(&format!("{}: {why}", path.display()));
                }
            })
        };
        let a = read(&self.a, self.scope.as_ref())?;
        let b = read(&self.b, self.scope_b.as_ref().or(self.scope.as_ref()))?;
        let (by_cycle, common) = (self.by_cycle, self.common);
        let comparison = compare([&a, &b], Rules { by_cycle, common })?;
        if json {
            print_json(&comparison)?;
        } else {
            print(|out| self.write(out, &comparison))?;
        }
        Ok(comparison.same)
    }

    fn write(&self, out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
        let names = [&self.a, &self.b].map(|path| path.display().to_string());
        let compared = counted(comparison.compared, "signal");
        match &comparison.first {
            None if comparison.same => writeln!(out, "the same: {compared}")?,
            None => writeln!(out, "different, but the {compared} in both agree")?,
            Some(first) => {
                let when = match first.cycle {
                    Some(cycle) => format!("in cycle {cycle} ({})", first.time),
                    None => format!("at {}", first.time),
                };
                writeln!(out, "first difference {when}: {}\n", first.signal)?;
                let heading = ["signal", &names[0], &names[1]].map(String::from);
                let rows = first.signals.iter().take(LISTED);
                let rows = rows.map(|it| [&it.signal, &it.a, &it.b].map(String::clone));
                table(out, b"<<<", [heading].into_iter().chain(rows))?;
                if first.signals.len() > LISTED {
                    writeln!(out, "and {} more", first.signals.len() - LISTED)?;
                }
            }
        }
        let [span_a, span_b] = &comparison.spans;
        if span_a != span_b {
            writeln!(
                out,
                "{} has {span_a}, and {} has {span_b}",
                names[0], names[1]
            )?;
        }
        for (name, only) in names.iter().zip([&comparison.only_a, &comparison.only_b]) {
            if let Some(example) = only.first() {
                let count = counted(only.len(), "signal");
                writeln!(out, "no match for {count} of {name}, such as {example}")?;
            }
        }
        Ok(())
    }
}
