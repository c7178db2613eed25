//! Streams a VCD or an FST. Cycle n starts with the rising edge at 4n ns. Cycle 0 has no edge,
//! so it shows the design at power-up for 2 ns and then with its first inputs.

mod format;
mod fst;
mod header;
mod limits;
mod parts;
mod scribe;
mod vcd;

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use format::{Code, Format};
use header::Header;
use limits::Reach;
pub use limits::WaveLimits;
use scribe::{Scribe, Step};

use super::Options;
use crate::engine::Changes;
use crate::netlist::{Hierarchy, SignalRef};
use crate::{Error, Result, file};

pub const PERIOD_NS: u64 = 4;
/// What a wave's `$version` says.
pub const WAVE_VERSION: &str = "Uncore";
/// The scope below the top module that holds the captions.
pub const CAPTION_SCOPE: &str = "testbench";

/// A text signal that is no part of the design, such as an agent's transactions.
#[derive(Clone, Debug)]
pub struct Caption {
    /// A word, or a dotted path of words.
    pub name: String,
    /// Its text until [`Sim::caption`](super::Sim::caption) changes it. Not empty.
    pub text: String,
}

pub struct Wave {
    path: PathBuf,
    scribe: Scribe,
    signals: Vec<SignalRef>,
    first_caption: Code,
    cycles: RangeInclusive<u64>,
    captions: Vec<String>,
    unwritten_captions: Vec<usize>,
    last_cycle: Option<u64>,
}

impl Wave {
    /// Writes the header. The format is FST if the name ends in `.fst`.
    pub fn create(path: &Path, design: &Hierarchy, options: &Options) -> Result<Self> {
        let reach = Reach::new(design, &options.wave_limits)?;
        file::make_parent(path)?;
        let file = File::create(path).map_err(Error::at(path))?;
        let mut format: Box<dyn Format> = match path.extension() {
            Some(ending) if ending.eq_ignore_ascii_case("fst") => Box::new(fst::Fst::new(file)),
            _ => Box::new(vcd::Vcd::new(file)),
        };
        let header = Header::write(&mut *format, &reach, &options.captions);
        format.end_declarations().map_err(Error::at(path))?;
        let captions = Vec::from_iter(options.captions.iter().map(|it| it.text.clone()));
        Ok(Self {
            path: path.to_owned(),
            signals: header.sources.clone(),
            first_caption: header.first_caption,
            scribe: Scribe::start(format, header).map_err(Error::at(path))?,
            cycles: options.wave_limits.cycles.clone(),
            unwritten_captions: Vec::from_iter(0..captions.len()),
            captions,
            last_cycle: None,
        })
    }

    /// The signals that a sample must hold, in order.
    pub fn signals(&self) -> Vec<SignalRef> {
        self.signals.clone()
    }

    /// How many cycles from `cycle` on are outside the wave.
    pub fn untraced(&self, cycle: u64) -> u64 {
        if cycle > *self.cycles.end() {
            u64::MAX
        } else {
            self.cycles.start().saturating_sub(cycle)
        }
    }

    pub fn is_empty(&self) -> bool {
        self.last_cycle.is_none()
    }

    pub fn caption(&mut self, cycle: u64, index: usize, text: &str) {
        if self.captions[index] != text {
            text.clone_into(&mut self.captions[index]);
            // Until the first cycle is written, all of them wait already.
            if !self.is_empty() && self.cycles.contains(&cycle) {
                self.unwritten_captions.push(index);
            }
        }
    }

    /// Writes the values before any input is driven.
    pub fn power_up(&mut self, words: Changes) {
        self.edge(0, false);
        self.values(0, words);
    }

    pub fn cycle(&mut self, cycle: u64, words: Changes) -> Result<()> {
        let (start, middle) = (cycle * PERIOD_NS, cycle * PERIOD_NS + PERIOD_NS / 2);
        if cycle == 0 {
            self.scribe.step(Step::Time(middle));
            self.values(cycle, words);
        } else {
            self.edge(start, true);
            self.values(cycle, words);
            self.edge(middle, false);
        }
        self.scribe.pass_on().map_err(Error::at(&self.path))
    }

    /// Ends the file. A last caption is written in the last cycle that it has, whatever its limits.
    pub fn finish(mut self, last_caption: Option<(usize, &str)>) -> Result<()> {
        if let Some((index, text)) = last_caption {
            self.text(index, text.to_owned());
        }
        let end = self.last_cycle.map_or(0, |last| (last + 1) * PERIOD_NS);
        self.scribe.step(Step::Time(end));
        self.scribe.finish().map_err(Error::at(&self.path))
    }

    fn edge(&mut self, time: u64, level: bool) {
        self.scribe.step(Step::Time(time));
        self.scribe.step(Step::Clock(level));
    }

    fn text(&mut self, caption: usize, text: String) {
        (self.scribe).step(Step::Text(self.first_caption + caption as Code, text));
    }

    fn values(&mut self, cycle: u64, changes: Changes) {
        let change = |word: usize| (word, changes.words[word]);
        match self.last_cycle.replace(cycle) {
            None => self.scribe.changes((0..changes.words.len()).map(change)),
            Some(_) => self.scribe.changes(changes.places().map(change)),
        }
        for index in std::mem::take(&mut self.unwritten_captions) {
            self.text(index, self.captions[index].clone());
        }
    }
}
