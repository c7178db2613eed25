//! The options of `sim` that ask for a wave, and the files that go with one.

use std::io::{ErrorKind, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use uncore_harness::Design;
use uncore_toolchain::{Caption, Options, Sim, WaveLimits, file, verilog};
use uncore_viewer::{Error, Layout, Selection, Trace, Window, page};

use crate::choice::range;

#[derive(Args)]
#[command(group = ArgGroup::new("traced").multiple(true))]
pub struct Waves {
    /// Write a wave to this .vcd or .fst file
    #[arg(long, value_name = "FILE", group = "traced")]
    wave: Option<PathBuf>,
    /// Write the wave, its page, its layouts for GTKWave and Surfer, and the Verilog to this folder
    #[arg(short, long, value_name = "DIR", group = "traced")]
    out: Option<PathBuf>,
    /// Trace only the top module's ports and this instance, such as nodes_0; may be repeated
    #[arg(long, value_name = "PATH", requires = "traced")]
    wave_scope: Vec<String>,
    /// Trace only this many levels of instances, from the top module or from each --wave-scope
    #[arg(long, value_name = "N", requires = "traced")]
    wave_depth: Option<usize>,
    /// Trace only these cycles, such as 100..200 or 5000..
    #[arg(long, value_name = "FIRST..LAST", value_parser = range, requires = "traced")]
    wave_cycles: Option<RangeInclusive<u64>>,
}

impl Waves {
    /// Asks for the wave of a run that `command` repeats.
    pub fn add_to(&self, options: Options, design: &Design, command: String) -> Result<Options> {
        if let Some(wave) = &self.wave {
            ensure!(
                self.format().is_some(),
                "{}: a wave is a VCD or an FST; name it {} or {}",
                wave.display(),
                wave.with_extension("vcd").display(),
                wave.with_extension("fst").display()
            );
        }
        let whole = WaveLimits::default();
        Ok(Options {
            wave: self.wave.clone().or(self.in_folder(design)),
            wave_limits: WaveLimits {
                scopes: self.wave_scope.clone(),
                depth: self.wave_depth.unwrap_or(whole.depth),
                cycles: self.wave_cycles.clone().unwrap_or(whole.cycles),
            },
            captions: vec![Caption {
                name: "command".to_owned(),
                text: command,
            }],
            ..options
        })
    }

    fn format(&self) -> Option<&'static str> {
        let ending = self.wave.as_ref()?.extension()?;
        (["vcd", "fst"].into_iter()).find(|format| ending.eq_ignore_ascii_case(format))
    }

    fn in_folder(&self, design: &Design) -> Option<PathBuf> {
        let path = self.out.as_ref()?.join(design.top_module());
        Some(path.with_extension(self.format().unwrap_or("vcd")))
    }

    /// Fills the folder after a run, and returns every file that was written.
    pub fn complete(&self, design: &Design, options: &Options, sim: &Sim) -> Result<Vec<PathBuf>> {
        let (first, last) = (*options.wave_limits.cycles.start(), sim.cycle());
        if first > last {
            warn(&format!(
                "the run ended before cycle {first}, so the wave has only its last cycle, {last}"
            ));
        }
        let mut files = Vec::from_iter(options.wave.clone());
        if let (Some(folder), Some(wave)) = (&self.out, self.in_folder(design)) {
            let verilog = verilog::export(sim.netlist(), folder)?;
            if !same_file::is_same_file(&files[0], &wave).unwrap_or(false) {
                std::fs::copy(&files[0], &wave).with_context(|| wave.display().to_string())?;
                files.push(wave.clone());
            }
            files.extend(self.write_views(&wave)?);
            files.push(verilog);
        }
        Ok(files)
    }

    /// A wave that is too large for a page still gets its layouts, and the run its verdict.
    fn write_views(&self, wave: &Path) -> Result<Vec<PathBuf>> {
        let (trace, whole) = match Trace::read(wave, &Selection::for_page()) {
            Err(Error::TooLarge { .. }) => {
                let window = Window::Header;
                let header = Selection {
                    window,
                    ..Selection::default()
                };
                (Trace::read(wave, &header)?, false)
            }
            trace => (trace?, true),
        };
        let layout = Layout::of(&trace);
        if let (Some(signal), [], None) = (
            layout.missing.first(),
            &self.wave_scope[..],
            self.wave_depth,
        ) {
            anyhow::bail!("the design's chief signal `{signal}` is not in its wave");
        }
        let mut views = vec![("gtkw", layout.gtkwave(wave)), ("sucl", layout.surfer())];
        if whole {
            views.push(("html", page(&trace, &layout)));
        } else {
            warn(
                "the wave is too large for a page; narrow it with --wave-scope or --wave-cycles, \
                 or give it to `uncore view` with --scope or --cycles",
            );
            // The page of an earlier run would pass for this one's.
            let stale = wave.with_extension("html");
            match std::fs::remove_file(&stale) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                removed => removed.with_context(|| stale.display().to_string())?,
            }
        }
        let write = |(ending, text): (&str, String)| {
            let path = wave.with_extension(ending);
            file::replace(&path, text.as_bytes())?;
            Ok(path)
        };
        views.into_iter().map(write).collect()
    }
}

pub fn warn(text: &str) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(std::io::stderr(), "warning: {text}");
}
