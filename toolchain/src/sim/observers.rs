//! The wave and the coverage of a run, which share one trace.

use std::ops::Range;

use super::Options;
use super::coverage::Collector;
use super::wave::Wave;
use crate::Result;
use crate::engine::{Backend, Trace, Watch};
use crate::netlist::Hierarchy;

pub struct Observers {
    pub trace: Trace,
    /// Each with its words in the trace.
    pub coverage: Option<(Collector, Range<usize>)>,
    pub wave: Option<(Wave, Range<usize>)>,
    is_closed: bool,
}

impl Observers {
    pub fn new(design: &Hierarchy, options: &Options) -> Result<Self> {
        let coverage = options.coverage.then(|| Collector::new(design));
        let wave = options
            .wave
            .as_ref()
            .map(|path| Wave::create(path, design, options))
            .transpose()?;
        let mut signals = coverage.as_ref().map_or(Vec::new(), Collector::signals);
        let covered = signals.len();
        signals.extend(wave.iter().flat_map(Wave::signals));
        let trace = Trace::new(Watch::new(signals, design));
        let (middle, end) = (trace.watch.starts[covered], trace.words.len());
        Ok(Self {
            coverage: coverage.map(|collector| (collector, 0..middle)),
            wave: wave.map(|wave| (wave, middle..end)),
            trace,
            is_closed: false,
        })
    }

    pub fn power_up(&mut self, backend: &mut dyn Backend) -> Result<()> {
        match &mut self.wave {
            Some((wave, words)) if wave.untraced(0) == 0 => {
                backend.peek(&mut self.trace)?;
                wave.power_up(self.trace.take_changes().within(words.clone()));
            }
            _ => {}
        }
        Ok(())
    }

    /// How many cycles from `cycle` on nobody looks at.
    pub fn unobserved(&self, cycle: u64) -> u64 {
        match &self.wave {
            _ if self.coverage.is_some() => 0,
            Some((wave, _)) => wave.untraced(cycle),
            None => u64::MAX,
        }
    }

    /// Takes in the trace, which has the values of `cycle`.
    pub fn observe(&mut self, cycle: u64) -> Result<()> {
        let changes = self.trace.take_changes();
        if let Some((collector, words)) = &mut self.coverage {
            collector.observe(changes.within(words.clone()));
        }
        match &mut self.wave {
            Some((wave, words)) if wave.untraced(cycle) == 0 => {
                wave.cycle(cycle, changes.within(words.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Gives the wave its last cycle, which has had no edge, unless it has that already.
    pub fn close(&mut self, cycle: u64, backend: &mut dyn Backend) -> Result<()> {
        let was_closed = std::mem::replace(&mut self.is_closed, true);
        match &mut self.wave {
            // A run that ends before the wave's first cycle leaves its last one there.
            Some((wave, words))
                if !was_closed && (wave.untraced(cycle) == 0 || wave.is_empty()) =>
            {
                backend.peek(&mut self.trace)?;
                wave.cycle(cycle, self.trace.take_changes().within(words.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Ends the wave with `cycle`.
    pub fn finish(
        &mut self,
        cycle: u64,
        caption: Option<(usize, &str)>,
        backend: &mut dyn Backend,
    ) -> Result<()> {
        self.close(cycle, backend)?;
        (self.wave.take()).map_or(Ok(()), |(wave, _)| wave.finish(caption))
    }
}
